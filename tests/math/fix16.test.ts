// The arithmetic is checked in tests/c/math_fix16_test.c, and the pinned hashes show that the module equals it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Fix16, MathOps } from 'retick/math';

await MathOps.init();
const { ONE, MIN, MAX, fromFloat, fromInt, toFloat } = Fix16;

test('conversions round halves away from zero and saturate', () => {
  assert.deepEqual([1.5, -0, 0.5 / ONE, -0.5 / ONE, -0.4 / ONE].map(fromFloat), [98304, 0, 1, -1, 0]);
  assert.deepEqual([NaN, Infinity, 32768, -32768, -1e300].map(fromFloat), [0, MAX, MAX, MIN, MIN]);
  assert.deepEqual([-3, 2.9, 2 ** 32].map(fromInt), [-3 * ONE, 2 * ONE, MAX]);
  assert.deepEqual([fromFloat(2.5), fromFloat(-2.5), MAX].map(Fix16.toInt), [3, -3, 32768]);
  assert.equal(toFloat(MIN), -32768);
});

test('the constants are the nearest values', () => {
  assert.deepEqual(
    [Fix16.PI, Fix16.PI_2, Fix16.PI_HALF],
    [MathOps.PI, MathOps.PI_2, MathOps.PI_HALF].map(fromFloat),
  );
});

test('nothing traps or leaves the range', () => {
  const edges = [0, 1, -1, ONE, -ONE, MIN, MAX];
  for (const [name, member] of Object.entries(Fix16)) {
    if (typeof member !== 'function' || name === 'toFloat') continue;
    for (const a of edges) {
      for (const b of edges) {
        const result: number = member(a, b, MAX);
        assert.equal(result, result | 0, `${name}(${a}, ${b})`);
      }
    }
  }
  assert.deepEqual(
    [Fix16.mod(MIN, -1), Fix16.mod(ONE, 0), Fix16.atan2(0, 0), Fix16.add(0, MIN)],
    [0, 0, 0, MIN],
  );
  assert.deepEqual(
    [ONE, 0, -ONE].map((a) => Fix16.div(a, 0)),
    [MAX, 0, MIN],
  );
});
