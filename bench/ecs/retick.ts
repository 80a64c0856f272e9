// Each run is a whole tick of the real runner, so unlike the others it also saves history.
import {
  ColumnOps,
  ECSRunner,
  EntitiesManager,
  Prefab,
  type Class,
  type Component,
  type Filter,
  type Schema,
} from 'retick';
import { playEarlierMatch } from '../earlier-match/play.js';
import type { Workload } from '../harness/suite.js';
import * as few from './few/gen/core.js';
import * as many from './many/gen/core.js';
import {
  COUNT,
  cycle,
  double,
  iteration,
  KIND_SIZE,
  SIMPLE_KINDS,
  swap,
  SWAPS,
  type Column,
} from './scenarios.js';

type Valued = Class<Component<{ value: number }, { value: Int32Array }>>;

/** `bulk` is column and bulk operations; otherwise it is one entity at a time. */
interface Api {
  bulk: boolean;
}

const { A, B, Tag } = few;
const FIVE: Valued[] = [A, B, few.C, few.D, few.E];

const prefabOf = (kind: readonly Valued[]): Prefab =>
  kind.reduce((prefab, Kind) => prefab.with(Kind), Prefab.create());

class Game {
  readonly entities: EntitiesManager;
  readonly ops: ColumnOps;

  private constructor(
    readonly runner: ECSRunner,
    private readonly system: { update(): void },
  ) {
    this.entities = runner.get(EntitiesManager);
    this.ops = runner.get(ColumnOps);
  }

  static async create(schema: Schema, kinds: Valued[][], count: number, writes: Valued[]): Promise<Game> {
    class Scenario {
      static readonly writes = writes;
      update = (): void => {};
    }
    const setup = (runner: ECSRunner): void =>
      kinds.forEach((kind) => runner.get(EntitiesManager).spawn(prefabOf(kind), count));
    await playEarlierMatch();
    const runner = await ECSRunner.create({ schema, systems: [Scenario], setup });
    return new Game(runner, runner.get(Scenario));
  }

  /** Gives a function that runs one tick, with `update` as the only system. */
  ticking(update: () => void): () => void {
    this.system.update = update;
    return () => this.runner.step();
  }

  values(Kind: Valued): Int32Array {
    return this.runner.get(Kind).unsafe.value;
  }

  filter(...kind: Valued[]): Filter {
    return this.entities.query(kind);
  }

  columns(kinds: Valued[]): Column[] {
    return kinds.map((Kind) => ({ values: this.values(Kind), rows: this.filter(Kind).entities }));
  }

  doubler({ bulk }: Api): (values: Int32Array, filter: Filter) => void {
    if (bulk) return (values, filter) => this.ops.multiply(filter, values, values, 2);
    return (values, filter) => double(values, filter.entities);
  }
}

export async function packed_5(api: Api): Promise<Workload> {
  const game = await Game.create(few.schema, [FIVE], COUNT, FIVE);
  const [a, b, c, d, e] = FIVE.map((Kind) => game.values(Kind));
  const [withA, withB, withC, withD, withE] = FIVE.map((Kind) => game.filter(Kind));
  const twice = game.doubler(api);
  const run = game.ticking(() => {
    twice(a, withA);
    twice(b, withB);
    twice(c, withC);
    twice(d, withD);
    twice(e, withE);
  });
  return iteration(run, game.columns(FIVE));
}

export async function simple_iter({ bulk }: Api): Promise<Workload> {
  const kinds = SIMPLE_KINDS.map((kind) => kind.map((index) => FIVE[index]));
  const game = await Game.create(few.schema, kinds, COUNT, FIVE);
  const [a, b, c, d, e] = FIVE.map((Kind) => game.values(Kind));
  const [first, second, third] = SWAPS.map(([left, right]) => game.filter(FIVE[left], FIVE[right]));
  const exchange = bulk
    ? (left: Int32Array, right: Int32Array, filter: Filter) => game.ops.swap(filter, left, right)
    : (left: Int32Array, right: Int32Array, filter: Filter) => swap(left, right, filter.entities);
  const run = game.ticking(() => {
    exchange(a, b, first);
    exchange(c, d, second);
    exchange(c, e, third);
  });
  return iteration(run, game.columns(FIVE));
}

export async function frag_iter(api: Api): Promise<Workload> {
  const { Data, Z } = many;
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter) => many[letter as 'A']);
  const game = await Game.create(
    many.schema,
    letters.map((Kind) => [Kind, Data]),
    KIND_SIZE,
    [Data, Z],
  );
  const [data, z, withData, withZ] = [game.values(Data), game.values(Z), game.filter(Data), game.filter(Z)];
  const twice = game.doubler(api);
  const run = game.ticking(() => {
    twice(data, withData);
    twice(z, withZ);
  });
  return iteration(run, game.columns([Data, Z]));
}

export async function entity_cycle({ bulk }: Api): Promise<Workload> {
  const game = await Game.create(few.schema, [[A]], COUNT, []);
  const { entities } = game;
  const [withA, withB, prefab] = [game.filter(A), game.filter(B), prefabOf([B])];
  const b = game.runner.get(B);
  let undone = 0;
  const run = game.ticking(() => {
    if (bulk) entities.spawn(prefab, withA.length);
    else for (let i = withA.length; i > 0; i--) entities.addComponent(entities.createEntity(), b);
    undone += withB.length;
    if (bulk) entities.removeAll(withB);
    else for (let i = 0, made = withB.entities; i < made.length; i++) entities.removeEntity(made[i]);
  });
  return cycle(run, () => ({ undone, left: entities.count - COUNT }));
}

export async function add_remove({ bulk }: Api): Promise<Workload> {
  const game = await Game.create(few.schema, [[A]], COUNT, []);
  const { entities } = game;
  const [withA, tagged, tag] = [game.filter(A), entities.query([Tag]), game.runner.get(Tag)];
  let undone = 0;
  const run = game.ticking(() => {
    if (bulk) entities.addComponentToAll(withA, tag);
    else for (let i = 0, all = withA.entities; i < all.length; i++) entities.addComponent(all[i], tag);
    undone += tagged.length;
    if (bulk) entities.removeComponentFromAll(tagged, tag);
    else for (let i = 0, all = tagged.entities; i < all.length; i++) entities.removeComponent(all[i], tag);
  });
  return cycle(run, () => ({ undone, left: tagged.length }));
}
