import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { concatBytes } from '@noble/hashes/utils.js';
import fc from 'fast-check';
import { deflateSync } from 'fflate';
import type { Schema } from '../../schema/model.js';
import { Control, type LogEntry } from '../../ts/simulation/inputs/log-entry.js';
import type { MatchHeader } from '../../ts/network/replay/match-header.js';
import {
  encodeRecord,
  type FileRecord,
  readRecords,
  uint32Bytes,
} from '../../ts/network/replay/record-file.js';
import { REPLAY_FORMAT, ReplayRecord } from '../../ts/network/replay/replay-format.js';
import { ReplayWriter } from '../../ts/network/replay/replay-writer.js';
import { Replay } from '../../ts/network/replay/replay.js';
import { MAX_STATE_BYTES } from '../../ts/network/replay/stored-state.js';

const schema: Schema = {
  hash: '0123456789abcdef',
  components: [{ name: 'Position', fields: [{ name: 'x', type: 'float32' }] }],
  singletons: [],
  playerResources: [],
  inputs: [{ name: 'Move', held: true, from: 'player', fields: [{ name: 'x', type: 'int16' }] }],
  signals: [],
  filters: [],
};
const seed = Uint8Array.from({ length: 16 }, (_, index) => index);
const header: MatchHeader = {
  schema,
  config: { seed, fps: 20, maxPlayers: 2, maxEntities: 64, shards: [64], gameVersion: 'één' },
};
const BAD_FILE = { code: 'BadFile' };
const RUNS = { seed: 7, numRuns: 1500 };

function inputsOf(tick: number): LogEntry[] {
  if (tick === 1) return [{ tick, slot: 1, type: Control.Join, seq: 0, payload: new Uint8Array(0) }];
  return tick % 3 === 0 ? [{ tick, slot: 1, type: 0, seq: tick, payload: Uint8Array.of(tick, 7) }] : [];
}

const hashOf = (tick: number): string => tick.toString(16).padStart(16, 'a');
const stateOf = (tick: number): Uint8Array => Uint8Array.from({ length: 300 }, (_, index) => index % tick);

function write(script: (writer: ReplayWriter) => void): Uint8Array[] {
  const chunks: Uint8Array[] = [];
  script(new ReplayWriter(header, (bytes) => chunks.push(bytes)));
  return chunks;
}

function play(writer: ReplayWriter, firstTick: number, lastTick: number): void {
  for (let tick = firstTick; tick <= lastTick; tick++) {
    for (const entry of inputsOf(tick)) writer.input(entry);
    writer.seal(tick);
    if (tick % 10 === 0) writer.hash(tick, hashOf(tick));
    if (tick % 50 === 0) writer.checkpoint(tick, stateOf(tick));
  }
}

const chunks = write((writer) => {
  play(writer, 1, 125);
  writer.end();
});
const file = concatBytes(...chunks);

function assertHoldsMatch(replay: Replay): void {
  for (let tick = 1; tick <= replay.lastTick; tick++) assert.deepEqual(replay.inputsAt(tick), inputsOf(tick));
  for (const [tick, hash] of replay.hashes) assert.equal(hash, hashOf(tick));
  for (const state of replay.checkpoints) assert.deepEqual(state.unpack(), stateOf(state.tick));
}

describe('a replay file', () => {
  it('gives back what was written', () => {
    const replay = Replay.parse(file);
    assert.deepEqual({ schema: replay.schema, config: replay.config }, header);
    assert.deepEqual([replay.firstTick, replay.lastTick, replay.complete], [0, 125, true]);
    assert.deepEqual([replay.inputCount, replay.hashes.size, replay.checkpoints.length], [42, 12, 2]);
    assertHoldsMatch(replay);
    assert.equal(replay.inputsAt(126), undefined);
    assert.deepEqual(
      [49, 50, 99, 125].map((tick) => replay.checkpointFor(tick)?.tick),
      [undefined, 50, 50, 100],
    );
  });

  it('is never more than a second behind the match', () => {
    assert.equal(Replay.parse(concatBytes(...write((writer) => play(writer, 1, 39)))).lastTick, 20);
  });

  it('holds a long silence, and inputs added ahead of the seal', () => {
    const late = { ...inputsOf(3)[0], tick: 70_001 };
    const written = write((writer) => {
      writer.input(late);
      writer.input(inputsOf(3)[0]);
      writer.seal(70_000);
      writer.seal(70_001);
      writer.end();
    });
    const replay = Replay.parse(concatBytes(...written));
    assert.deepEqual([replay.inputsAt(70_001), replay.inputsAt(3)], [[late], inputsOf(3)]);
  });

  it('starts late and skips ticks where its recorder did', () => {
    const written = write((writer) => {
      writer.resume(30, stateOf(30));
      play(writer, 31, 45);
      writer.resume(80, stateOf(80));
      play(writer, 81, 90);
      writer.end();
    });
    const replay = Replay.parse(concatBytes(...written));
    assert.deepEqual([replay.firstTick, replay.gaps], [30, [{ afterTick: 45, resumeTick: 80 }]]);
    assert.deepEqual([replay.inputsAt(60), replay.inputsAt(81)], [undefined, inputsOf(81)]);
  });

  it('plays to its last whole record, wherever it is cut', () => {
    let whole = 1;
    for (let size = 0; size < file.length; size++) {
      if (size < chunks[0].length) {
        assert.throws(() => Replay.parse(file.subarray(0, size)), BAD_FILE);
        continue;
      }
      if (size === concatBytes(...chunks.slice(0, whole + 1)).length) whole++;
      const replay = Replay.parse(file.subarray(0, size));
      assert.equal(replay.complete, false);
      assert.equal(replay.lastTick, Replay.parse(concatBytes(...chunks.slice(0, whole))).lastTick);
      if (size % 50 === 0) assertHoldsMatch(replay);
    }
  });

  it('takes a tail of zeros for a cut', () => {
    assert.equal(Replay.parse(concatBytes(...chunks.slice(0, -1), new Uint8Array(4096))).lastTick, 125);
  });
});

describe('a damaged replay', () => {
  it('is refused whichever byte is altered', () => {
    const alteration = fc.tuple(fc.nat(file.length - 1), fc.integer({ min: 1, max: 255 }));
    const refused = ([offset, mask]: [number, number]): void => {
      const altered = file.slice();
      altered[offset] ^= mask;
      assert.throws(() => Replay.parse(altered), BAD_FILE);
    };
    fc.assert(fc.property(alteration, refused), RUNS);
  });

  it('gives a clear error or a usable replay when altered records have good checksums', () => {
    const records: FileRecord[] = [];
    readRecords(REPLAY_FORMAT, file, (record) => records.push(record));
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 4 });
    const outcomes = { refused: 0, read: 0 };
    const survives = (target: number, changes: [number, number][], cutBytes: number): void => {
      const { kind, body } = records[target];
      const altered = body.slice(0, Math.max(0, body.length - cutBytes));
      for (const [offset, byte] of changes) altered[offset % altered.length] = byte;
      const forged = records.with(target, { kind, body: altered }).map((r) => encodeRecord(r.kind, r.body));
      try {
        const replay = Replay.parse(concatBytes(file.subarray(0, 14), ...forged));
        for (let tick = 1; tick <= replay.lastTick; tick++) assert.ok(replay.inputsAt(tick));
        for (const state of replay.checkpoints) assert.equal(state.unpack().length, state.unpackedBytes);
        outcomes.read++;
      } catch (error) {
        assert.equal((error as { code?: string }).code, BAD_FILE.code, String(error));
        outcomes.refused++;
      }
    };
    const cut = fc.oneof(fc.constant(0), fc.nat(20));
    fc.assert(fc.property(fc.nat(records.length - 1), edits, cut, survives), RUNS);
    assert.ok(outcomes.read > 100 && outcomes.refused > 100, JSON.stringify(outcomes));
  });

  it('says what is wrong, and where', () => {
    const parsing =
      (...parts: Uint8Array[]) =>
      (): Replay =>
        Replay.parse(concatBytes(...parts));
    assert.throws(parsing(new TextEncoder().encode('<!doctype html>')), /not a Retick replay/);
    assert.throws(parsing(file.with(4, 9)), /format version 9, and this Retick reads version 1/);
    assert.throws(parsing(file, Uint8Array.of(1)), /goes on after its end/);
    assert.throws(
      parsing(...chunks.toSpliced(1, 2)),
      new RegExp(`record at byte ${chunks[0].length}: the log goes from tick 0 to tick 21`),
    );
  });

  it('cannot ask for more memory or time than its size warrants', () => {
    const withRecord = (kind: number, ...parts: Uint8Array[]): Replay =>
      Replay.parse(concatBytes(chunks[0], encodeRecord(kind, ...parts)));
    const bomb = deflateSync(new Uint8Array(8_000_000));
    const declaring = (bytes: number): Replay =>
      withRecord(ReplayRecord.Checkpoint, uint32Bytes(0, bytes), bomb);
    assert.equal(declaring(8_000_000).checkpoints[0].unpack().length, 8_000_000);
    assert.throws(() => declaring(MAX_STATE_BYTES + 1), /over the limit/);
    assert.throws(() => declaring(MAX_STATE_BYTES), /too short for the state/);
    assert.throws(() => declaring(100).checkpoints[0].unpack(), /does not unpack to 100 bytes/);
    assert.throws(() => withRecord(ReplayRecord.Log, uint32Bytes(0, 2 ** 31)), /must cover 1 to 1024 ticks/);
  });
});
