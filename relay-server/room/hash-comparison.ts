import { Ballot, type Election } from './ballot.js';
import type { Member } from './member.js';

/** How long a verdict with no difference waits for the last reports, so that it lists everyone. */
const STRAGGLER_MS = 1000;
/** Ballots kept for late reports. A client that is later still is caught by its next ones. */
const REMEMBERED_BALLOTS = 32;

export interface HashComparisonListener extends Election {
  onDecided(ballot: Ballot): void;
  /** A report that came after the outcome, and contradicts it. */
  onLateDissent(member: Member, ballot: Ballot): void;
}

/** Compares the hashes that clients report. */
export class HashComparison {
  private readonly open = new Map<number, Ballot>();
  private readonly decided = new Map<number, Ballot>();

  constructor(private readonly listener: HashComparisonListener) {}

  expect(tick: number, nowMs: number): void {
    this.open.set(tick, new Ballot(tick, this.listener, nowMs));
  }

  report(member: Member, tick: number, hash: string, nowMs: number): void {
    const ballot = this.open.get(tick) ?? this.decided.get(tick);
    if (member.diverged || !ballot?.answer(member, hash)) return;
    const { outcome } = ballot;
    if (this.open.has(tick)) return this.settle(ballot, nowMs);
    if (hash === outcome?.value) return;
    if (outcome?.kind !== 'unopposed' || !member.seated) return this.listener.onLateDissent(member, ballot);
    // Those who went unopposed were too few to put a latecomer in the wrong.
    this.decided.delete(tick);
    this.open.set(tick, ballot);
    ballot.reopen(nowMs);
  }

  /** Forgets what a member has reported, since the state behind it is wrong or gone. */
  forget(member: Member): void {
    for (const ballots of [this.open, this.decided])
      for (const ballot of ballots.values()) ballot.answers.delete(member);
  }

  sweep(nowMs: number): void {
    for (const ballot of this.open.values()) this.settle(ballot, nowMs);
  }

  private settle(ballot: Ballot, nowMs: number): void {
    const outcome = ballot.decide(nowMs);
    if (!outcome && !ballot.isOverdue(nowMs)) return;
    const calm = outcome && ballot.membersWho(false).length === 0;
    if (calm && !ballot.isComplete(nowMs) && nowMs - ballot.openedAtMs < STRAGGLER_MS) return;

    this.open.delete(ballot.tick);
    if (outcome) this.decided.set(ballot.tick, ballot);
    if (this.decided.size > REMEMBERED_BALLOTS)
      this.decided.delete(this.decided.keys().next().value as number);
    this.listener.onDecided(ballot);
  }
}
