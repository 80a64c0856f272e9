import type { Transfer } from '../../ts/protocol/index.js';
import { spawn, type Task, wait } from '../support/task.js';
import { Ballot } from './ballot.js';
import type { RoomEnvironment } from './environment.js';
import type { Member } from './member.js';
import type { Roster } from './roster.js';

/** However often a client diverges, the others export their state no more often than this. */
const MIN_CALL_GAP_MS = 1000;
/** How long one voter has to upload before the next is asked as well. */
const UPLOAD_TURN_MS = 2000;
const UPLOAD_TIMEOUT_MS = 30_000;

export interface CheckpointVoteListener {
  rule(tick: number): string | undefined;
  onCalled(tick: number): void;
  onCheckpoint(state: Transfer): void;
  /** The member's state at the newest checkpoint is not the agreed one. */
  onOutvoted(member: Member, ballot: Ballot): void;
  onBadUpload(member: Member): void;
}

interface Round {
  readonly ballot: Ballot;
  readonly asked: Set<Member>;
  uploader?: Member;
  askedAtMs: number;
  stored: boolean;
  /** The winner is a referee's, and so needs no majority. */
  ruled?: boolean;
}

/** Has the players vote on a tick's state, then fetches that state from one of the majority. */
export class CheckpointVote {
  private round: Round | undefined;
  private urgent = false;
  private calledTick: number;
  private calls = 0;

  constructor(
    private readonly env: RoomEnvironment,
    private readonly roster: Roster,
    private readonly listener: CheckpointVoteListener,
    checkpointTick: number,
  ) {
    this.calledTick = checkpointTick;
  }

  /** Asks for a vote soon. It is the vote, and not the hash that prompted it, that decides who reloads. */
  hurry(): void {
    this.urgent = true;
  }

  /** Must run before the bundle that seals `tick` is sent, so that no client has verified it yet. */
  callIfDue(tick: number, nowMs: number): void {
    const { round } = this;
    if (round && !round.stored) return;
    const rested = !round || nowMs - round.ballot.openedAtMs >= MIN_CALL_GAP_MS;
    if (tick - this.calledTick < this.env.settings.checkpointIntervalTicks && !(this.urgent && rested))
      return;
    const voters = this.roster.voters(nowMs);
    if (voters.length === 0) return;
    this.round = {
      ballot: new Ballot(tick, voters, nowMs),
      asked: new Set(),
      askedAtMs: nowMs,
      stored: false,
    };
    this.calledTick = tick;
    this.urgent = false;
    this.calls++;
    this.listener.onCalled(tick);
    for (const member of this.roster.members) this.remind(member);
  }

  /** Repeats the call, for a member that has just been synced. */
  remind(member: Member): void {
    const { round } = this;
    if (!round || round.stored || member.record.role !== 'player') return;
    round.asked.delete(member);
    member.link?.send({ type: 'VoteCall', tick: round.ballot.tick });
  }

  vote(member: Member, tick: number, digest: string, nowMs: number): void {
    const { round } = this;
    if (round?.ballot.tick !== tick || member.record.role !== 'player') return;
    if (!round.ballot.answer(member, digest)) return;
    if (!round.stored) this.sweep(nowMs);
    else if (digest === round.ballot.winner) member.clearUpTo(tick);
    else if (round.ruled || this.hasRoomMajority(round.ballot))
      this.listener.onOutvoted(member, round.ballot);
    else this.hurry();
  }

  upload(member: Member, state: Transfer): void {
    const { round } = this;
    if (round?.ballot.tick !== state.tick || round.stored || round.ballot.winner === undefined) return;
    spawn(this.verify(round, state), () => {
      round.ballot.excuse(member);
      if (round.uploader === member) round.uploader = undefined;
      this.listener.onBadUpload(member);
    });
  }

  /** Ends the vote on a tick with its true state. False if there is no such vote. */
  settle(state: Transfer, digest: string): boolean {
    const { round } = this;
    if (round?.ballot.tick !== state.tick || round.stored) return false;
    round.ballot.winner = digest;
    round.ruled = true;
    this.conclude(round, state);
    return true;
  }

  excuse(member: Member): void {
    this.round?.ballot.excuse(member);
  }

  sweep(nowMs: number): void {
    const { round } = this;
    if (!round || round.stored) return;
    const { ballot } = round;
    if (!ballot.decide(nowMs, () => this.listener.rule(ballot.tick))) {
      if (ballot.isOverdue(nowMs)) this.abandon();
      return;
    }
    if (round.uploader?.link && nowMs - round.askedAtMs < UPLOAD_TURN_MS) return;
    const holders = ballot.membersWho(true).filter((member) => member.link);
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
    const { winner } = round.ballot;
    if ((yield* wait(this.env.digestOf(state))) !== winner) throw new Error('Not the state voted for');
    if (round === this.round && !round.stored) this.conclude(round, state);
  }

  private conclude(round: Round, state: Transfer): void {
    const { ballot } = round;
    round.stored = true;
    this.listener.onCheckpoint(state);
    for (const member of ballot.membersWho(true)) member.clearUpTo(ballot.tick);
    for (const member of ballot.membersWho(false)) this.listener.onOutvoted(member, ballot);
  }

  /** A state that won while others were silent must not be forced on them without a new vote. */
  private hasRoomMajority(ballot: Ballot): boolean {
    return ballot.membersWho(true).length * 2 > this.roster.players.length;
  }
}
