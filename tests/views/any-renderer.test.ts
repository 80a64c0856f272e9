import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as pixi from 'retick/pixi';
import * as view from 'retick/view';
import { Quaternion, Vector3 } from 'three';
import { Verb } from './fixture/game.js';
import { createSpace, positionAt, turnOf } from './space.js';

const { EntityViews, EntityViews3d } = view;

/** One dot, spawned at x = 1 on tick 1, and the pose that it was last given. */
async function followOne(columnsOf = ({ pose }): view.Pose3dOptions => pose) {
  const space = await createSpace();
  const seen = { position: new Vector3(), quaternion: new Quaternion() };
  space.show(
    new EntityViews3d(space.runner, {
      filter: space.filter,
      create: () => seen,
      remove: () => {},
      place: (own, pose) => [own.position.copy(pose.position), own.quaternion.copy(pose.quaternion)],
      pose: columnsOf(space),
    }),
  );
  space.script.order(1, Verb.Spawn, 1, 1);
  const assertAt = (position: Vector3, quaternion = new Quaternion()): void => {
    const message = JSON.stringify(seen);
    assert.ok(seen.position.distanceTo(position) < 1e-6, message);
    assert.ok(Math.abs(Math.abs(seen.quaternion.dot(quaternion)) - 1) < 1e-10, message);
  };
  return { ...space, assertAt };
}

test('a view of any kind is added, placed, updated and removed, in that order', async () => {
  const { runner, script, filter, dot, show, draw } = await createSpace();
  const log: string[] = [];
  const views = new EntityViews(runner, {
    filter,
    create: (entity) => `dot ${dot.name[entity]}`,
    add: (name, entity) => log.push(`add ${name} for ${entity}`),
    place: (name, { x, y, rotation }) => log.push(`place ${name} at ${x}, ${y}, ${rotation}`),
    update: (name, _entity, elapsedMs) => log.push(`update ${name} by ${elapsedMs}`),
    remove: (name) => log.push(`remove ${name}`),
    pose: { x: dot.x, y: dot.y, rotation: dot.angle },
  });
  show(views);
  script.order(1, Verb.Spawn, 7, 4);
  script.order(1, Verb.Face, 7, 0.5);
  script.order(2, Verb.Remove, 7);
  script.order(3, Verb.Spawn, 8, 6);
  draw(1, 1, 16);
  assert.deepEqual(log.splice(0), ['add dot 7 for 0', 'place dot 7 at 4, 0, 0.5', 'update dot 7 by 16']);
  draw(3, 0.5);
  assert.deepEqual(log.splice(0, 3), ['remove dot 7', 'add dot 8 for 0', 'place dot 8 at 6, 0, 0']);
  views.dispose();
  assert.equal(log.at(-1), 'remove dot 8');
});

test('a pose in space is drawn between ticks', async () => {
  const { script, draw, assertAt } = await followOne();
  script.order(2, Verb.Shift, 1, 2);
  script.order(2, Verb.Face, 1, 1);
  draw(1, 0.5);
  assertAt(positionAt(1));
  draw(2, 0.5);
  assertAt(positionAt(2), turnOf(0.5));
});

test('a quaternion that changes its sign turns the short way', async () => {
  const { script, draw, assertAt } = await followOne();
  script.order(1, Verb.Face, 1, 3);
  script.order(2, Verb.Face, 1, -3);
  draw(2, 0.5);
  assertAt(positionAt(1), turnOf(Math.PI));
});

test('a correction in space starts where the view was, and is half gone after its half-life', async () => {
  const { script, draw, assertAt } = await followOne();
  script.order(1, Verb.Face, 1, 1);
  draw(8);
  script.order(4, Verb.Shift, 1, 2);
  script.order(4, Verb.Face, 1, 2);
  draw(8);
  assertAt(positionAt(1), turnOf(1));
  draw(8, 1, 50);
  assertAt(positionAt(2), turnOf(1.5));
  draw(8, 1, Infinity);
  assertAt(positionAt(3), turnOf(2));
});

test('a step or a correction past teleportDistance is shown at once', async () => {
  const { script, draw, assertAt } = await followOne();
  script.order(2, Verb.Shift, 1, 5);
  draw(2, 0.5);
  assertAt(positionAt(6));
  draw(8);
  script.order(5, Verb.Shift, 1, 5);
  draw(8);
  assertAt(positionAt(11));
});

test('an entity that was at NaN is drawn again as soon as it is back', async () => {
  const { runner, dot, draw, assertAt } = await followOne();
  draw(1);
  dot.x[0] = dot.angle[0] = NaN;
  runner.step(1);
  dot.x[0] = 2;
  dot.angle[0] = 1;
  draw(3, 0.5);
  assertAt(positionAt(2), turnOf(1));
});

test('a flat game lies in any plane, and turns about the axis that is left', async () => {
  const cases = [
    [({ x, y }) => ({ x, y }), [1, 0, 0], [0, 0, 1]],
    [({ x, y }) => ({ x: y, z: x, scale: 2 }), [0, 0, 2], [0, 1, 0]],
    [({ x, y }) => ({ x, y, rotationAxis: 'x' }), [1, 0, 0], [1, 0, 0]],
  ] as const;
  for (const [columnsOf, position, axis] of cases) {
    const { script, draw, assertAt } = await followOne(({ dot }) => ({
      ...columnsOf(dot),
      rotation: dot.angle,
    }));
    script.order(2, Verb.Face, 1, 1);
    draw(2, 0.5);
    assertAt(new Vector3(...position), new Quaternion().setFromAxisAngle(new Vector3(...axis), 0.5));
  }
});

test('a quaternion of zero is no rotation', async () => {
  const { draw, assertAt } = await followOne(({ pose, dot: { y } }) => ({ ...pose, rotationW: y }));
  draw(2, 0.5);
  assertAt(positionAt(1));
});

test('options that cannot work are refused by name', async () => {
  const { runner, filter, pose, dot } = await createSpace();
  const { x, y } = dot;
  const good = { filter, create: () => 0, remove: () => {}, place: () => {}, pose };
  const cases = [
    [{ remove: undefined }, /needs the option remove/],
    [{ place: undefined }, /pose and place together/],
    [{ plcae: () => {} }, /Did you mean "place"/],
    [{ pose: { x } }, /two or three of the columns/],
    [{ pose: { x, y, z: 3 } }, /z must be a column/],
    [{ pose: { x, y, rotationW: x } }, /all of rotationX/],
    [{ pose: { ...pose, rotation: x } }, /either rotation, or/],
    [{ pose: { x, y, rotationAxis: 'up' } }, /rotationAxis must be/],
    [{ pose: { x, y, teleportDistance: -1 } }, /teleportDistance must be 0 or more/],
  ] as const;
  for (const [wrong, message] of cases)
    assert.throws(() => new EntityViews3d(runner, { ...good, ...wrong } as never), message);
});

test('retick/pixi has the same devices and effects as retick/view', () => {
  const shared = ['GamepadInput', 'Keyboard', 'Mouse', 'TouchButton', 'TouchJoystick', 'playOnSignal'];
  for (const name of shared) assert.ok(typeof pixi[name] === 'function' && pixi[name] === view[name], name);
});
