import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MathOps } from 'retick/math';
import { RandomArguments } from './result-hashes.js';
import { SPECIAL_PAIRS, SPECIAL_VALUES } from './special-values.js';

await MathOps.init();
// Taken off the object, so these tests also show that no function needs `this`.
const { sin, cos, tan, asin, atan2, exp, log, log2, pow, hypot, PI, PI_2, PI_HALF } = MathOps;
const { clamp, clamp01, lerp, repeat, normalizeAngle, lerpAngle, smoothRotate } = MathOps;

/** NaN, infinities and signed zeros must be Math's. Other results may differ by the errors of both sides. */
function assertLikeMath(actual: number, expected: number, call: string): void {
  if (expected === 0 || !Number.isFinite(expected)) assert.equal(actual, expected, call);
  else
    assert.ok(
      Math.abs(actual - expected) <= Math.abs(expected) * 1e-15,
      `${call}: ${actual}, not ${expected}`,
    );
}

function assertNear(actual: number, expected: number): void {
  assert.ok(Math.abs(actual - expected) < 1e-12, `${actual}, not ${expected}`);
}

function forRandomPairs(visit: (a: number, b: number) => void): void {
  const random = new RandomArguments();
  for (let sample = 0; sample < 30_000; sample++) visit(random.double(sample), random.double(sample));
}

test('special cases are those of Math', () => {
  for (const name of ['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'exp', 'log', 'log2', 'sqrt'] as const) {
    for (const x of SPECIAL_VALUES) assertLikeMath(MathOps[name](x), Math[name](x), `${name}(${x})`);
  }
  for (const [a, b] of SPECIAL_PAIRS) {
    for (const name of ['atan2', 'pow', 'hypot'] as const) {
      assertLikeMath(MathOps[name](a, b), Math[name](a, b), `${name}(${a}, ${b})`);
    }
    for (const c of SPECIAL_VALUES)
      assertLikeMath(hypot(a, b, c), Math.hypot(a, b, c), `hypot(${a}, ${b}, ${c})`);
  }
});

test('results that a double can hold are exact', () => {
  for (let exponent = -1074, power = Number.MIN_VALUE; exponent < 1024; exponent++, power *= 2) {
    assert.equal(pow(2, exponent), power);
    assert.equal(log2(power), exponent);
  }
  for (let base = -30n; base <= 30n; base++) {
    for (let exponent = 1n; exponent <= 10n; exponent++) {
      assert.equal(pow(Number(base), Number(exponent)), Number(base ** exponent));
    }
  }
  assert.deepEqual([pow(10, 22), pow(81, 0.25), hypot(3, 4), hypot(2, 3, 6)], [1e22, 3, 5, 7]);
  assert.deepEqual([exp(0), log(1), cos(0), sin(PI_HALF), cos(PI)], [1, 0, 1, 1, -1]);
  assert.deepEqual([asin(1), atan2(0, -1), atan2(1, 0), atan2(1, 1)], [PI_HALF, PI, PI_HALF, PI / 4]);
});

test('mirrored arguments give mirrored bits', () => {
  forRandomPairs((a, b) => {
    assert.deepEqual(
      [sin(-a), cos(-a), tan(-a), asin(-a), atan2(-a, b), hypot(-b, a)],
      [-sin(a), cos(a), -tan(a), -asin(a), -atan2(a, b), hypot(a, b)],
    );
  });
});

test('sine and cosine never pass 1 at their peaks', () => {
  for (let step = -2000; step <= 2000; step++) {
    const offset = step * 1e-11;
    assert.ok(cos(offset) <= 1 && sin(PI_HALF + offset) <= 1 && cos(PI + offset) >= -1);
  }
});

test('the constants are the nearest doubles', () => {
  assert.deepEqual([PI, PI_2, PI_HALF], [Math.PI, 2 * Math.PI, Math.PI / 2]);
  assert.deepEqual([180 * MathOps.Deg2Rad, PI * MathOps.Rad2Deg], [PI, 180]);
});

test('clamp and lerp', () => {
  assert.deepEqual(
    [-5, 0.25, 5, NaN, Infinity].map((x) => clamp(x, -1, 1)),
    [-1, 0.25, 1, NaN, 1],
  );
  assert.deepEqual([-5, 0.25, 5, NaN].map(clamp01), [0, 0.25, 1, NaN]);
  assert.deepEqual(
    [0, 0.25, 1, 2].map((t) => lerp(10, 20, t)),
    [10, 12.5, 20, 30],
  );
});

test('repeat is the exact remainder, in [0, length)', () => {
  assert.deepEqual(
    [7, -1, 6, -6, -0, -1e-20].map((x) => repeat(x, 3)),
    [1, 2, 0, 0, 0, 0],
  );
  assert.deepEqual(
    [0, -3, Infinity, NaN].map((length) => repeat(1, length)),
    [NaN, NaN, NaN, NaN],
  );
  assert.equal(repeat(Infinity, 3), NaN);
  assert.equal(repeat(Number.MAX_VALUE, Number.MIN_VALUE), 0);
  forRandomPairs((a, b) => {
    const length = Math.abs(b);
    assert.equal(repeat(Math.abs(a), length), Math.abs(a) % length);
    assert.ok(!(repeat(a, length) < 0 || repeat(a, length) >= length));
  });
});

test('normalizeAngle lands in (-π, π] and leaves such angles alone', () => {
  assert.deepEqual([PI, -PI, PI_2, 1e-30, -3, Infinity].map(normalizeAngle), [PI, PI, 0, 1e-30, -3, NaN]);
  assertNear(normalizeAngle(1 + 5 * PI_2), 1);
  assertNear(normalizeAngle(-1.5 * PI), PI_HALF);
  forRandomPairs((a) => {
    if (Number.isFinite(a)) assert.ok(normalizeAngle(a) > -PI && normalizeAngle(a) <= PI);
  });
});

test('lerpAngle and smoothRotate take the short way round', () => {
  assertNear(lerpAngle(3, -3, 0.5), PI);
  assertNear(lerpAngle(0.1, PI_2 - 0.3, 0.25), 0);
  assert.equal(smoothRotate(3, -3, 0.125), 3.125);
  assert.equal(smoothRotate(-3, 3, 0.125), -3.125);
  assert.equal(smoothRotate(3, -3, 0.5), -3);
  assert.equal(smoothRotate(1, 2, 0), 1);
  assert.equal(smoothRotate(NaN, 2, 1), NaN);
});
