import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ColumnOps, EntitiesManager, Prefab, PRNG, type Operand } from 'retick';
import { Fix16, MathOps } from 'retick/math';
import type { NumberArray } from '../../bindings/columns.js';
import { Chosen, Clock, createRunner, Numbers, Picked, Vectors } from './gen/core.js';

const ROWS = 700;
const runner = await createRunner({ systems: [], config: { maxEntities: ROWS } });
const [ops, entities, random, picked] = [
  runner.get(ColumnOps),
  runner.get(EntitiesManager),
  runner.get(PRNG),
  runner.get(Picked),
];
const columns: Readonly<Record<string, NumberArray>> = runner.get(Numbers).unsafe;
entities.spawn(Prefab.create().with(Numbers).with(Vectors), ROWS);

type Scalar = (a: number, b: number, c: number) => number;
type Method = (filter: Picked, out: NumberArray, ...operands: Operand[]) => void;

const SCALAR_FORMS: Record<string, Scalar> = {
  copy: (a) => a,
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  multiplyAdd: (a, b, c) => a * b + c,
  clamp: MathOps.clamp,
  sin: MathOps.sin,
  cos: MathOps.cos,
  atan2: MathOps.atan2,
  length: (x, y) => MathOps.hypot(x, y),
};

const FIX16_FORMS: Record<string, Scalar> = {
  copy: (a) => a,
  add: (a, b) => Fix16.add(a, b),
  subtract: (a, b) => Fix16.sub(a, b),
  multiply: (a, b) => Fix16.mul(a, b),
  divide: (a, b) => Fix16.div(a, b),
  multiplyAdd: (a, b, c) => Fix16.add(Fix16.mul(a, b), c),
  clamp: MathOps.clamp,
  sin: (a) => Fix16.sin(a),
  cos: (a) => Fix16.cos(a),
  atan2: (y, x) => Fix16.atan2(y, x),
};

const TYPES = ['int8', 'int16', 'int32', 'uint8', 'uint16', 'uint32', 'float32', 'float64', 'bool'];
const SPECIAL = [0, -0, 1, -1, 2, 0.5, 0.1, 1 / 60, NaN, Infinity, -Infinity, 1e-42, 3e38, 1e300];
const LARGE = [2 ** 21, 2 ** 22 + 1, 2 ** 31 - 1, -(2 ** 31), 2 ** 32 - 1, 2 ** 53 + 2, 2 ** 70 + 2 ** 20];
const PATTERNS: ((row: number) => boolean)[] = [
  () => true,
  (row) => row > 2 && row !== 333,
  (row) => row % 2 === 1,
  (row) => row % 11 < 6,
  () => false,
];

const pick = <T>(choices: readonly T[]): T => choices[random.getRandomInt(0, choices.length)];

function anyNumber(): number {
  const kind = random.getRandomInt(0, 6);
  if (kind < 2) return pick(kind === 0 ? SPECIAL : LARGE);
  return (random.getFloat() - 0.5) * pick([1, 20, 1e5, 2 ** 32]);
}

function choose(pattern: (row: number) => boolean): void {
  for (let row = 0; row < ROWS; row++) {
    if (pattern(row)) entities.addComponent(row, Chosen);
    else entities.removeComponent(row, Chosen);
  }
}

function randomColumn(type: string): NumberArray {
  const column = columns[type + pick(['A', 'B', 'C', 'D'])];
  for (let row = 0; row < ROWS; row++) column[row] = anyNumber();
  return column;
}

/** `Array.from` keeps -0 apart from 0, and makes all NaNs equal, as the state's hash does. */
function assertSameAsLoop(name: string, scalar: Scalar, out: NumberArray, operands: Operand[]): void {
  const expected = out.slice();
  for (const row of picked) {
    const [a, b, c] = operands.map((operand) => (typeof operand === 'number' ? operand : operand[row]));
    expected[row] = scalar(a, b, c);
  }
  (Reflect.get(ops, name) as Method).call(ops, picked, out, ...operands);
  const kinds = [out, ...operands].map((operand) =>
    typeof operand === 'number' ? operand : operand.constructor.name,
  );
  assert.deepEqual(Array.from(out), Array.from(expected), `${name}(${kinds.join(', ')})`);
}

for (const [name, scalar] of Object.entries(SCALAR_FORMS)) {
  test(`${name} gives the bits of its scalar form, and leaves other rows alone`, () => {
    for (const pattern of PATTERNS) {
      choose(pattern);
      for (let round = 0; round < 90; round++) {
        const type = round < 30 ? 'float32' : round < 50 ? pick(['int32', 'uint32']) : pick(TYPES);
        const operand = (): Operand =>
          random.getFloat() < 0.35 ? anyNumber() : randomColumn(round % 3 === 0 ? pick(TYPES) : type);
        assertSameAsLoop(name, scalar, randomColumn(type), Array.from({ length: scalar.length }, operand));
      }
    }
  });
}

test('fix16 columns get the arithmetic of Fix16', () => {
  choose(PATTERNS[3]);
  const operand = (): Operand => (random.getFloat() < 0.3 ? anyNumber() | 0 : randomColumn('fix16'));
  for (const [name, scalar] of Object.entries(FIX16_FORMS)) {
    for (let round = 0; round < 8; round++)
      assertSameAsLoop(name, scalar, randomColumn('fix16'), Array.from({ length: scalar.length }, operand));
  }
});

test('swap exchanges the members of two columns of any one type', () => {
  for (const pattern of PATTERNS) {
    choose(pattern);
    for (const type of [...TYPES, 'fix16']) {
      const [a, b] = [randomColumn(type), randomColumn(type)];
      const expected = [Array.from(a), Array.from(b)];
      for (const row of picked) [expected[0][row], expected[1][row]] = [b[row], a[row]];
      ops.swap(picked, a, b);
      assert.deepEqual([Array.from(a), Array.from(b)], expected);
    }
  }
});

test('an array field is worked on element by element', () => {
  const { position, velocity } = runner.get(Vectors).unsafe;
  choose(PATTERNS[3]);
  velocity.forEach((_, index) => (velocity[index] = index));
  ops.multiplyAdd(picked, position, velocity, 0.1, position);
  ops.clamp(picked, position, position, 0, 100);
  const expected = velocity.map((value, index) =>
    picked.has(Math.floor(index / 3)) ? Math.min(value * 0.1, 100) : 0,
  );
  assert.deepEqual(position, expected);
});

test('what is not a fitting column or filter is refused, and nothing is written', async () => {
  const other = await createRunner({ systems: [], config: { maxEntities: ROWS } });
  const { float32A, float64A, fix16A, int32A } = columns;
  const { position, flat } = runner.get(Vectors).unsafe;
  choose(PATTERNS[0]);
  const before = new Uint8Array(runner.Simulation.mem.buffer, 0).slice(float32A.byteOffset, flat.byteOffset);
  const refusals: [() => void, RegExp][] = [
    [() => ops.copy(picked, new Float32Array(ROWS), 1), /whole columns/],
    [() => ops.copy(picked, float32A.subarray(0, 10), 1), /whole columns/],
    [() => ops.copy(picked, float32A, other.get(Numbers).unsafe.float32A), /whole columns/],
    [() => ops.add(picked, float32A, float32A, undefined as never), /whole columns/],
    [() => ops.copy(picked, runner.get(Clock).turns as never, 1), /whole columns/],
    [() => ops.copy(other.get(Picked), float32A, 1), /this runner's filters/],
    [() => ops.copy(float32A as never, float32A, 1), /this runner's filters/],
    [() => ops.copy(picked, position, flat), /Vectors.flat has 2 values .* Vectors.position has 3/],
    [() => ops.swap(picked, float32A, float64A), /Numbers.float32A: swap takes two columns of one type/],
    [() => ops.add(picked, fix16A, fix16A, int32A), /fix16 mixes with no other type/],
    [() => ops.length(picked, fix16A, fix16A, fix16A), /length takes no fix16/],
  ];
  for (const [call, message] of refusals) assert.throws(call, { name: 'RetickError', message });
  const after = new Uint8Array(runner.Simulation.mem.buffer).subarray(float32A.byteOffset, flat.byteOffset);
  assert.equal(Buffer.compare(before, after), 0);
});
