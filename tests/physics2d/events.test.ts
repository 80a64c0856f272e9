import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Physics, type PhysicsEvent, Shape } from 'retick/physics2d';
import { Kinematic, near, points, stage, Static, UNIT } from './stage.js';

const brief = (events: readonly PhysicsEvent[]) => events.map(({ type, a, b }) => `${type} ${a} ${b}`);

test('a landing begins and hits, sleep ends nothing, and a jump ends it', async () => {
  const { add, floor, step } = await stage();
  floor();
  const { body } = add(2, 5.5, [Shape.circle(0.1, { y: 2, density: 0 }), Shape.circle(0.5)]);
  const events = step(200);
  assert.deepEqual(brief(events), ['contactBegin 0 1', 'hit 0 1']);
  const { point, normal, speed, shapeA, shapeB } = events[1];
  near(speed, 10, 0.2);
  near(point.x, 2);
  near(point.y, 0, 0.1);
  assert.deepEqual([Math.abs(normal.x), normal.y, shapeA, shapeB], [0, 1, 0, 1]);
  body.velocityY = 3;
  assert.deepEqual(brief(step(10)), ['contactEnd 0 1']);
});

test('a chain is one shape, however many links a body crosses', async () => {
  const { add, step } = await stage();
  add(0, 0, [Shape.chain(points(-1, 0, 1, 0, 2, 0, 3, 0, 4, 0))], { type: Static });
  add(0, 0.5, [Shape.circle(0.5)], { velocityX: 5 });
  assert.deepEqual(brief(step(120)), ['contactBegin 0 1', 'contactEnd 0 1']);
});

test('a removed body ends its contacts, even if its row is in use again', async () => {
  const { add, floor, step, entities, settings } = await stage();
  floor();
  const { id } = add(0, 0.5);
  step(100);
  entities.removeEntity(id);
  settings.timeScale = 0;
  step();
  assert.equal(add(0, 0.5).id, id);
  settings.timeScale = 1;
  assert.deepEqual(brief(step(3)), ['contactEnd 0 -1', 'contactBegin 0 1']);
});

test('a sensor is `a`, and sees dynamic, kinematic, sleeping and very fast bodies', async () => {
  const { add, step, entities } = await stage({ gravityY: 0 });
  const sleeper = add(0, 20);
  add(-2, 0, UNIT, { velocityX: 4 });
  add(-3, 5, UNIT, { type: Kinematic, velocityX: 4 });
  add(-100, 10, [Shape.circle(0.1)], { velocityX: 70 });
  add(0, 15, UNIT, { type: Static });
  const gate = () => add(0, 10, [Shape.box(0.05, 11, { sensor: true })], { type: Static });
  const first = gate();
  const passing = [
    'sensorBegin 5 1',
    'sensorEnd 5 1',
    'sensorBegin 5 2',
    'sensorEnd 5 2',
    'sensorBegin 5 3',
    'sensorEnd 5 3',
  ];
  assert.deepEqual(brief(step(120)).sort(), ['sensorBegin 5 0', ...passing].sort());
  entities.removeEntity(first.id);
  assert.deepEqual(brief(step()), ['sensorEnd -1 0']);
  gate();
  assert.deepEqual(brief(step(5)), ['sensorBegin 5 0']);
  sleeper.pose.positionX = 9;
  assert.deepEqual(brief(step(5)), ['sensorEnd 5 0']);
});

test('a system in either phase sees each event once, in the order of the rows', async () => {
  const seen = { simulateA: [] as string[], simulateB: [] as string[] };
  const systems = (['simulateA', 'simulateB'] as const).map(
    (phase) =>
      class {
        static readonly inject = [Physics];
        static readonly phase = phase;
        constructor(private readonly physics: Physics) {}
        update(tick: number) {
          seen[phase].push(...brief(this.physics.events).map((event) => `${tick}: ${event}`));
        }
      },
  );
  const { add, floor, step } = await stage({}, { systems });
  add(5, 0.5);
  floor();
  add(-5, 0.5);
  step(5);
  assert.deepEqual(seen.simulateB, ['1: contactBegin 0 1', '1: contactBegin 1 2']);
  assert.deepEqual(seen.simulateA, ['2: contactBegin 0 1', '2: contactBegin 1 2']);
});
