import { addComponent, addEntity, asBuffer, createWorld, query, removeComponent, removeEntity } from 'bitecs';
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
  values: Int32Array;
  rows: number[];
}

const world = createWorld();

/** Its entities count from 1. */
const component = (capacity: number): Component => ({ values: new Int32Array(capacity + 1), rows: [] });

function spawn(kind: Component[], count: number): void {
  const entities = times(count, () => addEntity(world, ...kind));
  for (const { rows } of kind) rows.push(...entities);
}

/** Looking a query up costs more than a short loop, and its list stays the same while no entity comes or goes. */
const members = (...components: Component[]): ArrayLike<number> => query(world, components, asBuffer);

export function packed_5(): Workload {
  const all = times(5, () => component(COUNT));
  spawn(all, COUNT);
  const [a, b, c, d, e] = all.map(({ values }) => values);
  const [withA, withB, withC, withD, withE] = all.map((one) => members(one));
  return iteration(() => {
    double(a, withA);
    double(b, withB);
    double(c, withC);
    double(d, withD);
    double(e, withE);
  }, all);
}

export function simple_iter(): Workload {
  const all = times(5, () => component(4 * COUNT));
  for (const kind of SIMPLE_KINDS)
    spawn(
      kind.map((index) => all[index]),
      COUNT,
    );
  const [a, b, c, d, e] = all.map(({ values }) => values);
  const [first, second, third] = SWAPS.map(([left, right]) => members(all[left], all[right]));
  return iteration(() => {
    swap(a, b, first);
    swap(c, d, second);
    swap(c, e, third);
  }, all);
}

export function frag_iter(): Workload {
  const [data, ...kinds] = times(KIND_COUNT + 1, () => component(KIND_COUNT * KIND_SIZE));
  for (const kind of kinds) spawn([kind, data], KIND_SIZE);
  const z = kinds[KIND_COUNT - 1];
  const [dataValues, zValues, withData, withZ] = [data.values, z.values, members(data), members(z)];
  return iteration(() => {
    double(dataValues, withData);
    double(zValues, withZ);
  }, [data, z]);
}

export function entity_cycle(): Workload {
  const [a, b] = times(2, () => component(2 * COUNT));
  spawn([a], COUNT);
  let undone = 0;
  const run = (): void => {
    for (let i = query(world, [a]).length; i > 0; i--) addComponent(world, addEntity(world), b);
    const made = query(world, [b]);
    undone += made.length;
    for (let i = made.length - 1; i >= 0; i--) removeEntity(world, made[i]);
  };
  return cycle(run, () => ({ undone, left: query(world, [b]).length }));
}

export function add_remove(): Workload {
  const [a, tag] = [component(COUNT), {}];
  spawn([a], COUNT);
  let undone = 0;
  const run = (): void => {
    const all = query(world, [a]);
    for (let i = 0; i < all.length; i++) addComponent(world, all[i], tag);
    const tagged = query(world, [tag]);
    undone += tagged.length;
    for (let i = tagged.length - 1; i >= 0; i--) removeComponent(world, tagged[i], tag);
  };
  return cycle(run, () => ({ undone, left: query(world, [tag]).length }));
}
