import type { Transfer } from '../../ts/protocol/index.js';
import { spawn, type Task, wait } from '../support/task.js';
import { Ballot, type Election } from './ballot.js';
import type { RoomEnvironment } from './environment.js';
import type { Member } from './member.js';
import type { Roster } from './roster.js';

/** However often a client diverges, the others export their state no more often than this. */
const MIN_CALL_GAP_MS = 1000;
/** How long one voter has to upload before the next is asked as well. */
const UPLOAD_TURN_MS = 2000;
const UPLOAD_TIMEOUT_MS = 30_000;

export interface CheckpointVoteListener extends Election {
  onCalled(tick: number): void;
  /** Hears each outcome once, and says whether the room takes that state. */
  onDecided(ballot: Ballot): boolean;
  onCheckpoint(state: Transfer, vouched: boolean): void;
  /** The member's state at the newest checkpoint is not the one that won. */
  onOutvoted(member: Member, ballot: Ballot): void;
  onBadUpload(member: Member): void;
}

interface Round {
  readonly ballot: Ballot;
  readonly asked: Set<Member>;
  uploader?: Member;
  askedAtMs: number;
  stage: 'voting' | 'fetching' | 'stored';
}

/** Has the players vote on a tick's state, then fetches that state from one of those who gave it. */
export class CheckpointVote {
  private round: Round | undefined;
  private urgent = false;
  private calledAtMs = -Infinity;
  private calls = 0;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly roster: Roster,
    private readonly listener: CheckpointVoteListener,
    /** The tick of the last call, or before any, that of the state which the room starts from. */
    public calledTick: number,
  ) {}

  /** Asks for a vote soon. It is the vote, and not the hash that prompted it, that decides who reloads. */
  hurry(): void {
    this.urgent = true;
  }

  /** Must run before the bundle that seals `tick` is sent, so that no client has verified it yet. */
  callIfDue(tick: number, nowMs: number): void {
    if (this.unfinished) return;
    const hurried = this.urgent && nowMs - this.calledAtMs >= MIN_CALL_GAP_MS;
    if (tick - this.calledTick < this.env.settings.checkpointIntervalTicks && !hurried) return;
    if (!this.roster.members.some((member) => member.votes && member.isActive(nowMs))) return;
    const ballot = new Ballot(tick, this.listener, nowMs);
    this.round = { ballot, asked: new Set(), askedAtMs: nowMs, stage: 'voting' };
    this.calledTick = tick;
    this.calledAtMs = nowMs;
    this.urgent = false;
    this.calls++;
    this.listener.onCalled(tick);
    for (const member of this.roster.members) this.remind(member);
  }

  /** Repeats the call, for a member that has just been synced. */
  remind(member: Member): void {
    const round = this.unfinished;
    if (!round || !member.votes) return;
    round.asked.delete(member);
    member.link?.send({ type: 'VoteCall', tick: round.ballot.tick });
  }

  vote(member: Member, tick: number, digest: string, nowMs: number): void {
    const { round } = this;
    if (round?.ballot.tick !== tick || !member.votes || !round.ballot.answer(member, digest)) return;
    const { outcome } = round.ballot;
    if (round.stage !== 'stored') this.sweep(nowMs);
    else if (digest === outcome?.value) member.clearUpTo(tick);
    else this.overrule(member, round.ballot);
  }

  upload(member: Member, state: Transfer): void {
    const { round } = this;
    if (round?.ballot.tick !== state.tick || round.stage !== 'fetching') return;
    spawn(this.verify(round, state), () => {
      round.ballot.answers.delete(member);
      if (round.uploader === member) round.uploader = undefined;
      this.listener.onBadUpload(member);
    });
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
    if (round?.stage === 'voting') this.count(round, nowMs);
    if (round?.stage === 'fetching') this.fetch(round, nowMs);
  }

  private get unfinished(): Round | undefined {
    return this.round?.stage === 'stored' ? undefined : this.round;
  }

  private count(round: Round, nowMs: number): void {
    const { ballot } = round;
    if (!ballot.decide(nowMs) && !ballot.isOverdue(nowMs)) return;
    for (const member of ballot.membersWho(true)) member.clearUpTo(ballot.tick);
    if (this.listener.onDecided(ballot)) round.stage = 'fetching';
    else this.abandon();
  }

  private fetch(round: Round, nowMs: number): void {
    if (round.uploader?.link && nowMs - round.askedAtMs < UPLOAD_TURN_MS) return;
    const holders = round.ballot.membersWho(true).filter((member) => member.link);
    const unasked = holders.filter((member) => !round.asked.has(member));
    if (unasked.length > 0) {
      // Taking turns spreads the cost of uploading over the players.
      this.ask(round, unasked[this.calls % unasked.length], nowMs);
    } else if (nowMs - round.askedAtMs >= (holders.length > 0 ? UPLOAD_TIMEOUT_MS : UPLOAD_TURN_MS)) {
      this.abandon();
    }
  }

  private ask(round: Round, member: Member, nowMs: number): void {
    round.asked.add(member);
    round.uploader = member;
    round.askedAtMs = nowMs;
    member.link?.expectTransfer('state');
    member.link?.send({ type: 'CheckpointRequest', tick: round.ballot.tick });
  }

  private abandon(): void {
    this.round = undefined;
    this.urgent = this.roster.players.some((member) => member.diverged);
  }

  private *verify(round: Round, state: Transfer): Task<void> {
    const digest = round.ballot.outcome?.value;
    if ((yield* wait(this.env.digestOf(state))) !== digest) throw new Error('Not the state voted for');
    if (round === this.unfinished) this.conclude(round, state);
  }

  private conclude(round: Round, state: Transfer): void {
    const { ballot } = round;
    round.stage = 'stored';
    this.listener.onCheckpoint(state, ballot.outcome?.kind === 'agreed');
    for (const member of ballot.membersWho(true)) member.clearUpTo(ballot.tick);
    for (const member of ballot.membersWho(false)) this.overrule(member, ballot);
  }

  /** A state that won while most were silent is forced on nobody without a new vote. */
  private overrule(member: Member, ballot: Ballot): void {
    if (ballot.outcome?.kind === 'agreed' || member.diverged) this.listener.onOutvoted(member, ballot);
    else this.hurry();
  }
}
