import { bundleField } from '../../ts/protocol/bundle-field.js';
import { ByteReader, ByteWriter } from '../../ts/protocol/bytes.js';
import type { LogEntry } from '../../ts/protocol/index.js';

const SEGMENT_ENTRIES = 32;
/** What an entry counts for besides its payload: it is work to read and send, however small. */
const ENTRY_BYTES = 64;

const writer = new ByteWriter();

interface Segment {
  readonly lastTick: number;
  readonly weightBytes: number;
  readonly encoded: Uint8Array;
}

export function weightOf(entries: readonly LogEntry[]): number {
  return entries.reduce((bytes, entry) => bytes + ENTRY_BYTES + entry.payload.length, 0);
}

/** Final entries in order. They are seldom read, so they are kept encoded, in a tenth of the memory. */
export class SealedLog {
  weightBytes = 0;
  private readonly segments: Segment[] = [];
  private recent: LogEntry[] = [];

  push(entry: LogEntry): void {
    this.weightBytes += ENTRY_BYTES + entry.payload.length;
    if (this.recent.push(entry) < SEGMENT_ENTRIES) return;
    writer.reset();
    bundleField.write(writer, { sealedTick: entry.tick, entries: this.recent });
    this.segments.push({
      lastTick: entry.tick,
      weightBytes: weightOf(this.recent),
      encoded: writer.finish(),
    });
    this.recent = [];
  }

  after(tick: number): LogEntry[] {
    return this.segments
      .flatMap(({ lastTick, encoded }) =>
        lastTick > tick ? bundleField.read(new ByteReader(encoded)).entries : [],
      )
      .concat(this.recent)
      .filter((entry) => entry.tick > tick);
  }

  /** May keep a few entries more than it has to. */
  forgetUpTo(tick: number): void {
    const count = this.segments.findLastIndex(({ lastTick }) => lastTick <= tick) + 1;
    for (const { weightBytes } of this.segments.splice(0, count)) this.weightBytes -= weightBytes;
  }
}
