import { ACTIVE_MS, type Member } from './member.js';

/** What a ballot came to. */
export interface Outcome {
  /**
   * `agreed`: by most of the room's players, or by a referee. `unopposed`: by all who answered, but they are too
   * few. `split`: the answers differ, and none has a majority.
   */
  readonly kind: 'agreed' | 'unopposed' | 'split';
  /** In a split, that of the largest group, and of equal groups the one with the longest-present player. */
  readonly value: string;
}

/** What ballots of either kind ask of their room. */
export interface Election {
  /** Those whose answers count, longest present first. */
  electorate(nowMs: number): readonly Member[];
  /** A referee's answer, which beats all others. `'pending'` asks for more time. */
  rule(tick: number): string | undefined;
  /** Has those who answered a split ballot compute its tick again. False if that would settle nothing. */
  rerun(ballot: Ballot, leadingValue: string): boolean;
}

/** What the members say that one tick's state is. Anyone may answer, but only the electorate's answers count. */
export class Ballot {
  readonly answers = new Map<Member, string>();
  /** What was said before a split made the players compute the tick again. */
  firstAnswers: ReadonlyMap<Member, string> | undefined;
  outcome: Outcome | undefined;

  constructor(
    readonly tick: number,
    private readonly election: Election,
    public openedAtMs: number,
  ) {}

  /** Whether every voter whose game is running has answered. */
  isComplete(nowMs: number): boolean {
    const voters = this.election.electorate(nowMs);
    return voters.every((voter) => this.answers.has(voter) || !voter.isActive(nowMs));
  }

  /** A rerun may begin with a long download, which is worth waiting for. */
  isOverdue(nowMs: number): boolean {
    if (this.firstAnswers && [...this.firstAnswers.keys()].some(({ link, syncing }) => link && syncing))
      this.openedAtMs = nowMs;
    return nowMs - this.openedAtMs >= ACTIVE_MS;
  }

  /** A member's first answer stands. */
  answer(member: Member, value: string): boolean {
    if (this.answers.has(member)) return false;
    this.answers.set(member, value);
    return true;
  }

  reopen(nowMs: number): void {
    this.outcome = undefined;
    this.openedAtMs = nowMs;
  }

  membersWho(agree: boolean): Member[] {
    return [...this.answers]
      .filter(([, value]) => (value === this.outcome?.value) === agree)
      .map(([member]) => member);
  }

  /** Sets `outcome` once there is a majority, or it is clear that none is coming and a rerun would not help. */
  decide(nowMs: number): Outcome | undefined {
    if (this.outcome) return this.outcome;
    const outcome = this.count(nowMs);
    if (outcome?.kind !== 'split' || this.firstAnswers) return (this.outcome = outcome);
    const firstAnswers = new Map(this.answers);
    if (!this.election.rerun(this, outcome.value)) return (this.outcome = outcome);
    this.firstAnswers = firstAnswers;
    this.reopen(nowMs);
    return undefined;
  }

  private count(nowMs: number): Outcome | undefined {
    const voters = this.election.electorate(nowMs);
    const counts = new Map<string, number>();
    for (const voter of voters) {
      const value = this.answers.get(voter);
      if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
    }
    const most = Math.max(0, ...counts.values());
    const overdue = this.isOverdue(nowMs);
    const hasMajority = most * 2 > voters.length;
    if (most === 0 || !(hasMajority || overdue || this.isComplete(nowMs))) return undefined;

    const ruling = this.election.rule(this.tick);
    if (ruling === 'pending' && !overdue) return undefined;
    if (ruling !== undefined && ruling !== 'pending') return { kind: 'agreed', value: ruling };
    // A map keeps its order of insertion, so the first leader is that of the longest-present player.
    const value = [...counts.keys()].find((candidate) => counts.get(candidate) === most) as string;
    return { kind: hasMajority ? 'agreed' : counts.size === 1 ? 'unopposed' : 'split', value };
  }
}
