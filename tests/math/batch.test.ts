import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MathOps } from 'retick/math';
import { RandomArguments } from './result-hashes.js';
import { SPECIAL_PAIRS } from './special-values.js';

await MathOps.init();

type Floats = Float32Array | Float64Array;

const FORMS: [(out: Floats, a: Floats, b: Floats) => void, (a: number, b: number) => number][] = [
  [MathOps.sinBatch, MathOps.sin],
  [MathOps.cosBatch, MathOps.cos],
  [MathOps.atan2Batch, MathOps.atan2],
  [MathOps.lengthBatch, MathOps.hypot],
];
const TYPES = [Float32Array, Float64Array];

const random = new RandomArguments();
// Runs of one kind, so that most pairs of neighbours stay in SIMD. The total is odd.
const randomPairs = Array.from({ length: 30_000 }, (_, i) => [random.double(i >> 6), random.double(i >> 6)]);
const pairs = [...randomPairs, ...SPECIAL_PAIRS];
const firsts = pairs.map(([a]) => a);
const seconds = pairs.map(([, b]) => b);

test('batch forms have the bits of the scalar forms, for any mix of array types', () => {
  for (const [batch, scalar] of FORMS) {
    for (const [In, Out] of TYPES.flatMap((In) => TYPES.map((Out) => [In, Out]))) {
      const [a, b, out] = [new In(firsts), new In(seconds), new Out(pairs.length)];
      batch(out, a, b);
      assert.deepEqual([...out], [...out.map((_, i) => scalar(a[i], b[i]))]);
      assert.deepEqual([...a], [...new In(firsts)]);
    }
  }
});

test('a batch may overwrite either input, at any length, and touches nothing beside it', () => {
  for (const [batch, scalar] of FORMS) {
    for (const Type of TYPES) {
      for (const length of [0, 1, 2, 3, 255, 257, 1024, 1025, 2051]) {
        for (const target of [0, 1]) {
          const wholes = [firsts, seconds].map((values) => new Type(values.slice(-length - 2)));
          const [a, b] = wholes.map((whole) => whole.subarray(1, -1));
          const expected = wholes[target].slice();
          a.forEach((x, i) => (expected[i + 1] = scalar(x, b[i])));
          batch([a, b][target], a, b);
          assert.deepEqual([...wholes[target]], [...expected]);
        }
      }
    }
  }
});

test('unsuitable arrays are refused before anything is written', () => {
  const values = Float64Array.of(1, 2, 3, 4);
  assert.throws(() => MathOps.sinBatch(values, new Float64Array(3)), /differ in length: 3 in, 4 out/);
  assert.throws(
    () => MathOps.atan2Batch(values, values, new Float32Array(5)),
    /differ in length: 5 in, 4 out/,
  );
  assert.throws(() => MathOps.cosBatch(values.subarray(1), values.subarray(0, 3)), /partly overlap/);
  for (const wrong of [[1, 2, 3, 4], new Int32Array(4), undefined] as unknown as Floats[]) {
    assert.throws(() => MathOps.sinBatch(values, wrong), /Float32Array or Float64Array/);
    assert.throws(() => MathOps.lengthBatch(wrong, values, values), /Float32Array or Float64Array/);
  }
  assert.deepEqual([...values], [1, 2, 3, 4]);

  MathOps.lengthBatch(values.subarray(0, 1), values.subarray(2, 3), values.subarray(3));
  assert.deepEqual([...values], [5, 2, 3, 4]);
});
