import { createQuery, createWorld, getStore, trait, type Trait } from 'koota';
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
  type Column,
} from './scenarios.js';

type Valued = Trait<{ value: number }>;

const world = createWorld();

const traits = (count: number): Valued[] => times(count, () => trait({ value: 0 }));
const spawn = (kind: Trait[], count: number): void => void times(count, () => world.spawn(...kind));

/** A query copies its result, so the rows are kept while no entity comes or goes, and the stores used directly. */
const members = (...kind: Trait[]): number[] => Array.from(world.query(...kind), (entity) => entity.id());
const columnOf = (one: Valued): Column => ({ values: getStore(world, one).value, rows: members(one) });

export function packed_5(): Workload {
  const all = traits(5);
  spawn(all, COUNT);
  const columns = all.map(columnOf);
  const [a, b, c, d, e] = columns.map(({ values }) => values);
  const [withA, withB, withC, withD, withE] = columns.map(({ rows }) => rows);
  return iteration(() => {
    double(a, withA);
    double(b, withB);
    double(c, withC);
    double(d, withD);
    double(e, withE);
  }, columns);
}

export function simple_iter(): Workload {
  const all = traits(5);
  for (const kind of SIMPLE_KINDS)
    spawn(
      kind.map((index) => all[index]),
      COUNT,
    );
  const columns = all.map(columnOf);
  const [a, b, c, d, e] = columns.map(({ values }) => values);
  const [first, second, third] = SWAPS.map(([left, right]) => members(all[left], all[right]));
  return iteration(() => {
    swap(a, b, first);
    swap(c, d, second);
    swap(c, e, third);
  }, columns);
}

export function frag_iter(): Workload {
  const [data, ...kinds] = traits(KIND_COUNT + 1);
  for (const kind of kinds) spawn([kind, data], KIND_SIZE);
  const columns = [data, kinds[KIND_COUNT - 1]].map(columnOf);
  const [{ values: dataValues, rows: withData }, { values: zValues, rows: withZ }] = columns;
  return iteration(() => {
    double(dataValues, withData);
    double(zValues, withZ);
  }, columns);
}

export function entity_cycle(): Workload {
  const [a, b] = traits(2);
  const [withA, withB] = [createQuery(a), createQuery(b)];
  spawn([a], COUNT);
  let undone = 0;
  const run = (): void => {
    for (let i = world.query(withA).length; i > 0; i--) world.spawn(b);
    const made = world.query(withB);
    undone += made.length;
    for (let i = 0; i < made.length; i++) made[i].destroy();
  };
  return cycle(run, () => ({ undone, left: world.query(withB).length }));
}

export function add_remove(): Workload {
  const [a, tag] = [trait({ value: 0 }), trait()];
  const [withA, withTag] = [createQuery(a), createQuery(tag)];
  spawn([a], COUNT);
  let undone = 0;
  const run = (): void => {
    const all = world.query(withA);
    for (let i = 0; i < all.length; i++) all[i].add(tag);
    const tagged = world.query(withTag);
    undone += tagged.length;
    for (let i = 0; i < tagged.length; i++) tagged[i].remove(tag);
  };
  return cycle(run, () => ({ undone, left: world.query(withTag).length }));
}
