import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { decodeData } from '../../ts/simulation/data/decoding.js';
import { encodeData, TYPED_ARRAYS } from '../../ts/simulation/data/encoding.js';
import { gameDataOf } from '../../ts/simulation/data/game-data.js';

const hashOf = (item: unknown): string => gameDataOf({ item }).hashes[0].hash;
const nested = (depth: number): unknown => (depth === 0 ? 1 : [nested(depth - 1)]);
const SAMPLE = {
  plain: [null, true, false, -0, Infinity, 0.1, '', 'ß\ud800', { b: [], a: {} }],
  odd: JSON.parse('{ "__proto__": { "x": 1 }, "10": 1, "9": 2 }') as unknown,
  typed: TYPED_ARRAYS.map((Kind) => new Kind([9, 1, 2, 3]).subarray(1)),
};

test('every kind of value comes back as it was', () => {
  const data = { ...SAMPLE, deep: nested(32) };
  assert.deepEqual(decodeData(encodeData(data).bytes), data);
});

test("an item's hash is pinned, and depends on its contents alone", () => {
  assert.equal(hashOf({ a: [1, 'x'], b: Uint16Array.of(258) }), 'c27b2fde6e5b6e15');
  assert.equal(hashOf(runInNewContext('({ b: Uint16Array.of(258), a: [1, "x"] })')), 'c27b2fde6e5b6e15');
  assert.equal(hashOf(Buffer.from([1])), hashOf(Uint8Array.of(1)));
  const alike = [0, -0, '0', [0], { 0: 0 }, Uint8Array.of(0), Int8Array.of(0), false, null, [], {}, ''];
  assert.equal(new Set(alike.map(hashOf)).size, alike.length);
});

test('data that has changed since it was hashed is hashed again', () => {
  const data = { tiles: new Uint8Array(9) };
  const before = gameDataOf(data).hashes;
  data.tiles[8] = 1;
  assert.notDeepEqual(gameDataOf(data).hashes, before);
});

test('what cannot be data is refused by its path', () => {
  const loop = { next: [] as unknown[] };
  loop.next.push(loop);
  const cases: [unknown, RegExp][] = [
    [{ a: { b: [1, () => 1] } }, /^data\.a\.b\[1\] is a function/],
    [{ a: { 'max hp': new Map() } }, /^data\.a\["max hp"\] is an instance of Map/],
    [{ a: undefined }, /^data\.a is undefined/],
    [{ a: [1n] }, /^data\.a\[0\] is a bigint/],
    [{ a: new BigInt64Array(1) }, /^data\.a is an instance of BigInt64Array/],
    [{ a: NaN }, /^data\.a is NaN/],
    [{ a: Float32Array.of(0, NaN) }, /^data\.a\[1\] is NaN/],
    [{ loop }, /^data\.loop\.next\[0\] contains itself/],
    [{ a: nested(33) }, /nested over 32 deep/],
    [{ a: new Array(1e6).fill(null) }, /^data\.a\[999999\] is past the limit of 1000000 values/],
    [{ a: new Uint8Array(2 ** 28) }, /^data\.a takes the data past its limit of 268435456 bytes/],
    [{ 'a b': 1 }, /^data\["a b"\] needs a name/],
    [Object.fromEntries(Array.from({ length: 65 }, (_, i) => [`a${i}`, 0])), /65 items/],
    [[1], /^data must be an object of named items/],
  ];
  for (const [data, message] of cases) assert.throws(() => encodeData(data), { code: 'BadData', message });
});

test('damaged bytes are refused, or are the one encoding of something else', () => {
  const { bytes } = encodeData(SAMPLE);
  for (let at = 0; at < bytes.length; at++) {
    assert.throws(() => decodeData(bytes.subarray(0, at)), { code: 'BadData' });
    for (const flip of [1, 0x80, 0xff]) {
      const damaged = bytes.with(at, bytes[at] ^ flip);
      let decoded;
      try {
        decoded = decodeData(damaged);
      } catch (error) {
        assert.equal((error as { code: string }).code, 'BadData');
        continue;
      }
      assert.deepEqual(encodeData(decoded).bytes, damaged);
    }
  }
});
