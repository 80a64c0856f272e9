import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EntitiesManager, Prefab } from 'retick';
import { Physics as Physics2d, Shape as Shape2d } from 'retick/physics2d';
import { Physics as Physics3d, Shape as Shape3d } from 'retick/physics3d';
import { parseSchema } from '../../schema/index.js';
import { assertMistake } from '../schema/support.js';
import { importGenerated } from '../support/generated.js';

const SHIPS = `
components:
  Ship: { x: float32, heading: float32, frame: uint8, jumps: uint8 }
filters:
  Ships: { include: [Ship] }
inputs:
  Shoot: { $seen: true }
rewinds:
  Past: { filter: Ships, fields: [Ship.x, Ship.frame], angles: Ship.heading, teleports: Ship.jumps }
`;
const gen = await importGenerated(SHIPS);

/** A ship whose `x` is the tick. */
async function fleet(ticks: number, yaml?: string) {
  const { createRunner, Past, Ship } = yaml ? await importGenerated(yaml) : gen;
  class Sail {
    static inject = [Ship];
    constructor(readonly ship: typeof Ship.prototype) {}
    update(tick: number) {
      if (this.ship.has(0)) this.ship.set(0, { x: tick, frame: tick });
    }
  }
  const runner = await createRunner({ systems: [Sail] });
  const entities = runner.get(EntitiesManager);
  const spawn = (values = {}) => entities.createEntity(Prefab.create().with(Ship, values));
  spawn();
  runner.step(ticks);
  const [past, ship] = [runner.get(Past), runner.get(Ship).unsafe];
  const at = (moment: number, field = 'x', entity = 0) => past.at(moment, () => ship[field][entity]);
  return { runner, entities, spawn, past, ship, at, Ship };
}

test('it shows what a view draws between two ticks, and then the present again', async () => {
  const { runner, at, ship } = await fleet(41);
  const hash = runner.Simulation.exportState();
  assert.deepEqual([at(30), at(30.25), at(30.25, 'frame')], [30, 30.25, 31]);
  assert.equal(ship.x[0], 41);
  assert.deepEqual(runner.Simulation.exportState(), hash);
});

test('no claim goes back over 250 ms, or into the future', async () => {
  const { at } = await fleet(41);
  assert.deepEqual(
    [25, 24.9, 1e-9, 40, 1e300, Infinity].map((moment) => at(moment)),
    [25, 25, 25, 40, 40, 40],
  );
  assert.deepEqual(
    [0, -5, NaN].map((moment) => at(moment)),
    [41, 41, 41],
  );
  const brief = await fleet(41, SHIPS.replace('teleports:', 'maxMs: 75, teleports:'));
  assert.equal(brief.at(1), 35.5);
});

test('an angle turns the short way, and a teleport has no way between', async () => {
  const { runner, at, ship } = await fleet(9);
  ship.heading[0] = 3;
  runner.step();
  ship.heading[0] = -3;
  runner.step();
  ship.jumps[0]++;
  runner.step();
  assert.equal(at(9.5, 'heading'), Math.fround(Math.PI));
  assert.deepEqual([at(9.5), at(10.5)], [9.5, 11]);
});

test("a newcomer in a dead entity's row does not get its past", async () => {
  const { runner, entities, spawn, past, at } = await fleet(5);
  const old = spawn({ x: 7 });
  runner.step(5);
  entities.removeEntity(old);
  runner.step(1);
  assert.equal(spawn({ x: 9 }), old);
  runner.step(2);
  assert.equal(at(8, 'x', old), 9);
  assert.deepEqual(
    [8, 11].map((moment) => past.at(moment, () => past.wasThere(old))),
    [false, true],
  );
});

test('the limit counts from now, even if the filter has been empty', async () => {
  for (const ticksAway of [8, 30]) {
    const { runner, ship, past, at, Ship } = await fleet(20);
    runner.get(EntitiesManager).removeComponent(0, Ship);
    runner.step(ticksAway);
    runner.get(Ship).set(0, { x: 99 });
    const { tick } = runner.Simulation;
    assert.deepEqual([at(tick - 1), past.at(tick - 1, () => past.wasThere(0)), ship.x[0]], [99, false, 99]);
  }
});

test('a value that is not finite has no way between', async () => {
  const { runner, at, ship } = await fleet(9);
  ship.heading[0] = Infinity;
  runner.step(2);
  ship.heading[0] = 1;
  runner.step(2);
  assert.deepEqual([at(9, 'heading'), at(9.5, 'heading'), at(10.5, 'heading')], [Infinity, Infinity, 1]);
});

test('a quaternion that changes its sign does not turn round', async () => {
  const { createRunner, Past, Transform3d } = await importGenerated(`
simulationType: physics3d
filters:
  Placed: { include: [Transform3d] }
rewinds:
  Past: { filter: Placed, fields: [Transform3d] }
`);
  const runner = await createRunner({ systems: [] });
  const entity = runner.get(EntitiesManager).createEntity(Prefab.create().with(Transform3d));
  const pose = runner.get(Transform3d).getCursor(entity);
  runner.step();
  for (const yaw of [3.1, -3.1, 0]) {
    Object.assign(pose, { rotationY: Math.sin(yaw / 2), rotationW: Math.cos(yaw / 2) });
    runner.step();
  }
  const yaw = runner.get(Past).at(1.5, () => 2 * Math.atan2(pose.rotationY, pose.rotationW));
  assert.equal(Math.abs(yaw), Math.PI);
});

test('a change that would be lost is refused, and an error leaves the present as it was', async () => {
  const { past, ship, entities } = await fleet(20);
  assert.throws(() => past.at(10, () => (ship.x[0] += 1)), /Ship\.x of entity 0 was changed inside Past\.at/);
  assert.throws(() => past.at(10, () => past.at(9, () => 0)), /inside itself/);
  assert.throws(() => past.at(undefined, () => 0), /\$seen: true/);
  assert.equal(ship.x[0], 20);
  assert.throws(() => past.at(10, () => entities.removeEntity(0)), { code: 'InsideRewind' });
});

test('an input carries the moment that the last frame drew', async () => {
  const seen: number[] = [];
  class Listen {
    static inject = [];
    update(tick: number) {
      for (const { data } of runner.InputProviderInstance.collectTickRPCs(tick, gen.Shoot))
        seen.push(data.seenAt);
    }
  }
  const runner = await gen.createRunner({ systems: [Listen], config: { fps: 50 } });
  runner.start();
  runner.update(65);
  runner.addRPC(gen.Shoot);
  runner.update(20);
  assert.deepEqual(seen, [2.25]);
});

for (const [dimensions, Physics, shape] of [
  [2, Physics2d, Shape2d.box(0.5, 0.5)],
  [3, Physics3d, Shape3d.box(0.5, 0.5, 0.5)],
] as const) {
  test(`a ray meets a body where it was, in ${dimensions} dimensions, and the body goes on undisturbed`, async () => {
    const Transform = `Transform${dimensions}d`;
    const { createRunner, Past, RigidBody } = await importGenerated(`
simulationType: physics${dimensions}d
filters:
  Bodies: { include: [${Transform}, RigidBody] }
rewinds:
  Past: { filter: Bodies, fields: [${Transform}] }
`);
    const play = async (looks: boolean) => {
      const hits: unknown[] = [];
      class Look {
        static inject = [];
        update(tick: number) {
          if (tick !== 21 || !looks) return;
          const ray = (x: number) =>
            runner.get(Physics).raycast({ x, y: 9, z: 0 }, { x, y: -9, z: 0 })?.entity;
          hits.push(ray(10), ray(20), ...runner.get(Past).at(10, () => [ray(10), ray(20)]), ray(10), ray(20));
        }
      }
      const runner = await createRunner({ systems: [Look] });
      runner
        .get(EntitiesManager)
        .createEntity(Prefab.create().with(RigidBody, { shapes: [shape], velocityX: 60, gravityScale: 0 }));
      runner.step(30);
      return { hits, state: runner.Simulation.exportState() };
    };
    const { hits, state } = await play(true);
    assert.deepEqual(hits, [undefined, 0, 0, undefined, undefined, 0]);
    assert.ok(Buffer.from(state).equals((await play(false)).state), 'Looking changed the state');
  });
}

test('the limit and the fields are in the hash, and the reserve is not', () => {
  const hashWith = (option: string) => parseSchema(SHIPS.replace('teleports:', `${option}, teleports:`)).hash;
  assert.equal(hashWith('$reserve: 9'), gen.schema.hash);
  assert.notEqual(hashWith('maxMs: 300'), gen.schema.hash);
});

test('mistakes are named where they are', () => {
  const start =
    'components: { A: { x: float32, e: entity }, B: { x: float32 } }\nfilters: { As: { include: [A] } }\n';
  assertMistake(`${start}rewinds: { P: { filter: »Az, fields: [A.x] } }`, /Unknown filter "Az".*"As"/);
  assertMistake(`${start}rewinds: { P: { filter: As, fields: [»B.x] } }`, /that the filter includes/);
  assertMistake(`${start}rewinds: { P: { filter: As, fields: [»A] } }`, /"A.e" cannot be rewound/);
  assertMistake(`${start}rewinds: { »P: { filter: As } }`, /needs a filter and fields/);
  assertMistake(`${start}rewinds: { P: { filter: As, fields: A.x, maxMs: »9000 } }`, /2,000/);
  assertMistake('inputs: { Aim: { $held: true, »$seen: true } }', /held input cannot/);
  assertMistake('inputs: { Aim: { seenAt: uint8, »$seen: true } }', /adds the field/);
});
