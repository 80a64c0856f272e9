import { createEntitySystem, World, type QueryBuilder } from 'piecs';
import type { Workload } from '../harness/suite.js';
import {
  COUNT,
  cycle,
  double,
  iteration,
  KIND_COUNT,
  KIND_SIZE,
  SIMPLE_KINDS,
  swap,
  SWAPS,
  times,
} from './scenarios.js';

interface Component {
  id: number;
  values: Int32Array;
  rows: number[];
}

const world = new World();

const component = (capacity: number): Component => ({
  id: world.createComponentId(),
  values: new Int32Array(capacity),
  rows: [],
});

function system(components: Component[], execute: (entities: ArrayLike<number>) => void): void {
  world.registerSystem(createEntitySystem(execute, (query: QueryBuilder) => query.every(...components)));
}

function start(kinds: Component[][], count: number): () => void {
  const prefabs = kinds.map((kind) => world.prefabricate(kind));
  world.initialize();
  kinds.forEach((kind, index) => {
    const entities = times(count, () => world.createEntity(prefabs[index]));
    for (const { rows } of kind) rows.push(...entities);
  });
  return () => world.update();
}

export function packed_5(): Workload {
  const all = times(5, () => component(COUNT));
  const [a, b, c, d, e] = all.map(({ values }) => values);
  system([all[0]], (rows) => double(a, rows));
  system([all[1]], (rows) => double(b, rows));
  system([all[2]], (rows) => double(c, rows));
  system([all[3]], (rows) => double(d, rows));
  system([all[4]], (rows) => double(e, rows));
  return iteration(start([all], COUNT), all);
}

export function simple_iter(): Workload {
  const all = times(5, () => component(4 * COUNT));
  const [a, b, c, d, e] = all.map(({ values }) => values);
  const [first, second, third] = SWAPS.map((pair) => pair.map((index) => all[index]));
  system(first, (rows) => swap(a, b, rows));
  system(second, (rows) => swap(c, d, rows));
  system(third, (rows) => swap(c, e, rows));
  return iteration(
    start(
      SIMPLE_KINDS.map((kind) => kind.map((index) => all[index])),
      COUNT,
    ),
    all,
  );
}

export function frag_iter(): Workload {
  const [data, ...kinds] = times(KIND_COUNT + 1, () => component(KIND_COUNT * KIND_SIZE));
  const z = kinds[KIND_COUNT - 1];
  const [dataValues, zValues] = [data.values, z.values];
  system([data], (rows) => double(dataValues, rows));
  system([z], (rows) => double(zValues, rows));
  return iteration(
    start(
      kinds.map((kind) => [kind, data]),
      KIND_SIZE,
    ),
    [data, z],
  );
}

export function entity_cycle(): Workload {
  const [a, b] = times(2, () => component(2 * COUNT));
  const prefab = world.prefabricate([b]);
  let undone = 0;
  system([a], (rows) => {
    for (let i = 0, count = rows.length; i < count; i++) world.createEntity(prefab);
  });
  system([b], (rows) => {
    undone += rows.length;
    for (let i = rows.length - 1; i >= 0; i--) world.deleteEntity(rows[i]);
  });
  return cycle(start([[a]], COUNT), () => ({ undone, left: prefab.entities.length }));
}

export function add_remove(): Workload {
  const [a, b] = times(2, () => component(COUNT));
  const [untagged, tagged] = [world.prefabricate([a]), world.prefabricate([a, b])];
  let undone = 0;
  // transformEntity is its quickest way to change components.
  const tag = (rows: ArrayLike<number>): void => {
    for (let i = rows.length - 1; i >= 0; i--) world.transformEntity(rows[i], tagged);
  };
  world.registerSystem(createEntitySystem(tag, (query) => query.every(a).not(b)));
  system([b], (rows) => {
    undone += rows.length;
    for (let i = rows.length - 1; i >= 0; i--) world.transformEntity(rows[i], untagged);
  });
  return cycle(start([[a]], COUNT), () => ({ undone, left: tagged.entities.length }));
}
