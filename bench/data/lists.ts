import type { ECSRunner } from 'retick';
import type { Workload } from '../harness/suite.js';
import { rollback, type Size } from '../rollback/match.js';
import { MoveByIndex } from '../rollback/typescript.js';
import * as arrays from './arrays/gen/core.js';
import * as lists from './lists/gen/core.js';

const COUNT = 10_000;
const MAX_LENGTH = 8;
const EDITS_PER_TICK = COUNT / 100;

/** Scattered, and each entity once in 100 ticks. */
const entityOf = (tick: number, i: number): number => ((tick * EDITS_PER_TICK + i) * 7919) % COUNT;
const firstValues = (entity: number): number[] =>
  Array.from({ length: entity % (MAX_LENGTH + 1) }, (_, i) => i);

/** Every edit changes a length, so the lengths stay spread from 0 to 8. */
function edit(queue: number[], tick: number): void {
  if (queue.length < MAX_LENGTH) queue.push(tick);
  else queue.length = 0;
}

class EditLists {
  static readonly inject = [lists.Queue];

  constructor(private readonly queues: lists.Queue) {}

  update(tick: number): void {
    for (let i = 0; i < EDITS_PER_TICK; i++) {
      const { values } = this.queues.getCursor(entityOf(tick, i));
      if (values.size < MAX_LENGTH) values.push(tick);
      else values.clear();
    }
  }
}

class EditArrays {
  static readonly inject = [arrays.Queue];

  constructor(private readonly queues: arrays.Queue) {}

  update(tick: number): void {
    const { values, count } = this.queues.unsafe;
    for (let i = 0; i < EDITS_PER_TICK; i++) {
      const entity = entityOf(tick, i);
      if (count[entity] < MAX_LENGTH) values[entity * MAX_LENGTH + count[entity]++] = tick;
      else count[entity] = 0;
    }
  }
}

function check({ Simulation: simulation }: ECSRunner, valuesOf: (entity: number) => Iterable<number>): void {
  const expected = Array.from({ length: COUNT }, (_, entity) => firstValues(entity));
  for (let tick = 1; tick <= simulation.tick; tick++) {
    for (let i = 0; i < EDITS_PER_TICK; i++) edit(expected[entityOf(tick, i)], tick);
  }
  if (expected.some((values, entity) => values.join() !== [...valuesOf(entity)].join()))
    throw new Error('A list is wrong');
}

const size: Size = { count: COUNT };

export const withLists = (): Promise<Workload> =>
  rollback(MoveByIndex, size, {
    createRunner: lists.createRunner,
    System: EditLists,
    setup(runner) {
      for (let entity = 0; entity < COUNT; entity++)
        runner.get(lists.Queue).set(entity, { values: firstValues(entity) });
    },
    check: (runner) => check(runner, (entity) => runner.get(lists.Queue).getCursor(entity).values),
  });

export const withArrays = (): Promise<Workload> =>
  rollback(MoveByIndex, size, {
    createRunner: arrays.createRunner,
    System: EditArrays,
    setup(runner) {
      for (let entity = 0; entity < COUNT; entity++) {
        const values = firstValues(entity);
        runner.get(arrays.Queue).set(entity, { values, count: values.length });
      }
    },
    check: (runner) =>
      check(runner, (entity) => {
        const { values, count } = runner.get(arrays.Queue).getCursor(entity);
        return values.subarray(0, count);
      }),
  });
