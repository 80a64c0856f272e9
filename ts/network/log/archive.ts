import { decodeStretch, encodeStretch, type LogEntry } from '../protocol/index.js';

const SEGMENT_ENTRIES = 32;
/** The newest stay as they are, for the datagrams that repeat them. */
const RECENT_ENTRIES = 16;
/** What an entry counts for besides its payload: it is work to read and send, however small. */
const ENTRY_BYTES = 64;

interface Segment {
  readonly start: number;
  readonly lastTick: number;
  readonly weightBytes: number;
  readonly encoded: Uint8Array;
}

export function weightOf(entries: readonly LogEntry[]): number {
  return entries.reduce((bytes, entry) => bytes + ENTRY_BYTES + entry.payload.length, 0);
}

/**
 * Entries in the order that they came, each at a position that counts from the first. The older ones are seldom
 * read, so they are kept encoded, in a tenth of the memory.
 */
export class Archive {
  weightBytes = 0;
  /** The position of the next entry. */
  end = 0;
  private readonly segments: Segment[] = [];
  private readonly recent: LogEntry[] = [];

  push(entry: LogEntry): void {
    this.weightBytes += ENTRY_BYTES + entry.payload.length;
    this.end++;
    if (this.recent.push(entry) < SEGMENT_ENTRIES + RECENT_ENTRIES) return;
    const start = this.recentStart;
    const entries = this.recent.splice(0, SEGMENT_ENTRIES);
    const lastTick = Math.max(...entries.map(({ tick }) => tick));
    const encoded = encodeStretch({ sealedTick: lastTick, entries });
    this.segments.push({ start, lastTick, weightBytes: weightOf(entries), encoded });
  }

  /** The entries from `position` on, as far back as they are kept. */
  from(position: number): LogEntry[] {
    const { segments, recent, recentStart } = this;
    if (position >= recentStart) return recent.slice(position - recentStart);
    const wanted = segments.slice(-Math.ceil((recentStart - position) / SEGMENT_ENTRIES));
    const entries = wanted.flatMap(({ encoded }) => decodeStretch(encoded).entries).concat(recent);
    return entries.slice(Math.max(0, entries.length - (this.end - position)));
  }

  after(tick: number): LogEntry[] {
    const start = this.segments.find(({ lastTick }) => lastTick > tick)?.start ?? this.recentStart;
    return this.from(start).filter((entry) => entry.tick > tick);
  }

  /** Keeps every entry from `keptPosition` on, and may keep a few more than it has to. */
  forgetUpTo(tick: number, keptPosition = this.end): void {
    const { segments, recent } = this;
    while (segments[0]?.lastTick <= tick && segments[0].start + SEGMENT_ENTRIES <= keptPosition)
      this.weightBytes -= (segments.shift() as Segment).weightBytes;
    while (segments.length === 0 && recent[0]?.tick <= tick && this.recentStart < keptPosition)
      this.weightBytes -= ENTRY_BYTES + (recent.shift() as LogEntry).payload.length;
  }

  private get recentStart(): number {
    return this.end - this.recent.length;
  }
}
