// The scenarios of noctjs/ecs-benchmark, and how their results are checked. Every value is a 32-bit integer.
import type { Workload } from '../harness/suite.js';

export const COUNT = 1000;
export const KIND_COUNT = 26;
export const KIND_SIZE = 100;

/** The components of simple_iter's four kinds, from A to E. */
export const SIMPLE_KINDS = [
  [0, 1],
  [0, 1, 2],
  [0, 1, 2, 3],
  [0, 1, 2, 4],
];
export const SWAPS = [
  [0, 1],
  [2, 3],
  [2, 4],
];

export interface Values {
  [row: number]: number;
}

/** A component's values, and the rows of the entities that have it, in the order they were created. */
export interface Column {
  values: Values;
  rows: ArrayLike<number>;
}

const seed = (column: number, place: number): number => 1 + column * 10_000 + place;

/** Doubling soon leaves only zeros, so the check starts from fresh values. Every library must give one digest. */
export function iteration(run: () => void, columns: readonly Column[]): Workload {
  const plant = (): void =>
    columns.forEach(({ values, rows }, column) =>
      Array.from(rows).forEach((row, place) => (values[row] = seed(column, place))),
    );
  const digest = (): number =>
    columns
      .flatMap(({ values, rows }) => Array.from(rows, (row) => values[row]))
      .reduce((sum, value) => (Math.imul(sum, 31) + value) | 0, 0);
  plant();
  return {
    run,
    check() {
      plant();
      const before = digest();
      run();
      if (digest() === before) throw new Error('A run changed nothing');
      return digest();
    },
  };
}

/** For scenarios that undo what they do: each run must have found `COUNT` entities to undo, and left none. */
export function cycle(run: () => void, totals: () => { undone: number; left: number }): Workload {
  return {
    run,
    check(runs) {
      const { undone, left } = totals();
      if (undone !== runs * COUNT || left !== 0)
        throw new Error(`${runs} runs undid ${undone} and left ${left}`);
    },
  };
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** Every library that leaves iteration to its user gets these loops. */
export function double(values: Values, rows: ArrayLike<number>): void {
  for (let i = 0, count = rows.length; i < count; i++) values[rows[i]] <<= 1;
}

export function swap(a: Values, b: Values, rows: ArrayLike<number>): void {
  for (let i = 0, count = rows.length; i < count; i++) {
    const row = rows[i];
    const kept = a[row];
    a[row] = b[row];
    b[row] = kept;
  }
}
