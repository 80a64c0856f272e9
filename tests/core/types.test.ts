import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  AbstractInputProvider,
  EntitiesManager,
  InputCodec,
  type LocalInputProvider,
  Prefab,
  Subsystems,
} from 'retick';
import { ChangeTracker, DeltaReceiver, FieldWriteSystem, Replication, Snapshot } from 'retick/replication';
import { simulateMatch } from 'retick/testing';
import { parseSchema } from '../../schema/index.js';
import { InputTranslator } from '../../ts/network/replication/input-translator.js';
import { decodeMatchHeader, encodeMatchHeader } from '../../ts/network/replay/match-header.js';
import { formatValue } from '../../ts/simulation/checks/determinism-error.js';
import { WorldInspector } from '../../ts/simulation/inspection/world-inspector.js';
import { importGenerated } from '../support/generated.js';
import { system } from './harness.js';
import {
  Body,
  createRunner,
  FieldWrite,
  Match,
  Order,
  Ordered,
  Player,
  Profile,
  schema,
  Steer,
  type Step,
  Steps,
  Team,
} from './types/gen/core.js';

const obey = system((tick, runner) => {
  const [inputs, match] = [runner.get(AbstractInputProvider), runner.get(Match)];
  for (const { meta, data } of inputs.collectTickRPCs(tick, Steer))
    runner.get(Player).step.to.x[meta.playerSlot] += data.direction.x;
  for (const { data } of inputs.collectTickRPCs(tick, Order)) {
    const { from: team, path, pathLength, cells } = data;
    match.winner = team;
    match.orders++;
    runner.get(Body).set(0, { team, path, pathLength, cells });
    runner.get(Ordered).emit(tick, { team, at: path[0].to, path: path.slice(0, pathLength) });
  }
});
const game = {
  systems: [obey],
  signals: [Ordered],
  config: { maxEntities: 8 },
  setup(runner: Awaited<ReturnType<typeof createRunner>>): void {
    for (let made = 0; made < 2; made++) runner.get(EntitiesManager).createEntity(Prefab.create().with(Body));
  },
};
const step = (x: number, team: Team = Team.Red, target = -1): Step => ({
  to: { x, y: -x },
  team,
  target,
  speed: 1,
});
const NO_STEP: Step = { to: { x: 0, y: 0 }, team: Team.Red, target: -1, speed: 0 };

test('cursors, columns and defaults show the same structs', async () => {
  const runner = await createRunner(game);
  const bodies = runner.get(Body);
  const body = bodies.getCursor(1);
  assert.deepEqual(body.pose, { position: { x: 0, y: 2, z: 0 }, rotation: { x: 0, y: 0, z: 0, w: 1 } });
  assert.deepEqual(
    [body.team, body.pathLength, body.path[0], body.aimPresent],
    [Team.Blue, 0, NO_STEP, false],
  );
  assert.deepEqual(runner.get(Match).last, { ...NO_STEP, team: Team.Green, speed: 4 });

  bodies.set(1, {
    pose: { position: { x: 5 } },
    path: [step(1), step(2, Team.Blue, 0)],
    aim: { x: 1, y: 2 },
  });
  body.pose.position = Object.assign(Object.create({ isVector: true }) as object, { x: 5, y: 2, z: 0 });
  body.pose.position.z++;
  body.cells[1].marks[1] = 7;
  body.cells[1].links.set(0, 1);
  assert.deepEqual({ ...body.pose.position }, { x: 5, y: 2, z: 1 });
  assert.deepEqual([body.pathLength, body.aimPresent, bodies.unsafe.pose.position.x[1]], [2, true, 5]);
  assert.deepEqual([...bodies.unsafe.path.to.x.subarray(0, 6)], [0, 0, 0, 1, 2, 0]);
  assert.deepEqual([...bodies.unsafe.cells.marks.subarray(4, 8)], [0, 0, 0, 7]);
  assert.deepEqual([bodies.refs.path.target.get(1, 1), bodies.refs.cells.links.get(1, 2)], [0, 1]);
  assert.throws(() => body.cells[0].links.set(2, 1));

  bodies.set(0, body);
  assert.deepEqual(bodies.getCursor(0).path, [step(1), step(2, Team.Blue, 0), NO_STEP]);
  assert.deepEqual([bodies.getCursor(0).pathLength, [...bodies.getCursor(0).cells[1].links]], [2, [1, -1]]);
  runner.get(Player).step.target.set(1, 0);
  assert.deepEqual([runner.get(Player).step.target.get(1), runner.get(Player).step.speed[1]], [0, 4]);
});

test('a list or a table may be given its own structs in another order', async () => {
  const runner = await createRunner(game);
  const body = runner.get(Body).getCursor(0);
  body.path = [step(1), step(2), step(3)];
  body.path = [body.path[2], { ...body.path[0] }];
  assert.deepEqual([body.path, body.pathLength], [[step(3), step(1), NO_STEP], 2]);

  const steps = runner.get(Steps);
  for (const x of [1, 2]) steps.push({ step: step(x) });
  steps.insert(0, { step: steps.getCursor(1).step });
  assert.deepEqual([...steps.unsafe.step.to.x.subarray(0, 3)], [2, 1, 2]);
});

test('structs and enums go from an input through the state to a signal and a delta', async () => {
  const [runner, replica] = [
    await createRunner(game),
    await createRunner({ systems: [], config: game.config }),
  ];
  const receiver = new DeltaReceiver(replica);
  new ChangeTracker(runner).onDelta.subscribe(({ bytes }) => receiver.apply(bytes));
  const heard: object[] = [];
  runner.get(Ordered).Verified.subscribe(({ data }) => heard.push(data));
  runner.addRPC(Order, {
    from: Team.Green,
    path: [{ ...step(3, Team.Blue, 1), speed: 200 }],
    cells: [{}, { marks: [4, 5], lit: true }],
  });
  runner.addRPC(Steer, { direction: { x: 7 } });
  runner.step();
  const path = [{ ...step(3, Team.Blue, 1), speed: 9 }, NO_STEP];
  assert.deepEqual(heard, [{ team: Team.Green, at: { x: 3, y: -3 }, path, pathLength: 1 }]);
  for (const world of [runner, replica]) {
    const { team, path: stored, pathLength, cells } = world.get(Body).getCursor(0);
    assert.deepEqual([team, stored, pathLength], [Team.Green, [...path, NO_STEP], 1]);
    assert.deepEqual([[...cells[1].marks], cells[1].lit, cells[0].lit], [[4, 5], true, false]);
    assert.equal(world.get(Player).step.to.x[0], 1);
  }
});

test('a wrong value is refused where it is given', async () => {
  const runner = await createRunner(game);
  const [bodies, match] = [runner.get(Body), runner.get(Match)];
  // @ts-expect-error Team has three members.
  assert.throws(() => (match.winner = 3), /Match.winner takes a member of Team, .* 0 to 2, not 3/);
  // @ts-expect-error A member is a number.
  assert.throws(() => runner.addRPC(Order, { from: 'Red' }), /not "Red"/);
  assert.throws(() => Object.assign(match, { order: [0, 9] }), /not 9/);
  // @ts-expect-error A vec3 has no w.
  assert.throws(() => bodies.set(0, { pose: { position: { w: 1 } } }), /Body.pose.position has no "w"/);
  // @ts-expect-error Nor has a vec2 a z.
  assert.throws(() => runner.addRPC(Order, { path: [{ to: { z: 1 } }] }), /Order.path.to has no "z"/);
  // @ts-expect-error A struct is no array.
  assert.throws(() => runner.addRPC(Steer, { direction: [1, 0] }), /takes an object of its members/);
  assert.throws(() => runner.addRPC(Order, { path: [{}, {}, {}] }), /at most 2 objects/);
  assert.throws(() => bodies.set(0, { path: [{}], pathLength: 2 }), /has 1 elements/);
});

test("a client's value outside an enum reaches no system and no state", async () => {
  const codec = await InputCodec.create(schema);
  const order = codec.decode(0, new Uint8Array(codec.bytesOf(0)).fill(200)) as Order['data'];
  assert.deepEqual([order.from, order.path[1].team, order.pathLength], [Team.Blue, Team.Blue, 2]);

  const runner = await createRunner({ ...game, systems: [FieldWriteSystem] });
  const field = runner.get(Replication).fieldId(Body, 'team');
  const teams = [3, 0.5, -1, 1].map((value) => {
    runner.addRPC(FieldWrite, { entity: 0, field, value });
    runner.step();
    return runner.get(Body).getCursor(0).team;
  });
  assert.deepEqual(teams, [Team.Blue, Team.Blue, Team.Blue, Team.Green]);
});

test('`writes` and `dispatch` know a struct by its name', async () => {
  class Pilot {
    static readonly inject = [Body];
    static readonly methods = { steer: { input: Steer }, order: { input: Order } };
    static readonly writes = [[Body, 'path', 'pose.position']];
    readonly name = 'pilot';
    constructor(private readonly bodies: Body) {}
    steer({ direction }: Steer['data']): void {
      if (direction.x > 0) this.bodies.getCursor(0).pose.rotation.x = 1;
    }
    order({ path, pathLength }: Order['data']): void {
      this.bodies.set(0, { path, pathLength, pose: { position: path[0].to } });
    }
  }
  const runner = await createRunner({ ...game, systems: [], subsystems: [Pilot], development: true });
  const send = (method: string, data: object): void => {
    runner.get(Subsystems).dispatch('pilot', method, data);
    runner.step();
  };
  const cell = { marks: [1, 2], links: [-1, 0], lit: true };
  send('order', { from: Team.Red, path: [step(3)], cells: [cell, cell] });
  assert.equal(runner.get(Body).getCursor(0).pose.position.y, -3);
  assert.throws(() => send('steer', { direction: { x: 1 } }), /needs direction.y as float32/);
  assert.throws(() => send('steer', { direction: { x: 1, y: 0 } }), /Body.pose.rotation.x/);
});

test('properties change a member at a time', async () => {
  const seen: object[] = [];
  const listen = system((tick, world) => {
    for (const { data } of world.get(AbstractInputProvider).collectTickRPCs(tick, Profile))
      seen.push(structuredClone(data));
  });
  const runner = await createRunner({ systems: [listen] });
  for (const values of [{ team: Team.Blue, home: { x: 1, y: 2 } }, { home: { y: 3 } }]) {
    (runner.InputProviderInstance as LocalInputProvider).setProperties(Profile, values);
    runner.step();
  }
  assert.deepEqual(seen.at(-1), { slot: 0, team: Team.Blue, home: { x: 1, y: 3 } });
});

test('the inspector and reports name members, and a stored header keeps them', async () => {
  const runner = await createRunner(game);
  const { fields } = runner.get(WorldInspector).inspect({ entity: 0 }).selected?.components[0] ?? {
    fields: [],
  };
  const shown = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  assert.deepEqual(
    [shown['pose.position.y'], shown.team, shown['path.team']],
    ['2', 'Blue', '[Red, Red, Red]'],
  );

  const config = {
    seed: new Uint8Array(16),
    fps: 60,
    maxPlayers: 1,
    maxEntities: 8,
    shards: [8],
    gameVersion: '',
  };
  const stored = decodeMatchHeader(encodeMatchHeader({ schema, config })).schema;
  const place = { kind: 'singleton', record: 'Match', field: 'last.team', index: 0, element: 0 } as const;
  assert.deepEqual(
    [1, 7].map((value) => formatValue(stored, place, value)),
    ['Green', '7'],
  );
});

test('a snapshot keeps the meaning of enums and members, or is refused with the cause', async () => {
  const open = async (members: string, struct: string, field = 'item: Item') => {
    const yaml = `enums: { Kind: [${members}] }\nstructs: { Item: { ${struct} } }\nsingletons: { Bag: { ${field} } }`;
    const { Bag, ...module } = await importGenerated<{
      createRunner: typeof createRunner;
      Bag: typeof Match;
    }>(yaml);
    const runner = await module.createRunner({ systems: [], config: game.config });
    return { runner, bag: runner.get(Bag) as unknown as Record<string, object> };
  };
  const first = await open('Axe, Bow', 'kind: Kind, count: uint8');
  first.bag.item = { kind: 1, count: 5 };
  const saved = Snapshot.capture(first.runner);

  const grown = await open(
    'Axe, Bow, Club',
    'n: { type: uint8, renamedFrom: count }, at: vec2, kind: Kind',
    'tool: { type: Item, renamedFrom: item }',
  );
  assert.deepEqual(saved.restore(grown.runner).defaulted, ['Bag.tool.at.x', 'Bag.tool.at.y']);
  assert.deepEqual(grown.bag.tool, { n: 5, at: { x: 0, y: 0 }, kind: 1 });

  for (const members of ['Bow, Axe', 'Club, Axe, Bow', 'Axe']) {
    const { runner, bag } = await open(members, 'kind: Kind, count: uint8');
    assert.throws(() => saved.restore(runner), /Bag.item.kind: members of its enum have been moved/);
    saved.restore(runner, { dropped: ['Bag.item.kind'] });
    assert.deepEqual(bag.item, { kind: 0, count: 5 });
  }
  const plain = await open('Axe', 'kind: uint16');
  assert.throws(() => saved.restore(plain.runner), /values:\n {2}Bag.item.count: the schema has no place/);
});

test('saved inputs follow their members by name', () => {
  const withMembers = (members: string) =>
    parseSchema(`enums: { E: [${members}] }\ninputs: { I: { e: 'E[2]' } }`);
  const translator = new InputTranslator(withMembers('A, B, C'), withMembers('B, A'));
  assert.deepEqual([...translator.payload(0, Uint8Array.of(0, 1)), translator.losses.size], [1, 0, 0]);
  translator.payload(0, Uint8Array.of(0, 2));
  assert.deepEqual([...translator.losses], ['I.e']);
});

test('random structs keep players, the referee and a replica in step through rollbacks', async () => {
  const report = await simulateMatch({
    game: { ...game, schema },
    players: 3,
    replicas: 1,
    seconds: 4,
    room: { replicasOnly: false },
  });
  assert.ok(report.activity.rollbacks > 0 && report.activity.predictedSignals > 0);
});
