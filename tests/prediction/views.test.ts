import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EntityInstances } from 'retick/three';
import { EntityViews } from 'retick/view';
import { BoxGeometry, InstancedMesh, MeshBasicMaterial } from 'three';
import { BOLT_TICKS } from './game/game.js';
import { Bolts, Fire, Heroes, Moths, Position } from './game/gen/core.js';
import { withReplica } from './table.js';

/** Views that note each x at which they are drawn, and each row that they stand for. */
function trace(runner, Kind) {
  const made = [];
  const views = new EntityViews(runner, {
    filter: runner.get(Kind),
    create: () => made[made.push({ path: [], rows: new Set(), removed: false }) - 1],
    remove: (view) => (view.removed = true),
    place: (view, { x }, entity) => (view.path.push(x), view.rows.add(entity)),
    pose: runner.get(Position).unsafe,
  });
  return { made, views };
}

const stepsOf = ({ path }) => path.slice(1).map((x, frame) => x - path[frame]);
const assertWithin = (steps, least, most) =>
  assert.ok(steps.length > 0 && steps.every((step) => step >= least && step <= most), steps.join(' '));

test('a predicted bolt keeps one view and its pace while it changes rows and becomes real', async () => {
  await withReplica(async ({ runner, watch }) => {
    const { made, views } = trace(runner, Bolts);
    for (let shot = 0; shot < 4; shot++) {
      runner.addRPC(Fire, { count: 1 });
      await watch(1100, (elapsedMs) => {
        views.update(elapsedMs);
        for (const bolt of runner.get(Bolts)) assert.equal(views.get(bolt), made.at(-1));
      });
    }
    assert.equal(made.length, 4);
    for (const view of made) {
      assert.deepEqual([view.removed, view.path.length], [true, BOLT_TICKS]);
      assertWithin(stepsOf(view).slice(1), 1.7, 2.3);
    }
    assert.ok(
      made.some(({ rows }) => rows.size > 1),
      'no bolt had to move',
    );
  });
});

test('a bolt whose input lands late keeps its view too', async () => {
  await withReplica(async ({ runner, client, watch, corrections }) => {
    const { made, views } = trace(runner, Bolts);
    const before = corrections();
    client.stall(220, 'up');
    runner.addRPC(Fire, { count: 1 });
    await watch(1500, (elapsedMs) => views.update(elapsedMs));
    assert.ok(corrections() > before, 'it was not late');
    assert.equal(made.length, 1);
    assertWithin(stepsOf(made[0]), -0.01, 2.3);
  });
});

test('a correction is smoothed, while the others go on at their own pace', async () => {
  await withReplica(
    async ({ runner, room, watch }) => {
      const [heroes, moths] = [trace(runner, Heroes), trace(runner, Moths)];
      const draw = (elapsedMs) => [heroes, moths].forEach(({ views }) => views.update(elapsedMs));
      await watch(100, draw);
      room.emitServerEvent('Shove', { slot: 0, x: 50 });
      await watch(1000, draw);
      assert.equal(heroes.made.length, 1);
      assertWithin(stepsOf(heroes.made[0]), 0, 6);
      assert.ok(heroes.made[0].path.at(-1) > 49.9, 'it got there');
      // At 144 frames a second, and leaving out the tick on which each appears.
      assertWithin(
        moths.made.flatMap((view) => stepsOf(view).slice(3)),
        0.35,
        0.5,
      );
    },
    { join: { frameRate: 144 } },
  );
});

test('an instance is drawn where a view is', async () => {
  await withReplica(async ({ runner, stick, watch }) => {
    const { made, views } = trace(runner, Heroes);
    const mesh = new InstancedMesh(new BoxGeometry(), new MeshBasicMaterial(), 1);
    const { x, y } = runner.get(Position).unsafe;
    const instances = new EntityInstances(runner, { filter: runner.get(Heroes), mesh, pose: { x, y, z: y } });
    stick.x = 1;
    await watch(100, (elapsedMs) => {
      views.update(elapsedMs);
      instances.update(elapsedMs);
      assert.equal(mesh.instanceMatrix.array[12], Math.fround(made[0].path.at(-1)));
    });
    assert.ok(made[0].path.at(-1) > 3, 'it moved at once');
  });
});
