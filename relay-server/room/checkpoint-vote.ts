import type { MatchLog } from '../../ts/network/log/match-log.js';
import type { Chunk, Transfer } from '../../ts/network/protocol/index.js';
import { spawn, type Task, wait } from '../support/task.js';
import { Ballot, type Election } from './ballot.js';
import { CheckpointFetch } from './checkpoint-fetch.js';
import type { RoomEnvironment } from './environment.js';
import type { Member } from './member.js';
import type { Roster } from './roster.js';

/** However often a client diverges, the others export their state no more often than this. */
const MIN_CALL_GAP_MS = 1000;
/** A link rests for this many times as long as its upload took, so checkpoints fill at most a quarter of it. */
const REST_PER_UPLOAD = 3;
const REST_AFTER_TOO_LARGE_MS = 60_000;
/** The share of `logBytes` by which the log may grow before a vote is called early. */
const EARLY_CALL_SHARE = 1 / 4;

export interface CheckpointVoteListener extends Election {
  onCalled(tick: number): void;
  /** Hears each outcome once, and says whether the room takes that state. */
  onDecided(ballot: Ballot): boolean;
  onCheckpoint(state: Transfer, ballot: Ballot): void;
  /** The member's state at the newest checkpoint is not the one that won. */
  onOutvoted(member: Member, ballot: Ballot): void;
  onBadUpload(member: Member): void;
  /** Every holder's copy of the state that won is past the limit. */
  onTooLarge(size: Pick<Chunk, 'packedBytes' | 'unpackedBytes'>, ballot: Ballot): void;
}

interface Round {
  readonly ballot: Ballot;
  /** From the outcome on. */
  fetch?: CheckpointFetch;
  stored: boolean;
}

/** Has the players vote on a tick's state, then fetches that state from one of those who gave it. */
export class CheckpointVote {
  private round: Round | undefined;
  private urgent = false;
  private calledAtMs = -Infinity;
  private restUntilMs = -Infinity;
  /** The least that the log has weighed since the last call. */
  private leastLogBytes = 0;
  private calls = 0;

  constructor(
    private readonly parts: {
      readonly env: RoomEnvironment;
      readonly roster: Roster;
      readonly log: MatchLog;
    },
    private readonly listener: CheckpointVoteListener,
    /** The tick of the last call, or before any, that of the state which the room starts from. */
    public calledTick: number,
  ) {}

  /** The ballot whose state is not stored yet. */
  get open(): Ballot | undefined {
    return this.unfinished?.ballot;
  }

  get fetching(): boolean {
    return this.unfinished?.fetch !== undefined;
  }

  /** Asks for a vote soon. It is the vote, and not the hash that prompted it, that decides who reloads. */
  hurry(): void {
    this.urgent = true;
  }

  /** Must run before the bundle that seals `tick` is sent, so that no client has verified it yet. */
  callIfDue(tick: number, nowMs: number): void {
    const { roster, log } = this.parts;
    this.leastLogBytes = Math.min(this.leastLogBytes, log.bytes);
    if (this.unfinished || !this.isDue(tick, nowMs)) return;
    if (!roster.members.some((member) => member.votes && member.isActive(nowMs))) return;
    this.round = { ballot: new Ballot(tick, this.listener, nowMs), stored: false };
    this.calledTick = tick;
    this.calledAtMs = nowMs;
    this.leastLogBytes = log.bytes;
    this.urgent = false;
    this.calls++;
    this.listener.onCalled(tick);
    for (const member of roster.members) this.remind(member);
  }

  /** Repeats the call, for a member that has just been synced. */
  remind(member: Member): void {
    const round = this.unfinished;
    if (round && member.votes) member.link?.send({ type: 'VoteCall', tick: round.ballot.tick });
  }

  onReconnected(member: Member): void {
    this.unfinished?.fetch?.onReconnected(member);
  }

  vote(member: Member, tick: number, digest: string, nowMs: number): void {
    const { round } = this;
    if (round?.ballot.tick !== tick || !member.votes || !round.ballot.answer(member, digest)) return;
    if (!round.stored) this.sweep(nowMs);
    else if (digest === round.ballot.outcome?.value) member.clearUpTo(tick);
    else this.overrule(member, round.ballot);
  }

  upload(member: Member, state: Transfer): void {
    const round = this.unfinished;
    if (round?.ballot.tick !== state.tick || !round.fetch) return;
    const { fetch } = round;
    fetch.onUploaded(member);
    this.restUntilMs = this.parts.env.clock.now() + REST_PER_UPLOAD * member.uploadMs;
    spawn(this.verify(round, state), () => {
      round.ballot.answers.delete(member);
      fetch.giveUpOn(member);
      this.listener.onBadUpload(member);
    });
  }

  onTooLarge(member: Member, chunk: Chunk): void {
    this.unfinished?.fetch?.onTooLarge(member, chunk);
  }

  /** Ends the vote on a tick with its true state. False if there is no such vote. */
  settle(state: Transfer, digest: string): boolean {
    const round = this.unfinished;
    if (round?.ballot.tick !== state.tick) return false;
    round.ballot.outcome = { kind: 'agreed', value: digest };
    this.conclude(round, state);
    return true;
  }

  forget(member: Member): void {
    this.round?.ballot.answers.delete(member);
  }

  sweep(nowMs: number): void {
    const round = this.unfinished;
    if (round && !round.fetch) this.count(round, nowMs);
    if (!round?.fetch || round.fetch.pursue(round.ballot.membersWho(true), nowMs)) return;
    if (round.fetch.tooLarge) {
      this.restUntilMs = nowMs + REST_AFTER_TOO_LARGE_MS;
      this.listener.onTooLarge(round.fetch.tooLarge, round.ballot);
    }
    this.abandon();
  }

  private get unfinished(): Round | undefined {
    return this.round?.stored ? undefined : this.round;
  }

  private isDue(tick: number, nowMs: number): boolean {
    const { env, log } = this.parts;
    const growing = log.bytes - this.leastLogBytes > env.limits.logBytes * EARLY_CALL_SHARE;
    if ((this.urgent || growing) && nowMs - this.calledAtMs >= MIN_CALL_GAP_MS) return true;
    return tick - this.calledTick >= env.settings.checkpointIntervalTicks && nowMs >= this.restUntilMs;
  }

  private count(round: Round, nowMs: number): void {
    const { ballot } = round;
    if (!ballot.decide(nowMs) && !ballot.isOverdue(nowMs)) return;
    for (const member of ballot.membersWho(true)) member.clearUpTo(ballot.tick);
    if (this.listener.onDecided(ballot))
      round.fetch = new CheckpointFetch(this.parts.env, ballot.tick, this.calls);
    else this.abandon();
  }

  private abandon(): void {
    this.round?.fetch?.stop();
    this.round = undefined;
    this.urgent = this.parts.roster.players.some((member) => member.diverged);
  }

  private *verify(round: Round, state: Transfer): Task<void> {
    const digest = round.ballot.outcome?.value;
    if ((yield* wait(this.parts.env.digestOf(state))) !== digest) throw new Error('Not the state voted for');
    if (round === this.unfinished) this.conclude(round, state);
  }

  private conclude(round: Round, state: Transfer): void {
    const { ballot } = round;
    round.stored = true;
    round.fetch?.stop();
    round.fetch = undefined;
    this.listener.onCheckpoint(state, ballot);
    for (const member of ballot.membersWho(true)) member.clearUpTo(ballot.tick);
    for (const member of ballot.membersWho(false)) this.overrule(member, ballot);
  }

  /** A state that won while most were silent is forced on nobody without a new vote. */
  private overrule(member: Member, ballot: Ballot): void {
    if (ballot.outcome?.kind === 'agreed' || member.diverged) this.listener.onOutvoted(member, ballot);
    else this.hurry();
  }
}
