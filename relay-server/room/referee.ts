import { Archive } from '../../ts/network/log/archive.js';
import {
  type Channel,
  encodeStretch,
  type LogEntry,
  type Timer,
  type Transfer,
} from '../../ts/network/protocol/index.js';
import { refereeNotice, type RefereeStatus } from '../../ts/network/protocol/replica-messages.js';
import type { Admission } from './admission.js';
import type { RoomEnvironment } from './environment.js';
import type { Member } from './member.js';
import type { RoomObserver, RoomView } from './observer.js';
import type { RoomParts } from './parts.js';
import {
  endsLine,
  type Question,
  type RefereeHost,
  type RefereeLine,
  type Report,
  type StreamDelta,
  type TickReport,
} from '../referee/messages.js';
import type { RoomProperties } from './properties.js';
import { ReplicaFeed } from './replica-feed.js';

const SWEEP_INTERVAL_MS = 100;
/** With no checkpoint in between. By then the crash is in the match, and not in the machine. */
const MAX_CRASHES = 3;
const REMEMBERED_HASHES = 64;

interface RefereedRoom extends RoomParts, RoomView {
  readonly admission: Admission;
  readonly properties: RoomProperties;
  readonly firstTick: number;
  startIfDue(): void;
  onceStored(tick: number, tell: () => void): void;
}

/** A room's side of its referee: feeds it the log, acts on its reports, and starts it again after a crash. */
export class Referee implements RoomObserver {
  status: RefereeStatus = 'starting';
  /** The newest tick that it has reported. */
  tick: number;
  /** The tick that the game's `setup` leaves, once that is known. */
  firstTick: number | undefined;

  private line: RefereeLine | undefined;
  private opened = false;
  private readonly createdAtMs: number;
  private readonly replicas: ReplicaFeed;
  /** Its own last state and the log since, so that a restart never takes a state on the players' word. */
  private checkpoint: Transfer | undefined;
  private readonly log = new Archive();
  private checkpointDueTick: number;
  private awaitedCheckpointTick: number | undefined;
  private readonly hashes = new Map<number, string>();
  private readonly questions = new Map<number, (answer: unknown) => void>();
  private questionCount = 0;
  private crashes = 0;
  private ended: boolean;
  private closing: { readonly sinceMs: number; readonly onDone: () => void } | undefined;
  private timer: Timer | undefined;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly room: RefereedRoom,
    private readonly host: RefereeHost,
  ) {
    this.tick = room.log.sealedTick;
    this.checkpoint = room.checkpoint;
    this.firstTick =
      room.phase !== 'lobby' || room.plan.restored || !host.hasSetup ? room.firstTick : undefined;
    this.createdAtMs = env.clock.now();
    const startTick = this.checkpoint?.tick ?? room.firstTick;
    this.checkpointDueTick = startTick + env.settings.checkpointIntervalTicks;
    for (const entry of room.sealedAfter(startTick)) this.log.push(entry);
    this.ended = room.phase === 'ended';
    // The relay that the room came from has handed in its final state.
    if (this.ended) this.status = 'finished';
    this.replicas = new ReplicaFeed(env.clock, (order) => this.line?.send(order));
    this.start();
  }

  get servesReplicas(): boolean {
    return this.status !== 'failed';
  }

  /** Gives undefined if the referee has no world to look at, or has stopped. */
  ask<Answer>(question: Question): Promise<Answer | undefined> {
    return new Promise((resolve) => {
      if (!this.line || !this.opened) return resolve(undefined);
      this.questions.set(++this.questionCount, resolve as (answer: unknown) => void);
      this.line.send({ type: 'ask', id: this.questionCount, question });
    });
  }

  onVoteCalled(tick: number): void {
    this.checkpointDueTick = tick;
  }

  onSealed(tick: number, entries: readonly LogEntry[]): void {
    if (!this.line) return;
    for (const entry of entries) this.log.push(entry);
    this.replicas.onSealed(entries);
    const checkpoint = tick >= this.checkpointDueTick;
    if (checkpoint) {
      this.awaitedCheckpointTick = tick;
      this.checkpointDueTick = tick + this.env.settings.checkpointIntervalTicks;
    }
    this.sendTicks(tick, entries, checkpoint);
  }

  rule(tick: number, kind: 'hash' | 'digest'): string | undefined {
    if (kind === 'hash' && tick <= this.tick) return this.hashes.get(tick);
    const onItsWay = kind === 'hash' || tick === this.awaitedCheckpointTick;
    return onItsWay && (this.status === 'starting' || this.status === 'running') ? 'pending' : undefined;
  }

  onConnected(member: Member): void {
    member.link?.send(refereeNotice.encode(this.status));
    if (!member.readsLog) this.replicas.pause(member);
  }

  onDisconnected(member: Member): void {
    if (!member.readsLog) this.replicas.pause(member);
  }

  onExtension(member: Member, channel: Channel, data: Uint8Array): void {
    if (channel === 'replica' && !member.readsLog) this.replicas.onRequest(member, data);
  }

  onMatchEnd(): void {
    this.ended = true;
    this.line?.send({ type: 'finish' });
  }

  /** The referee outlives its room by the ticks that it has yet to play. */
  close(onDone: () => void): void {
    if (!this.line) return onDone();
    this.closing = { sinceMs: this.env.clock.now(), onDone };
    this.line.send({ type: 'close' });
  }

  private start(): void {
    const { env, room, checkpoint } = this;
    const line = (this.line = this.host.connect(this.receive));
    line.send({
      type: 'open',
      config: room.header.config,
      roomData: room.header.roomData,
      properties: room.properties.payloads,
      checkpoint,
      reportedTick: this.tick,
      hashIntervalTicks: env.settings.hashIntervalTicks,
      reportsSignals: room.hooks.has('onVerifiedSignal'),
    });
    this.replicas.restart();
    const asked = this.awaitedCheckpointTick;
    const entries = this.log.after(checkpoint?.tick ?? 0);
    const later = entries.filter(({ tick }) => tick > (asked ?? 0));
    if (asked !== undefined) this.sendTicks(asked, entries.slice(0, entries.length - later.length), true);
    this.sendTicks(room.log.sealedTick, later, false);
    if (this.ended && this.status !== 'finished') line.send({ type: 'finish' });
    if (this.closing) line.send({ type: 'close' });
    this.sweepLater();
  }

  private sendTicks(sealedTick: number, entries: readonly LogEntry[], checkpoint: boolean): void {
    const bundle = encodeStretch({ sealedTick, entries });
    this.line?.send({ type: 'ticks', bundle, checkpoint });
  }

  private readonly receive = (report: Report): void => {
    if (endsLine(report)) this.hangUp();
    switch (report.type) {
      case 'opened':
        return this.onOpened(report.tick);
      case 'tick':
        return this.onTick(report);
      case 'deltas':
        return this.deliver(report.deltas);
      case 'answer':
        this.questions.get(report.id)?.(report.answer);
        return void this.questions.delete(report.id);
      case 'final':
        this.room.onceStored(0, () => this.replicas.flush());
        this.enter('finished');
        return this.room.hooks.notify('onFinalState', report.state);
      case 'closed':
        return this.closing?.onDone();
      case 'failed':
        return this.fail(report.reason);
      case 'crashed':
        return this.onCrash(report.reason, report.suspected);
    }
  };

  private onOpened(tick: number): void {
    if (this.firstTick === undefined) {
      this.firstTick = this.tick = tick;
      this.checkpointDueTick += tick;
    }
    if (tick !== (this.checkpoint?.tick ?? this.firstTick))
      return this.fail(`Its setup left tick ${tick}, but the match began on tick ${this.firstTick}.`);
    this.opened = true;
    this.judgePace();
    this.room.startIfDue();
  }

  private onTick({ tick, hash, checkpoint, signals, deltas }: TickReport): void {
    this.tick = Math.max(this.tick, tick);
    this.deliver(deltas);
    if (hash !== undefined) this.hashes.set(tick, hash);
    if (this.hashes.size > REMEMBERED_HASHES) this.hashes.delete(this.hashes.keys().next().value as number);
    if (checkpoint) {
      this.checkpoint = checkpoint.state;
      this.log.forgetUpTo(tick);
      this.crashes = 0;
      if (tick === this.awaitedCheckpointTick) this.awaitedCheckpointTick = undefined;
      this.room.supplyCheckpoint(checkpoint.state, checkpoint.digest);
    }
    for (const signal of signals) this.room.hooks.notify('onVerifiedSignal', signal);
  }

  /** A replica takes a delta as final. Those of a referee that has crashed meanwhile give way to a snapshot. */
  private deliver(deltas: readonly StreamDelta[]): void {
    const { line } = this;
    if (deltas.length > 0)
      this.room.onceStored(this.tick, () => this.line === line && this.replicas.deliver(deltas));
  }

  private onCrash(reason: string, suspected: boolean): void {
    if (suspected && ++this.crashes >= MAX_CRASHES)
      return this.fail(`It crashed ${MAX_CRASHES} times in a row. ${reason}`);
    this.env.log('error', 'referee crashed', { match: this.room.plan.matchId, tick: this.tick, reason });
    if (this.status !== 'finished') this.enter('starting', reason);
    this.start();
  }

  private sweepLater(): void {
    this.timer = this.env.clock.schedule(() => {
      this.sweepLater();
      this.replicas.sweep(this.room.members);
      this.judgePace();
    }, SWEEP_INTERVAL_MS);
  }

  private judgePace(): void {
    const { clock, limits } = this.env;
    const { log, plan } = this.room;
    const lagMs = Math.round(((log.sealedTick - this.tick) * 1000) / plan.fps);
    const waitedForSinceMs = this.firstTick === undefined ? this.createdAtMs : this.closing?.sinceMs;
    const overtimeMs = clock.now() - (waitedForSinceMs ?? Infinity);
    if (Math.max(lagMs, overtimeMs) > limits.refereeGiveUpMs)
      return this.fail(`It fell over ${limits.refereeGiveUpMs} ms behind the room.`);
    if (this.status === 'finished') return;
    if (lagMs > limits.refereeLagMs) this.enter('lagging', `It is ${lagMs} ms behind the room.`);
    else if (this.opened && lagMs <= limits.refereeLagMs / 2) this.enter('running');
  }

  private fail(reason: string): void {
    this.hangUp();
    this.log.forgetUpTo(Infinity);
    // If a hook closes the room on hearing this, that is done with at once.
    const { closing } = this;
    this.enter('failed', reason);
    if (this.room.plan.restored && this.room.phase === 'lobby')
      this.room.close(
        'Refused',
        "The referee cannot load the room's save, which is left as it is. The relay's log says why.",
      );
    this.room.admission.dismissReplicas('The referee has failed, and a replica cannot play without it.');
    closing?.onDone();
  }

  private hangUp(): void {
    this.timer?.cancel();
    this.line?.hangUp();
    this.line = undefined;
    this.opened = false;
    for (const resolve of this.questions.values()) resolve(undefined);
    this.questions.clear();
  }

  /** Clients hear the status alone, since a reason may quote hidden state. */
  private enter(status: RefereeStatus, reason?: string): void {
    if (status === this.status) return;
    const { room, tick } = this;
    this.status = status;
    const level = status === 'failed' ? 'error' : status === 'lagging' ? 'warn' : 'info';
    this.env.log(level, `referee ${status}`, { match: room.plan.matchId, tick, reason });
    room.feed.broadcast(refereeNotice.encode(status));
    room.hooks.notify('onRefereeStatus', status, reason);
  }
}
