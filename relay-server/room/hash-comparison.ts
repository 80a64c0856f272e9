import type { HashVerdict } from '../../ts/protocol/index.js';
import { Ballot } from './ballot.js';
import type { Member } from './member.js';

/** How long a verdict with no difference waits for the last reports, so that it lists everyone. */
const STRAGGLER_MS = 1000;
/** Agreed hashes kept for late reports. A client that is later still is caught by its next ones. */
const REMEMBERED_HASHES = 32;

export interface HashComparisonListener {
  rule(tick: number): string | undefined;
  /** `differing` are players and spectators not already known to have diverged. */
  onVerdict(verdict: Omit<HashVerdict, 'differing'>, differing: Map<Member, string>, late: boolean): void;
}

/** Compares the hashes that clients report. */
export class HashComparison {
  private readonly open = new Map<number, Ballot>();
  private readonly agreed = new Map<number, Omit<HashVerdict, 'differing'>>();

  constructor(private readonly listener: HashComparisonListener) {}

  expect(tick: number, voters: readonly Member[], nowMs: number): void {
    const undisputed = voters.filter((voter) => !voter.diverged);
    this.open.set(tick, new Ballot(tick, undisputed, nowMs));
  }

  report(member: Member, tick: number, hash: string, nowMs: number): void {
    if (member.diverged) return;
    const ballot = this.open.get(tick);
    if (ballot?.answer(member, hash)) this.settle(ballot, nowMs);
    if (ballot) return;
    const verdict = this.agreed.get(tick);
    if (verdict && verdict.hash !== hash) this.listener.onVerdict(verdict, new Map([[member, hash]]), true);
  }

  /** Forgets what a member has reported and stops waiting for it. */
  excuse(member: Member): void {
    for (const ballot of this.open.values()) ballot.excuse(member);
  }

  sweep(nowMs: number): void {
    for (const ballot of this.open.values()) this.settle(ballot, nowMs);
  }

  private settle(ballot: Ballot, nowMs: number): void {
    const { tick } = ballot;
    if (!ballot.decide(nowMs, () => this.listener.rule(tick))) {
      if (ballot.isOverdue(nowMs)) this.open.delete(tick);
      return;
    }
    const differing = new Map([...ballot.answers].filter(([, hash]) => hash !== ballot.winner));
    if (differing.size === 0 && !ballot.complete && nowMs - ballot.openedAtMs < STRAGGLER_MS) return;

    const agreeing = ballot.membersWho(true).filter((member) => member.seated);
    const slots = agreeing.map((member) => member.slot).sort((a, b) => a - b);
    const verdict = { type: 'HashVerdict', tick, hash: ballot.winner as string, agreeing: slots } as const;
    this.open.delete(tick);
    this.agreed.set(tick, verdict);
    if (this.agreed.size > REMEMBERED_HASHES) this.agreed.delete(this.agreed.keys().next().value as number);
    this.listener.onVerdict(verdict, differing, false);
  }
}
