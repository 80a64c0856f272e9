import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AbstractInputProvider, LocalInputProvider } from 'retick';
import { FieldWriteSystem, Replication } from 'retick/replication';
import { Aim, createRunner, FieldWrite, Profile, Team, Yard } from './gen/core.js';

const inputProvider = new LocalInputProvider();
const runner = await createRunner({ systems: [FieldWriteSystem], inputProvider, config: { maxEntities: 8 } });
const [yard, inputs] = [runner.get(Yard), runner.get(AbstractInputProvider)];

/** As a renderer's: getters, fields of its own, and a way back to itself. */
class Point {
  readonly observer = { point: this };
  constructor(private readonly size: number) {}
  get x(): number {
    return this.size;
  }
  get y(): number {
    return -this.size;
  }
}

test('an instance of a class gives its members, or is refused if it lacks one', () => {
  yard.at = new Point(1);
  yard.fence = { from: new Point(2), to: yard.at };
  yard.posts = [new Point(3)];
  runner.addRPC(Aim, { at: new Point(4) });
  runner.step();
  const [{ data }] = inputs.collectTickRPCs(runner.Simulation.tick, Aim);
  assert.deepEqual(
    [yard.fence.to, yard.fence.from, yard.posts.get(0), data.at].map((point) => ({ ...point })),
    [1, 2, 3, 4].map((x) => ({ x, y: -x })),
  );
  assert.throws(() => Object.assign(yard, { at: new Map([['x', 1]]) }), /Yard.at .* has no x/);
});

test('a struct may be given its own members in another order', () => {
  yard.fence = { from: { x: 1, y: 0 }, to: { x: 2, y: 0 } };
  yard.fence = { from: yard.fence.to, to: yard.fence.from };
  assert.deepEqual([yard.fence.from.x, yard.fence.to.x], [2, 1]);
});

test('a value that is refused changes no member', () => {
  const plank = { length: 2, team: Team.Blue };
  runner.addRPC(Aim, { plank: { length: 2, team: Team.Blue } });
  assert.throws(() => runner.addRPC(Aim, { plank: [1] }), /is a struct/);
  Object.assign(yard, { plank, planks: [plank, plank] });
  assert.throws(() => Object.assign(yard, { plank: { length: 9, team: 7 } }), /not 7/);
  assert.throws(() => Object.assign(yard, { planks: [{ length: 9 }, { team: 7 }] }), /not 7/);
  assert.deepEqual([{ ...yard.plank }, ...yard.planks.toArray()], [plank, plank, plank]);
});

test('a client writes no member of a list of structs', () => {
  for (const name of ['path.x', 'path.y', 'open.x'])
    runner.addRPC(FieldWrite, { field: runner.get(Replication).fieldId(Yard, name), value: 5 });
  runner.step();
  assert.deepEqual([yard.path[0].x, yard.path[0].y, yard.open.x], [0, 0, 5]);
});

test('a list from the state may be a property', () => {
  yard.posts = [{ x: 1, y: 2 }];
  inputProvider.setProperties(Profile, { posts: yard.posts });
  runner.step();
  assert.deepEqual(inputs.collectTickRPCs(runner.Simulation.tick, Profile)[0].data.posts, [{ x: 1, y: 2 }]);
});
