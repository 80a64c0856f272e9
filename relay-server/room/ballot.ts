import type { Member } from './member.js';
import { ACTIVE_MS } from './roster.js';

/** What the members say that one tick's state is. Anyone may answer, but only the voters' answers count. */
export class Ballot {
  readonly answers = new Map<Member, string>();
  winner: string | undefined;

  /** `voters` are in order of arrival, which settles ties. */
  constructor(
    readonly tick: number,
    private voters: readonly Member[],
    readonly openedAtMs: number,
  ) {}

  get complete(): boolean {
    return this.voters.every((voter) => this.answers.has(voter));
  }

  /** Past this, those who have not answered are no longer active players. */
  isOverdue(nowMs: number): boolean {
    return nowMs - this.openedAtMs >= ACTIVE_MS;
  }

  /** A member's first answer stands. */
  answer(member: Member, value: string): boolean {
    if (this.answers.has(member)) return false;
    this.answers.set(member, value);
    return true;
  }

  excuse(member: Member): void {
    this.voters = this.voters.filter((voter) => voter !== member);
    this.answers.delete(member);
  }

  membersWho(agree: boolean): Member[] {
    return [...this.answers]
      .filter(([, value]) => (value === this.winner) === agree)
      .map(([member]) => member);
  }

  /** Sets `winner` once a strict majority agrees, or once it is clear that none will. A ruling beats both. */
  decide(nowMs: number, rule: () => string | undefined): boolean {
    if (this.winner !== undefined) return true;
    const counts = new Map<string, number>();
    for (const voter of this.voters) {
      const value = this.answers.get(voter);
      if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    const most = Math.max(0, ...counts.values());
    const overdue = this.isOverdue(nowMs);
    const hasMajority = most * 2 > this.voters.length;
    if (most === 0 || !(hasMajority || overdue || this.complete)) return false;

    const ruling = rule();
    if (ruling === 'pending' && !overdue) return false;
    // A map keeps its order of insertion, so the first leader is that of the longest-present player.
    const leader = [...counts.keys()].find((value) => counts.get(value) === most);
    this.winner = ruling === undefined || ruling === 'pending' ? leader : ruling;
    return true;
  }
}
