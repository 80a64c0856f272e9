import {
  compareEntries,
  type LogEntry,
  type LogProof,
  ProtocolError,
  type Stretch,
} from '../protocol/index.js';
import { Archive } from './archive.js';

const NO_ENTRIES: readonly LogEntry[] = [];

/**
 * A match's inputs: final up to `sealedTick`, and still growing beyond it. The relay writes one and each client a copy.
 * It is read in two ways: by position, in the order that the entries came, to pass them on; and by tick, to play them.
 */
export class MatchLog {
  /** The newest tick whose entries are final. */
  sealedTick: number;
  /** Entries whose ticks have not been taken. */
  untakenCount = 0;
  /** The newest proof that came with the entries, and the tick that it covers. */
  proven: { readonly proof: LogProof; readonly sealedTick: number } | undefined;
  private archive = new Archive();
  private readonly untaken = new Map<number, LogEntry[]>();

  /** The log is whole for the ticks after `baseTick`. */
  constructor(public baseTick = 0) {
    this.sealedTick = baseTick;
  }

  get firstOpenTick(): number {
    return this.sealedTick + 1;
  }

  /** The position of the next entry. */
  get end(): number {
    return this.archive.end;
  }

  get bytes(): number {
    return this.archive.weightBytes;
  }

  add(entry: LogEntry): void {
    if (entry.tick <= this.sealedTick) throw new ProtocolError(`Sealed tick ${entry.tick} got an input`);
    this.archive.push(entry);
    this.untakenCount++;
    const siblings = this.untaken.get(entry.tick);
    if (siblings) siblings.push(entry);
    else this.untaken.set(entry.tick, [entry]);
  }

  /** Adds the entries, and then seals. */
  append({ sealedTick, entries, proof }: Stretch): void {
    for (const entry of entries) this.add(entry);
    if (sealedTick < this.sealedTick) return;
    this.sealedTick = sealedTick;
    if (proof) this.proven = { proof, sealedTick };
  }

  /** The entries from a position on, in the order that they came. */
  from(position: number): LogEntry[] {
    return this.archive.from(position);
  }

  /** The entries of the ticks after `tick` and up to `lastTick`, in the order that they are played. */
  after(tick: number, lastTick = Infinity): LogEntry[] {
    const entries = this.archive.after(tick).filter((entry) => entry.tick <= lastTick);
    return entries.sort(compareEntries);
  }

  /** What has come so far for a tick that has not been taken. The list only grows at its end. */
  peek(tick: number): readonly LogEntry[] {
    return this.untaken.get(tick) ?? NO_ENTRIES;
  }

  /** A sealed tick's entries in the order that they are played, once. */
  take(tick: number): readonly LogEntry[] {
    const entries = this.untaken.get(tick);
    if (!entries) return NO_ENTRIES;
    this.untaken.delete(tick);
    this.untakenCount -= entries.length;
    return entries.sort(compareEntries);
  }

  /** Takes the ticks that a state already covers. */
  skipThrough(lastTick: number): void {
    for (const tick of this.untaken.keys()) if (tick <= lastTick) this.take(tick);
  }

  /** Drops the entries after a tick, which are about to come again. Positions start afresh. */
  reopenAfter(sealedTick: number): void {
    const kept = this.after(this.baseTick, sealedTick);
    this.archive = new Archive();
    for (const entry of kept) this.archive.push(entry);
    for (const tick of this.untaken.keys()) if (tick > sealedTick) this.take(tick);
    this.sealedTick = sealedTick;
  }

  /** Goes on from a later tick than 0 in a log with none sealed, and moves its entries by as much. */
  beginAt(firstTick: number): void {
    const early = firstTick > 0 ? this.after(0) : [];
    for (const { tick } of early) this.take(tick);
    this.baseTick = this.sealedTick = firstTick;
    for (const entry of early) this.add({ ...entry, tick: entry.tick + firstTick });
  }

  /** Entries from `keptPosition` on stay readable by position. */
  forgetUpTo(tick: number, keptPosition?: number): void {
    this.baseTick = Math.max(this.baseTick, tick);
    this.archive.forgetUpTo(tick, keptPosition);
  }
}
