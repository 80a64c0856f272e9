import { bytesToHex } from '@noble/hashes/utils.js';
import type { Schema } from '../../../schema/model.js';
import type { DataHash } from '../../simulation/data/game-data.js';
import type { LogEntry } from '../../simulation/inputs/log-entry.js';
import type { Transfer } from '../protocol/transfer.js';
import { badFile, Damage } from './file-errors.js';
import { type LogSpan, LogSpanCodec } from './log-span.js';
import { decodeMatchHeader, type MatchConfig, type MatchHeader } from './match-header.js';
import { bytesOf, type FileRecord, readRecords, uint32At } from './record-file.js';
import { HASH_ENTRY_BYTES, REPLAY_FORMAT, ReplayRecord } from './replay-format.js';
import { StoredState } from './stored-state.js';

/** A span of the log, left encoded: a long match has millions of inputs. */
interface StoredSpan {
  readonly afterTick: number;
  readonly lastTick: number;
  readonly body: Uint8Array;
}

/** A recorded match. */
export class Replay implements MatchHeader {
  readonly schema: Schema;
  readonly config: MatchConfig;
  /** The tick of the state that the recording starts from: that of `setup`, unless its recorder joined late. */
  readonly firstTick: number;
  readonly lastTick: number;
  /** False if the recording was cut off, or is still being written. It plays up to `lastTick` all the same. */
  readonly complete: boolean;
  /** How many inputs the log holds. */
  readonly inputCount: number;
  /** Recorded state hashes by tick. */
  readonly hashes: ReadonlyMap<number, string>;
  /** The states that playback can start from, in tick order. */
  readonly checkpoints: readonly StoredState[];
  /** Where the recorder's state was replaced: playback jumps from `afterTick` to the checkpoint of `resumeTick`. */
  readonly gaps: readonly { readonly afterTick: number; readonly resumeTick: number }[];

  /** @internal */
  readonly dataHashes?: readonly DataHash[];
  /** @internal */
  readonly roomData?: Transfer;
  /** @internal The tick that `setup` left when the match was played. */
  readonly setupTick: number;
  /** @internal A header with no first tick is from before a snapshot could bring its tick into `setup`. */
  readonly ignoresSavedTick: boolean;
  /** @internal What the relay kept of the room, if the file is a save. */
  readonly roomNotes: Uint8Array | undefined;

  private readonly codec: LogSpanCodec;
  private readonly spans: readonly StoredSpan[];
  private decoded: LogSpan | undefined;

  private constructor(index: ReplayIndex) {
    this.schema = index.header.schema;
    this.config = index.header.config;
    this.dataHashes = index.header.dataHashes;
    this.roomData = index.header.roomData;
    this.setupTick = index.header.firstTick ?? 0;
    this.ignoresSavedTick = index.header.firstTick === undefined;
    this.firstTick = index.firstTick;
    this.lastTick = index.lastTick;
    this.complete = index.complete;
    this.inputCount = index.inputCount;
    this.hashes = index.hashes;
    this.checkpoints = [...index.checkpoints.values()].sort((a, b) => a.tick - b.tick);
    this.gaps = index.gaps;
    this.roomNotes = index.roomNotes;
    this.codec = index.codec;
    this.spans = index.spans;
  }

  /** Checks the whole file, and throws if it is damaged. The replay goes on reading from `file`. */
  static parse(file: Uint8Array | ArrayBuffer): Replay {
    const bytes = bytesOf(file);
    let index: ReplayIndex | undefined;
    const { schemaHash, wholeBytes } = readRecords(REPLAY_FORMAT, bytes, (record) => {
      if (index) index.add(record);
      else if (record.kind === ReplayRecord.Header) index = new ReplayIndex(decodeMatchHeader(record.body));
      else throw new Damage('the header is missing');
    });
    if (!index) throw badFile('The replay ends inside its header.');
    if (index.header.schema.hash !== schemaHash) {
      throw badFile('The replay is damaged: its schema hash is not that of the schema inside it.');
    }
    if (index.complete && wholeBytes < bytes.length) {
      throw badFile(`The replay is damaged: it goes on after its end, at byte ${wholeBytes}.`);
    }
    return new Replay(index);
  }

  /** The inputs of a tick, or nothing if the tick was not recorded. */
  inputsAt(tick: number): LogEntry[] | undefined {
    if (!this.decoded || !covers(this.decoded, tick)) {
      const span = this.spans.at(countBelow(this.spans, ({ lastTick }) => lastTick, tick));
      if (!span || !covers(span, tick)) return undefined;
      this.decoded = this.codec.decode(span.body);
    }
    const { entries } = this.decoded;
    return entries.slice(countBelow(entries, tickOf, tick), countBelow(entries, tickOf, tick + 1));
  }

  /** @internal The inputs of every later tick. */
  inputsAfter(tick: number): LogEntry[] {
    const spans = this.spans.filter(({ lastTick }) => lastTick > tick);
    return spans.flatMap(({ body }) => this.codec.decode(body).entries).filter((entry) => entry.tick > tick);
  }

  /** The newest checkpoint at or before `tick`. */
  checkpointFor(tick: number): StoredState | undefined {
    return this.checkpoints[countBelow(this.checkpoints, tickOf, tick + 1) - 1];
  }
}

/** Collects a file's records, and checks that they make one match. */
class ReplayIndex {
  readonly codec: LogSpanCodec;
  readonly spans: StoredSpan[] = [];
  readonly hashes = new Map<number, string>();
  readonly checkpoints = new Map<number, StoredState>();
  readonly gaps: { afterTick: number; resumeTick: number }[] = [];
  firstTick: number;
  lastTick: number;
  inputCount = 0;
  complete = false;
  roomNotes: Uint8Array | undefined;

  constructor(readonly header: MatchHeader) {
    this.codec = new LogSpanCodec(header);
    this.firstTick = this.lastTick = header.firstTick ?? 0;
  }

  add({ kind, body }: FileRecord): void {
    if (this.complete) throw new Damage('it comes after the end');
    if (kind === ReplayRecord.Log) this.addLog(body);
    else if (kind === ReplayRecord.Hashes) this.addHashes(body);
    else if (kind === ReplayRecord.Checkpoint) this.addCheckpoint(StoredState.decode(body));
    else if (kind === ReplayRecord.Resume) this.resume(StoredState.decode(body));
    else if (kind === ReplayRecord.Room) this.roomNotes = body;
    else if (kind === ReplayRecord.End) this.complete = true;
    else throw new Damage(`a record of kind ${kind} does not belong here`);
  }

  private addLog(body: Uint8Array): void {
    const { afterTick, lastTick, entries } = this.codec.decode(body);
    if (afterTick !== this.lastTick) {
      throw new Damage(`the log goes from tick ${this.lastTick} to tick ${afterTick + 1}`);
    }
    this.spans.push({ afterTick, lastTick, body });
    this.lastTick = lastTick;
    this.inputCount += entries.length;
  }

  private addHashes(body: Uint8Array): void {
    if (body.length % HASH_ENTRY_BYTES !== 0) throw new Damage('it ends inside a hash');
    for (let offset = 0; offset < body.length; offset += HASH_ENTRY_BYTES) {
      const tick = uint32At(body, offset);
      if (tick > this.lastTick) throw new Damage(`the hash of tick ${tick} is ahead of the log`);
      this.hashes.set(tick, bytesToHex(body.subarray(offset + 4, offset + HASH_ENTRY_BYTES)));
    }
  }

  private addCheckpoint(state: StoredState): void {
    if (state.tick > this.lastTick) throw new Damage(`the state of tick ${state.tick} is ahead of the log`);
    if (state.tick < this.firstTick) throw new Damage(`the state of tick ${state.tick} is behind the log`);
    this.checkpoints.set(state.tick, state);
  }

  private resume(state: StoredState): void {
    if (state.tick < this.lastTick) throw new Damage(`it resumes at tick ${state.tick}, behind the log`);
    if (this.spans.length === 0) {
      this.firstTick = state.tick;
      this.checkpoints.clear();
    } else {
      const extended = this.gaps.at(-1)?.resumeTick === this.lastTick ? this.gaps.pop() : undefined;
      this.gaps.push({ afterTick: extended?.afterTick ?? this.lastTick, resumeTick: state.tick });
    }
    this.lastTick = state.tick;
    this.addCheckpoint(state);
  }
}

function covers(span: Omit<StoredSpan, 'body'>, tick: number): boolean {
  return tick > span.afterTick && tick <= span.lastTick;
}

function tickOf(item: { readonly tick: number }): number {
  return item.tick;
}

/** How many items of an ascending list have a key under `limit`. */
function countBelow<T>(items: readonly T[], keyOf: (item: T) => number, limit: number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keyOf(items[middle]) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
