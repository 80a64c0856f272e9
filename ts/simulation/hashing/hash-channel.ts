import type { DivergenceSignal } from './divergence-signal.js';

/** What is known of one reported tick. */
export interface HashRow {
  readonly tick: number;
  /** This client's hash; absent for a tick that it skipped or has not reached. */
  readonly hash?: string;
  /** Absent until the relay has compared the reports. */
  readonly agreedHash?: string;
  readonly agreeing: readonly number[];
  readonly differing: readonly { readonly slot: number; readonly hash: string }[];
  /** Whether no side had a majority. */
  readonly tie?: boolean;
}

export interface TickHash {
  readonly tick: number;
  readonly hash: string;
}

/** The outcome of one tick's reports. A late report that differs gets a further verdict. */
export interface Verdict extends TickHash {
  readonly agreeing: readonly number[];
  /** No side has a majority, so `differing` are only those who will yield. */
  readonly tie: boolean;
  /** Any entry here is a divergence. A spectator alone hears of its own, under `NO_SLOT`. */
  readonly differing: readonly { readonly slot: number; readonly hash: string }[];
}

const ROWS_KEPT = 64;

/** Carries state hashes to the relay and its verdicts back. It lies beside the log, and never touches state. */
export class HashChannel {
  /** The newest reported ticks, oldest first. */
  rows: readonly HashRow[] = [];
  /** Takes reports to the relay, and says whether it could. */
  carrier?: (hashes: readonly TickHash[]) => boolean;
  signal?: DivergenceSignal;
  private unsent: TickHash[] = [];

  record(tick: number, hash: string): void {
    this.unsent = [...this.unsent.slice(1 - ROWS_KEPT), { tick, hash }];
    this.put({ ...this.rowAt(tick), hash });
  }

  flush(): void {
    if (this.unsent.length > 0 && this.carrier?.(this.unsent)) this.discardUnsent();
  }

  discardUnsent(): void {
    this.unsent = [];
  }

  settle({ tick, hash: agreedHash, agreeing, differing, tie }: Verdict, localSlot: number): void {
    const row = this.rowAt(tick);
    const news = differing.filter(({ slot }) => !row.differing.some((known) => known.slot === slot));
    this.put({ ...row, agreedHash, agreeing, differing: [...row.differing, ...news], tie });
    for (const { slot, hash } of news) {
      this.signal?.announce(tick, { slot, hash, agreedHash, local: slot === localSlot, tie });
    }
  }

  private rowAt(tick: number): HashRow {
    return this.rows.findLast((row) => row.tick === tick) ?? { tick, agreeing: [], differing: [] };
  }

  private put(row: HashRow): void {
    const others = this.rows.filter(({ tick }) => tick !== row.tick);
    this.rows = [...others, row].sort((a, b) => a.tick - b.tick).slice(-ROWS_KEPT);
  }
}
