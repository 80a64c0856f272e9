import type { LogEntry } from '../../ts/protocol/index.js';
import { SealedLog } from './sealed-log.js';

const NO_ENTRIES: readonly LogEntry[] = [];

export function compareEntries(a: LogEntry, b: LogEntry): number {
  return a.tick - b.tick || a.slot - b.slot || a.type - b.type || a.seq - b.seq;
}

/** The entries after `baseTick`: final up to `sealedTick`, and still growing beyond it. */
export class MatchLog {
  /** Accepted since the last bundle. */
  unsent: LogEntry[] = [];
  private readonly sealed = new SealedLog();
  private readonly open = new Map<number, LogEntry[]>();

  constructor(
    public baseTick: number,
    public sealedTick: number,
    entries: readonly LogEntry[],
  ) {
    for (const entry of entries.toSorted(compareEntries)) {
      if (entry.tick <= sealedTick) this.sealed.push(entry);
      else this.addOpen(entry);
    }
  }

  get firstOpenTick(): number {
    return this.sealedTick + 1;
  }

  /** The size of the sealed part. The limits on inputs bound the rest. */
  get bytes(): number {
    return this.sealed.weightBytes;
  }

  /** Puts what hooks have added in the lobby after the tick that the match goes on from. */
  beginAt(firstTick: number): void {
    if (firstTick === 0) return;
    const early = this.allAfter(0);
    this.open.clear();
    this.unsent = [];
    this.baseTick = this.sealedTick = firstTick;
    for (const entry of early) this.add({ ...entry, tick: entry.tick + firstTick });
  }

  add(entry: LogEntry): void {
    this.addOpen(entry);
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
    return this.sealed.after(tick);
  }

  /** Sealed and open entries alike, in order. */
  allAfter(tick: number): LogEntry[] {
    return this.sealedAfter(tick).concat([...this.open.values()].flat().sort(compareEntries));
  }

  forgetUpTo(tick: number): void {
    this.baseTick = Math.max(this.baseTick, tick);
    this.sealed.forgetUpTo(tick);
  }

  private addOpen(entry: LogEntry): void {
    const siblings = this.open.get(entry.tick);
    if (siblings) siblings.push(entry);
    else this.open.set(entry.tick, [entry]);
  }
}
