import { MatchLog } from '../../ts/network/log/match-log.js';
import {
  type CloseReason,
  encodeStretch,
  fromHex,
  type LogEntry,
  type LogProof,
  type Timer,
  toHex,
  type Transfer,
} from '../../ts/network/protocol/index.js';
import type { MatchHeader } from '../../ts/network/replay/match-header.js';
import { DesyncInquiry } from './desync/desync-inquiry.js';
import { type DesyncReportFile, LeaveReason, type RoomContext } from '../hooks.js';
import { Referee } from './referee.js';
import { Refusal } from '../support/refusal.js';
import type { Task } from '../support/task.js';
import { Admission } from './admission.js';
import { Agreement } from './agreement.js';
import { Chat } from './chat.js';
import { createContext } from './context.js';
import type { Link, LinkHandler, RoomEnvironment } from './environment.js';
import { Feed } from './feed.js';
import { HookRunner } from './hook-runner.js';
import { InputGate } from './input-gate.js';
import { LogChain } from './log-chain.js';
import type { Member } from './member.js';
import { memberHandler } from './member-handler.js';
import { Metronome } from './metronome.js';
import type { RoomView } from './observer.js';
import type { Reservation, RoomParts } from './parts.js';
import { RoomProperties } from './properties.js';
import { ReadyBarrier } from './ready-barrier.js';
import { RematchOffer } from './rematch-offer.js';
import type { MatchPlan, Phase, RoomFacts, RoomRecord } from './room-record.js';
import { Roster } from './roster.js';
import { writeSave } from './save-file.js';

const SWEEP_INTERVAL_MS = 50;

/** Whoever keeps the room. */
export interface RoomHost {
  relayUrls(): readonly string[];
  /** Something has changed that the log alone would not tell a relay that took over. */
  onChanged(room: Room, pace?: 'now' | 'soon'): void;
  /** Calls `tell` once a relay that took over would have the tick too. */
  onceStored(room: Room, tick: number, tell: () => void): void;
  onClosed(room: Room, moved: boolean): void;
  arrangeRematch(room: Room, players: readonly Member[]): Task<Reservation[]>;
}

/** One match, from its lobby to its end. Seals the ticks, and holds the parts that do the rest. */
export class Room implements RoomParts, RoomView {
  readonly plan: MatchPlan;
  readonly epoch: number;
  readonly resumes: RoomFacts['resumes'];
  readonly context: RoomContext;
  readonly log: MatchLog;
  readonly hooks: HookRunner;
  readonly gate: InputGate;
  readonly roster: Roster;
  readonly feed: Feed;
  readonly agreement: Agreement;
  readonly admission: Admission;
  readonly chat: Chat;
  readonly properties: RoomProperties;
  referee: Referee | undefined;
  phase: Phase;
  firstTick: number;
  ending: RoomFacts['ending'];
  closure: Refusal | undefined;
  paused = false;
  /** How far the directory's copy of the log goes. */
  storedTick: number;

  private readonly metronome: Metronome;
  private readonly chain: LogChain | undefined;
  /** What the room waits for before its match, or after it. */
  private waiting: ReadyBarrier | RematchOffer | undefined;
  /** Changes are told at the next sweep, so that a client cannot multiply its messages by the room's size. */
  private rosterChanged = false;
  private idleTimer: Timer | undefined;
  private sweptAtMs: number;
  private occupiedAtMs: number;

  constructor(
    private readonly env: RoomEnvironment,
    readonly host: RoomHost,
    { facts, entries, checkpoint }: RoomRecord,
  ) {
    const { plan } = facts;
    this.plan = plan;
    this.epoch = facts.epoch;
    this.resumes = facts.resumes;
    this.phase = facts.phase;
    this.firstTick = facts.firstTick;
    this.ending = facts.ending;
    this.storedTick = facts.sealedTick;
    this.sweptAtMs = this.occupiedAtMs = env.clock.now();
    this.chain = plan.macKey ? new LogChain(fromHex(plan.macKey), fromHex(facts.chainHead)) : undefined;
    this.metronome = new Metronome(env.clock, 1000 / plan.fps, this.onBeat);
    this.context = createContext(this, facts.data);
    const log = (this.log = new MatchLog(facts.baseTick));
    log.append({ sealedTick: facts.sealedTick, entries });
    log.skipThrough(facts.sealedTick);
    const hooks = (this.hooks = new HookRunner(env, this.context));
    this.gate = new InputGate(env, log, hooks, facts.serverSeq);
    const roster = (this.roster = new Roster(env, this.gate, hooks, facts));
    for (const member of roster.members)
      member.handles = facts.replicaHandles?.get(member.record.playerId) ?? member.handles;
    const feed = (this.feed = new Feed(log, roster, () => this.prove()));
    const expel = (member: Member, reason: CloseReason, message: string): void =>
      this.admission.dismiss(member, LeaveReason.Desynced, reason, message);
    const isSaved = plan.persistent !== undefined || hooks.has('onRoomLoad');
    const parts = { env, matchId: plan.matchId, fps: plan.fps, log, roster, feed, hooks, expel, isSaved };
    this.agreement = new Agreement(parts, checkpoint, facts.vouchedTick);
    this.admission = new Admission(env, this);
    this.chat = new Chat(env, this);
    this.properties = new RoomProperties(env, this, facts);
    hooks.observers.push(this.properties);
    if (this.phase === 'ended') this.offerRematch();
    else if (this.phase === 'lobby' && this.hasBarrier) this.waiting = new ReadyBarrier(env, this);
  }

  get header(): MatchHeader {
    const { build, seed, fps, maxPlayers, roomData } = this.plan;
    const dataHashes = this.env.settings.dataHashes ?? build.dataHashes;
    const { gameVersion, maxEntities, shards } = build;
    return {
      schema: this.env.schema,
      firstTick: this.firstTick,
      dataHashes: dataHashes?.filter(({ name }) => !roomData?.names.includes(name)),
      roomData: roomData?.transfer,
      config: { seed: fromHex(seed), fps, maxPlayers, gameVersion, maxEntities, shards },
    };
  }

  get closed(): boolean {
    return this.closure !== undefined;
  }

  get members(): readonly Member[] {
    return this.roster.members;
  }

  get checkpoint(): Transfer | undefined {
    return this.agreement.checkpoint;
  }

  get roomTimeMs(): number | undefined {
    return this.metronome.roomTimeMs;
  }

  get logBaseTick(): number {
    return this.log.baseTick;
  }

  sealedAfter(tick: number): LogEntry[] {
    return this.log.after(tick, this.log.sealedTick);
  }

  /** The sealed ticks after one, with the proof that a relay which takes over asks for. */
  tailAfter(tick: number): Uint8Array {
    return encodeStretch({
      sealedTick: this.log.sealedTick,
      entries: this.sealedAfter(tick),
      proof: this.prove(),
    });
  }

  onceStored(tick: number, tell: () => void): void {
    this.host.onceStored(this, tick, tell);
  }

  get relayUrls(): readonly string[] {
    return this.host.relayUrls();
  }

  handlerFor(member: Member): LinkHandler {
    return memberHandler(this.env, this, member);
  }

  supplyCheckpoint(state: Transfer, digest?: string): void {
    if (!this.closed) this.agreement.supply(state, digest);
  }

  save(): Uint8Array {
    return writeSave(this, this.env.limits);
  }

  open(): void {
    const { env, hooks } = this;
    const resumed = this.resumes.length > 0;
    hooks.observers.push(new DesyncInquiry(this, (report) => this.publish(report)));
    this.referee = env.referee && new Referee(env, this, env.referee);
    if (this.referee) hooks.observers.push(this.referee);
    for (const observe of env.observers) hooks.guard('observer', () => hooks.observers.push(observe(this)));
    const { matchId, mode } = this.plan;
    env.log('info', resumed ? 'room resumed' : 'room created', { match: matchId, mode, epoch: this.epoch });
    this.unpause();
    hooks.notify(resumed ? 'onRoomResumed' : 'onRoomCreated');
  }

  /** Whether the match waits for its players to be ready, and not only for a `setup`. */
  get hasBarrier(): boolean {
    return this.plan.arranged || this.env.settings.readyBarrier;
  }

  /** What most of the finished `setup`s have left. A player's word counts only if there is no referee to ask. */
  get offeredFirstTick(): number | undefined {
    if (this.plan.restored) return this.referee?.status === 'starting' ? undefined : this.firstTick;
    if (this.referee && this.referee.status !== 'failed') return this.referee.firstTick;
    const offers = this.roster.players.flatMap(({ firstTick }) => firstTick ?? []);
    const support = (offer: number): number => offers.filter((other) => other === offer).length;
    return offers.toSorted((a, b) => support(b) - support(a)).at(0);
  }

  /** A member has been given a place, and is about to be welcomed. */
  onArrival(member: Member): void {
    if (this.phase !== 'running') this.startIfDue();
    else if (member.seated) this.roster.logJoin(member);
  }

  startIfDue(): void {
    if (this.phase !== 'lobby' || this.paused || this.hasBarrier || this.roster.players.length === 0) return;
    const firstTick = this.offeredFirstTick;
    if (firstTick !== undefined) this.start(firstTick, 0);
  }

  onRosterChanged(): void {
    this.rosterChanged = true;
  }

  onSeatsChanged(): void {
    this.host.onChanged(this);
  }

  /** A client or a hook may change them many times a second. */
  onPropertiesChanged(): void {
    this.host.onChanged(this, 'soon');
  }

  /** Everyone in the room joins on the tick after `firstTick`, or after those that a save has brought. */
  start(firstTick: number, countdownMs: number): void {
    this.phase = 'running';
    this.firstTick = firstTick;
    this.waiting = undefined;
    if (!this.plan.restored) {
      this.log.beginAt(firstTick);
      this.chain?.beginAt(firstTick);
      this.agreement.beginAt(firstTick);
    }
    this.idleTimer?.cancel();
    this.metronome.start(this.log.sealedTick, countdownMs);
    const roomTimeMs = (this.log.sealedTick * 1000) / this.plan.fps - countdownMs;
    this.feed.broadcast({ type: 'Start', firstTick, roomTimeMs });
    if (firstTick > 0) this.feed.flush();
    for (const member of this.roster.players) {
      member.heardAtMs = this.env.clock.now();
      if (this.roster.members.includes(member)) this.roster.logJoin(member);
    }
    this.hooks.notify('onMatchStart');
    this.properties.onStarted();
    this.host.onChanged(this);
  }

  endMatch(resultJson: string): void {
    if (this.phase !== 'running' || this.ending) return;
    this.ending = { tick: this.gate.nextEventTick, resultJson };
    this.host.onChanged(this);
  }

  /** Stops the clock and parts the members from their links, so that nothing changes until `unpause`. */
  pause(): Link[] {
    this.paused = true;
    this.metronome.stop();
    this.idleTimer?.cancel();
    return this.roster.members.flatMap((member) => this.admission.detach(member) ?? []);
  }

  unpause(): void {
    this.paused = false;
    if (this.closed) return;
    if (this.phase === 'running') this.metronome.start(this.log.sealedTick, 0);
    else this.idle();
  }

  close(reason: CloseReason, message: string, moved = false): void {
    if (this.closed) return;
    this.closure = new Refusal(moved ? 'Unavailable' : reason, message);
    for (const link of this.pause()) link.close(reason, message);
    if (this.phase === 'running' && !moved) this.finish();
    this.hooks.tell((observer) => observer.onClosed?.(moved));
    this.hooks.close();
    const dispose = (): void => this.hooks.notify('onRoomDisposed', moved);
    if (this.referee) this.referee.close(dispose);
    else dispose();
    this.env.log('info', 'room closed', {
      match: this.plan.matchId,
      tick: this.log.sealedTick,
      moved,
      message,
    });
    this.host.onClosed(this, moved);
  }

  toRecord(): RoomRecord {
    const { plan, epoch, resumes, phase, ending, log, roster, checkpoint } = this;
    const facts: RoomFacts = {
      plan,
      epoch,
      resumes,
      phase,
      ending,
      firstTick: this.firstTick,
      vouchedTick: this.agreement.vouchedTick,
      baseTick: log.baseTick,
      sealedTick: log.sealedTick,
      chainHead: this.chain ? toHex(this.chain.head) : '',
      serverSeq: this.gate.serverSeq,
      members: roster.members.map((member) => member.record),
      replicaHandles: new Map(roster.members.map(({ record, handles }) => [record.playerId, handles])),
      slotFreeTicks: roster.slotFreeTicks,
      seats: roster.seats,
      solePlayer: roster.solePlayer,
      data: this.context.data,
      ...this.properties.facts,
    };
    return { facts, entries: log.after(log.baseTick), checkpoint };
  }

  private publish(report: DesyncReportFile): void {
    this.hooks.notify('onDesyncReport', report);
    this.hooks.tell((observer) => observer.onDesyncReport?.(report));
  }

  private readonly onBeat = (dueTick: number, nowMs: number, latenessMs: number): void => {
    const { env, log, hooks } = this;
    const firstTick = log.firstOpenTick;
    while (log.sealedTick < Math.min(dueTick, this.ending?.tick ?? dueTick) && !this.closed) {
      const entries = log.take(++log.sealedTick);
      this.chain?.extend(entries);
      this.agreement.onSealed(log.sealedTick, nowMs);
      hooks.tell((observer) => observer.onSealed?.(log.sealedTick, entries));
    }
    this.feed.sendBundle(this.agreement.openVote);
    env.counters.ticksSealed += log.firstOpenTick - firstTick;
    env.onSealed?.(latenessMs);
    if (hooks.has('onTick')) {
      for (let tick = firstTick; tick <= log.sealedTick && !this.closed; tick++) hooks.notify('onTick', tick);
    }
    if (this.closed) return;
    if (this.ending && log.sealedTick >= this.ending.tick) this.announceEnd(this.ending);
    else if (nowMs - this.sweptAtMs >= SWEEP_INTERVAL_MS) this.sweep(nowMs);
  };

  private announceEnd(ending: NonNullable<RoomFacts['ending']>): void {
    this.metronome.stop();
    this.feed.flush();
    this.feed.broadcast({ type: 'MatchEnded', ...ending });
    this.offerRematch();
    this.idle();
    this.finish();
    this.host.onChanged(this);
  }

  private offerRematch(): void {
    this.waiting = new RematchOffer(this.env, this, (players) => this.host.arrangeRematch(this, players));
  }

  private finish(): void {
    this.phase = 'ended';
    this.hooks.tell((observer) => observer.onMatchEnd?.());
    this.hooks.notify('onMatchEnd', this.ending && (JSON.parse(this.ending.resultJson) as unknown));
  }

  /** Keeps the sweeps going while no ticks do. */
  private idle(): void {
    this.idleTimer = this.env.clock.schedule(() => {
      this.idle();
      this.sweep(this.env.clock.now());
    }, SWEEP_INTERVAL_MS);
  }

  private sweep(nowMs: number): void {
    const { limits, log } = this.env;
    this.sweptAtMs = nowMs;
    this.admission.sweep(nowMs);
    this.agreement.sweep(nowMs);
    this.startIfDue();
    const { rosterChanged } = this;
    this.rosterChanged = false;
    if (rosterChanged) this.properties.onRosterChanged();
    if (!this.closed) this.waiting?.sweep(nowMs, rosterChanged);
    if (this.admission.asking.size > 0 || this.roster.members.some((member) => member.seated))
      this.occupiedAtMs = nowMs;
    else if (nowMs - this.occupiedAtMs >= limits.emptyRoomMs)
      this.close('RoomClosed', 'All players have left.');
    if (this.log.bytes > limits.logBytes) {
      log('warn', 'log too long', { match: this.plan.matchId, limit: limits.logBytes });
      const cause = this.agreement.shortfall ?? 'No checkpoint came in time to shorten it.';
      this.close('RoomClosed', `The log grew past limits.logBytes, ${limits.logBytes}. ${cause}`);
    }
  }

  private prove(): LogProof | undefined {
    const { chain, epoch, storedTick } = this;
    return chain && { epoch, storedTick, mac: chain.mac(epoch, this.log.sealedTick) };
  }
}
