import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { ECSRunner, EntitiesManager } from 'retick';
import { EntityViews, playOnSignal, type EntityViewsOptions, type PoseOptions } from 'retick/pixi';
import { game, Verb } from './fixture/game.js';
import { Born, Dot, ShownDots } from './fixture/gen/core.js';
import { ScriptedProvider } from './fixture/scripted-provider.js';

class View {
  x = NaN;
  y = NaN;
  rotation = 0;
  isDestroyed = false;

  constructor(
    readonly name: number,
    private readonly stage: Set<View>,
  ) {}

  removeFromParent(): void {
    this.stage.delete(this);
  }

  destroy(): void {
    assert.equal(this.isDestroyed, false, 'destroyed twice');
    this.isDestroyed = true;
  }
}

interface SceneOptions extends Pick<EntityViewsOptions<View>, 'destroy' | 'update'> {
  identified?: boolean;
  pose?: Partial<PoseOptions>;
}

async function createScene({ identified, pose, destroy, update }: SceneOptions = {}) {
  const script = new ScriptedProvider();
  const runner = await ECSRunner.create({ ...game, inputProvider: script });
  const { name, x, y, angle, teleports } = runner.get(Dot).unsafe;
  const stage = new Set<View>();
  const views = new EntityViews<View>(runner, {
    filter: runner.get(ShownDots),
    parent: { addChild: (view) => stage.add(view) },
    create: (dot) => new View(name[dot], stage),
    identity: identified ? (dot) => name[dot] : undefined,
    pose: { x, y, rotation: angle, teleports, ...pose },
    destroy,
    update,
  });
  runner.start();

  /** Reconciles, runs to `tick`, draws a frame, and returns what is on the stage. */
  const draw = (tick: number, factor = 1, elapsedMs = 0): View[] => {
    runner.update(0);
    runner.step(tick - runner.Simulation.tick);
    runner.Simulation.interpolationFactor = factor;
    views.update(elapsedMs);
    return [...stage];
  };
  return { script, runner, views, draw };
}

test('the view entries load with no DOM', async () => {
  assert.equal(typeof document, 'undefined');
  assert.equal(typeof (await import('retick/pixi')).TouchJoystick, 'function');
  assert.equal(typeof (await import('retick/react')).RunnerProvider, 'function');
});

test("a frame's negative time reaches each view as 0", async () => {
  const times: number[] = [];
  const { script, draw } = await createScene({ update: (_view, _dot, elapsedMs) => times.push(elapsedMs) });
  script.order(1, Verb.Spawn, 1, 50);
  draw(1, 1, -0.5);
  draw(2, 1, 16);
  assert.deepEqual(times, [0, 16]);
});

test('a view appears where its entity spawns, and is then drawn between ticks', async () => {
  const { script, draw } = await createScene();
  script.order(1, Verb.Spawn, 1, 50);
  script.order(1, Verb.Speed, 1, 8);
  assert.equal(draw(1, 0.25)[0].x, 50);
  assert.equal(draw(2, 0.25)[0].x, 52);
  assert.equal(draw(6, 0.5)[0].x, 86);
});

test('rotation takes the short way round', async () => {
  const { script, draw } = await createScene();
  script.order(1, Verb.Spawn, 1);
  script.order(1, Verb.Face, 1, 3);
  script.order(2, Verb.Face, 1, -3);
  assert.ok(Math.abs(draw(2, 0.5)[0].rotation - Math.PI) < 1e-9);
});

test('stored units are scaled', async () => {
  const { script, draw } = await createScene({ pose: { scale: 0.5, rotationScale: 0.25 } });
  script.order(1, Verb.Spawn, 1, 50);
  script.order(1, Verb.Face, 1, 2);
  const [{ x, rotation }] = draw(1);
  assert.deepEqual([x, rotation], [25, 0.5]);
});

test('a teleport is not drawn as a slide, whether it is long or counted', async () => {
  const { script, draw } = await createScene();
  script.order(1, Verb.Spawn, 1);
  script.order(2, Verb.Shift, 1, 500);
  script.order(3, Verb.Teleport, 1, 10);
  assert.equal(draw(2, 0.5)[0].x, 500);
  assert.equal(draw(3, 0.5)[0].x, 510);
});

for (const depth of [1, 2, 6]) {
  test(`a correction ${depth} deep starts where the view was, and halves with each half-life`, async () => {
    const { script, draw } = await createScene({ pose: { smoothingHalfLifeMs: 40 } });
    script.order(1, Verb.Spawn, 1);
    script.order(1, Verb.Speed, 1, 2);
    assert.equal(draw(11, 0.5)[0].x, 19);
    script.order(12 - depth, Verb.Shift, 1, 32);
    const error = depth === 1 ? 16 : 32;
    assert.equal(draw(11, 0.5)[0].x, 19);
    assert.equal(draw(11, 0.5, 40)[0].x, 19 + error / 2);
    assert.equal(draw(13, 1, 40)[0].x, 56 - error / 4);
  });
}

test('a correction that is a teleport is shown at once', async () => {
  const { script, draw } = await createScene();
  script.order(1, Verb.Spawn, 1);
  draw(8);
  script.order(5, Verb.Teleport, 1, 10);
  assert.equal(draw(8)[0].x, 10);
  script.order(6, Verb.Shift, 1, 500);
  assert.equal(draw(8)[0].x, 510);
});

test('a teleport drops what is left of a correction', async () => {
  const { script, draw } = await createScene();
  script.order(1, Verb.Spawn, 1);
  draw(8);
  script.order(5, Verb.Shift, 1, 30);
  script.order(9, Verb.Teleport, 1, 10);
  assert.equal(draw(8)[0].x, 0);
  assert.equal(draw(9)[0].x, 40);
});

test('a row reused between two frames gets a new view, with no slide from the old one', async () => {
  const { script, draw } = await createScene();
  script.order(1, Verb.Spawn, 1);
  script.order(2, Verb.Remove, 1);
  script.order(3, Verb.Spawn, 2, 40);
  const [old] = draw(1);
  assert.deepEqual(
    draw(3, 0.5).map(({ name, x }) => [name, x]),
    [[2, 40]],
  );
  assert.ok(old.isDestroyed);
});

test('a despawn that is undone leaves one view', async () => {
  const { script, runner, draw } = await createScene();
  script.order(1, Verb.Spawn, 1, 7);
  const removal = script.order(10, Verb.Remove, 1);
  draw(9);
  assert.deepEqual(draw(12), []);
  runner.Simulation.removeInput(removal);
  assert.deepEqual(
    draw(12).map(({ name, x }) => [name, x]),
    [[1, 7]],
  );
});

for (const identified of [false, true]) {
  test(`a handle given to another entity gets a new view ${identified ? 'with' : 'without'} identity`, async () => {
    const { script, runner, views, draw } = await createScene({ identified });
    const mine = script.order(5, Verb.Spawn, 1, 10);
    draw(8);
    const handle = runner.get(EntitiesManager).handle(0);
    runner.Simulation.removeInput(mine);
    script.order(5, Verb.Spawn, 2, 30);
    assert.equal(draw(8).length, 1);
    assert.equal(runner.get(EntitiesManager).handle(0), handle);
    assert.deepEqual([views.get(0)?.name, views.get(0)?.x], [2, 30]);
  });
}

test('identity keeps the view of an entity whose creation was run again', async () => {
  const { script, draw } = await createScene({ identified: true });
  script.order(5, Verb.Spawn, 1);
  const [view] = draw(8);
  script.order(3, Verb.Speed, 9);
  assert.equal(draw(8)[0], view);
});

test('rollbacks that stop short of its creation never replace a view', async () => {
  const { script, draw } = await createScene();
  script.order(1, Verb.Spawn, 1);
  const [view] = draw(6);
  for (let tick = 6; tick < 20; tick++) {
    script.order(tick - 4, Verb.Shift, 1, 1);
    assert.equal(draw(tick + 1)[0], view);
  }
});

test('a loaded state replaces views, even at the same tick and with the same handles', async () => {
  const [ours, theirs] = [await createScene(), await createScene()];
  ours.script.order(1, Verb.Spawn, 1, 10);
  theirs.script.order(1, Verb.Spawn, 2, 20);
  theirs.runner.Simulation.seal(4);
  ours.draw(4);
  theirs.draw(4);
  ours.runner.Simulation.loadState(theirs.runner.Simulation.exportState(4));
  assert.deepEqual(
    ours.draw(4, 0.5).map(({ name, x }) => [name, x]),
    [[2, 20]],
  );
});

test('`destroy` gets views that have left the stage, and dispose hands over the rest', async () => {
  const pool: View[] = [];
  const { script, views, draw } = await createScene({ destroy: (view) => pool.push(view) });
  script.order(1, Verb.Spawn, 1);
  script.order(1, Verb.Spawn, 2);
  script.order(2, Verb.Hide, 2);
  draw(1);
  assert.equal(draw(2).length, 1);
  views.dispose();
  assert.deepEqual(draw(3), []);
  assert.deepEqual(
    pool.map(({ name, isDestroyed }) => [name, isDestroyed]),
    [
      [2, false],
      [1, false],
    ],
  );
});

test('a bad smoothing time is refused by name', async () => {
  await assert.rejects(createScene({ pose: { smoothingHalfLifeMs: NaN } }), /smoothingHalfLifeMs/);
});

test('under any orders and rollbacks, each entity has its own view and ends where it is', async () => {
  const order = fc.record({
    verb: fc.constantFrom(Verb.Spawn, ...Object.values(Verb)),
    name: fc.nat(4),
    late: fc.nat(6),
  });
  const frame = fc.record({
    orders: fc.array(order, { maxLength: 3 }),
    ticks: fc.nat(2),
    undo: fc.boolean(),
  });
  const frames = fc.array(frame, { minLength: 6, maxLength: 14 });
  const property = fc.asyncProperty(frames, fc.boolean(), async (frames, identified) => {
    const { script, runner, views, draw } = await createScene({ identified });
    const { name, x } = runner.get(Dot).unsafe;
    const given: ReturnType<ScriptedProvider['order']>[] = [];
    for (const { orders, ticks, undo } of frames) {
      const { tick } = runner.Simulation;
      if (undo && given.length > 0) runner.Simulation.removeInput(given.splice(given.length >> 1, 1)[0]);
      for (const { verb, name, late } of orders)
        given.push(script.order(Math.max(1, tick + 1 - late), verb, name, 3));
      assert.equal(draw(tick + ticks, 0.5, 16).length, runner.get(ShownDots).length);
      for (const dot of runner.get(ShownDots)) assert.equal(views.get(dot)?.name, name[dot]);
    }
    draw(runner.Simulation.tick, 1, Infinity);
    for (const dot of runner.get(ShownDots)) assert.equal(views.get(dot)?.x, x[dot]);
    runner.dispose();
  });
  await fc.assert(property, { seed: 20, numRuns: 100 });
});

test('an effect plays on Predicted, is undone on Cancelled alone, and skips late events', async () => {
  const { script, runner, draw } = await createScene();
  const log: string[] = [];
  playOnSignal(runner.get(Born), {
    play: ({ data }) => (log.push(`play ${data.name}`), data.name),
    undo: (name) => log.push(`undo ${name}`),
  });
  script.order(1, Verb.Spawn, 1);
  const mistake = script.order(2, Verb.Spawn, 0);
  draw(3);
  runner.Simulation.removeInput(mistake);
  script.order(4, Verb.Spawn, 3);
  runner.Simulation.seal(4);
  runner.Simulation.advance(true);
  draw(5);
  assert.deepEqual(log, ['play 1', 'play 0', 'undo 0']);
});
