import { concatBytes, hexToBytes } from '@noble/hashes/utils.js';
import type { LogEntry } from '../../simulation/inputs/log-entry.js';
import { LogSpanCodec, MAX_SPAN_TICKS } from './log-span.js';
import { encodeMatchHeader, type MatchHeader } from './match-header.js';
import { encodePreamble, encodeRecord, uint32Bytes } from './record-file.js';
import { REPLAY_FORMAT, ReplayRecord } from './replay-format.js';
import { StoredState } from './stored-state.js';

/** Takes whole records, and may keep them. The file is what it was given, in order. */
export type ReplaySink = (bytes: Uint8Array) => void;

function encodeState(tick: number, state: Uint8Array | StoredState): Uint8Array {
  return (state instanceof StoredState ? state : StoredState.pack(tick, state)).encode();
}

/** Writes a replay as the match goes on: a record for each second of play, and nothing ever rewritten. */
export class ReplayWriter {
  private readonly codec: LogSpanCodec;
  private readonly ticksPerRecord: number;
  private entries: LogEntry[] = [];
  private readonly hashes: Uint8Array[] = [];
  private writtenTick: number;
  private sealed: number;
  private ended = false;

  constructor(
    header: MatchHeader,
    private readonly sink: ReplaySink,
  ) {
    this.writtenTick = this.sealed = header.firstTick ?? 0;
    this.codec = new LogSpanCodec(header);
    this.ticksPerRecord = Math.min(Math.ceil(header.config.fps), MAX_SPAN_TICKS);
    const preamble = encodePreamble(REPLAY_FORMAT, header.schema.hash);
    sink(concatBytes(preamble, encodeRecord(ReplayRecord.Header, encodeMatchHeader(header))));
  }

  get sealedTick(): number {
    return this.sealed;
  }

  /** Adds a final input of a tick that is not yet sealed. The payload is copied. */
  input(entry: LogEntry): void {
    const { tick, slot, type, seq, payload } = entry;
    if (tick <= this.sealed) throw new RangeError(`Tick ${tick} of the replay is already sealed.`);
    if (!this.codec.fits(type, payload)) {
      throw new RangeError(`The schema has no input number ${type} of ${payload.length} bytes.`);
    }
    this.entries.push({ tick, slot, type, seq, payload: Uint8Array.from(payload) });
  }

  /** Declares that every input up to `tick` has been added. */
  seal(tick: number): void {
    this.sealed = Math.max(this.sealed, tick);
    if (this.sealed - this.writtenTick >= this.ticksPerRecord) this.flush();
  }

  /** Records the hash of a sealed tick. */
  hash(tick: number, hash: string): void {
    this.expectSealed(tick);
    this.hashes.push(concatBytes(uint32Bytes(tick), hexToBytes(hash)));
  }

  /** Records the exported state of a sealed tick. */
  checkpoint(tick: number, state: Uint8Array | StoredState): void {
    this.expectSealed(tick);
    this.flush();
    this.write(ReplayRecord.Checkpoint, encodeState(tick, state));
  }

  /** Goes on from a state that the log does not lead to, for a recorder that joined late or reloaded. */
  resume(tick: number, state: Uint8Array | StoredState): void {
    if (tick < this.sealed) throw new RangeError(`The replay is already past tick ${tick}.`);
    this.flush();
    this.write(ReplayRecord.Resume, encodeState(tick, state));
    this.entries = this.entries.filter((entry) => entry.tick > tick);
    this.writtenTick = this.sealed = tick;
  }

  /** Makes the file a room's save. */
  notes(...parts: Uint8Array[]): void {
    this.write(ReplayRecord.Room, ...parts);
  }

  /** Writes everything that is sealed. */
  flush(): void {
    this.entries.sort((a, b) => a.tick - b.tick);
    while (this.writtenTick < this.sealed) {
      const afterTick = this.writtenTick;
      const lastTick = Math.min(this.sealed, afterTick + MAX_SPAN_TICKS);
      const count = this.entries.findLastIndex((entry) => entry.tick <= lastTick) + 1;
      const entries = this.entries.splice(0, count);
      this.write(ReplayRecord.Log, this.codec.encode({ afterTick, lastTick, entries }));
      this.writtenTick = lastTick;
    }
    while (this.hashes.length > 0) this.write(ReplayRecord.Hashes, ...this.hashes.splice(0, MAX_SPAN_TICKS));
  }

  /** Writes what is left and marks the file as complete. Later calls write nothing. */
  end(): void {
    this.flush();
    this.write(ReplayRecord.End);
    this.ended = true;
  }

  private expectSealed(tick: number): void {
    if (tick > this.sealed) throw new RangeError(`Tick ${tick} of the replay is not sealed yet.`);
  }

  private write(kind: number, ...parts: Uint8Array[]): void {
    if (!this.ended) this.sink(encodeRecord(kind, ...parts));
  }
}
