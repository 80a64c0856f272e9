import type { LogEntry } from '../../ts/protocol/index.js';

/** What an entry counts for besides its payload, against the limit on a log's size. */
const ENTRY_BYTES = 64;
const NO_ENTRIES: readonly LogEntry[] = [];

export function compareEntries(a: LogEntry, b: LogEntry): number {
  return a.tick - b.tick || a.slot - b.slot || a.type - b.type || a.seq - b.seq;
}

/** The entries after `baseTick`: final up to `sealedTick`, and still growing beyond it. */
export class MatchLog {
  bytes = 0;
  /** Accepted since the last bundle. */
  unsent: LogEntry[] = [];
  private sealed: LogEntry[] = [];
  private readonly open = new Map<number, LogEntry[]>();

  constructor(
    public baseTick = 0,
    public sealedTick = 0,
    entries: readonly LogEntry[] = NO_ENTRIES,
  ) {
    for (const entry of entries.toSorted(compareEntries)) this.store(entry);
  }

  get firstOpenTick(): number {
    return this.sealedTick + 1;
  }

  add(entry: LogEntry): void {
    this.store(entry);
    this.unsent.push(entry);
  }

  /** Seals the first open tick and returns its entries in order. */
  sealNext(): readonly LogEntry[] {
    const entries = this.open.get(++this.sealedTick);
    if (!entries) return NO_ENTRIES;
    this.open.delete(this.sealedTick);
    for (const entry of entries.sort(compareEntries)) this.sealed.push(entry);
    return entries;
  }

  takeUnsent(): readonly LogEntry[] {
    const entries = this.unsent;
    if (entries.length === 0) return NO_ENTRIES;
    this.unsent = [];
    return entries;
  }

  sealedAfter(tick: number): LogEntry[] {
    return this.sealed.slice(this.sealed.findLastIndex((entry) => entry.tick <= tick) + 1);
  }

  /** Sealed and open entries alike, in order. */
  allAfter(tick: number): LogEntry[] {
    return this.sealedAfter(tick).concat([...this.open.values()].flat().sort(compareEntries));
  }

  forgetUpTo(tick: number): void {
    if (tick <= this.baseTick) return;
    const kept = this.sealedAfter(tick);
    for (let i = 0; i < this.sealed.length - kept.length; i++) {
      this.bytes -= ENTRY_BYTES + this.sealed[i].payload.length;
    }
    this.sealed = kept;
    this.baseTick = tick;
  }

  private store(entry: LogEntry): void {
    this.bytes += ENTRY_BYTES + entry.payload.length;
    const siblings = entry.tick <= this.sealedTick ? this.sealed : this.open.get(entry.tick);
    if (siblings) siblings.push(entry);
    else this.open.set(entry.tick, [entry]);
  }
}
