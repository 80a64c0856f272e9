import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AbstractInputProvider, ECSRunner } from 'retick';
import { simulateMatch } from 'retick/testing';
import { ManualProvider, system } from '../core/harness.js';
import * as game from '../engines/herd/game.js';
import { Build, Order, Scout } from '../engines/herd/gen/core.js';
import { herders } from '../engines/herd/players.js';
import { Field, Gate } from './gen/core.js';
import { block, herd, order, wallWithGap } from './herd.js';

const GateSystem = system((tick, runner) => {
  for (const { data } of runner.get(AbstractInputProvider).collectTickRPCs(tick, Gate))
    runner.get(Field).cost.fill(data.cost, { x: 30, y: 3, width: 2, height: 3 });
});

test('a rollback computes no field, even across a change to the layer', async () => {
  const provider = new ManualProvider();
  const options = { paint: wallWithGap, systems: [GateSystem], inputProvider: provider };
  const { runner, grids } = await herd(block(20, 5, 1, { x: 5, y: 5, ...order(60, 5) }), options);
  provider.join(1, 0);
  runner.step(8);
  assert.equal(grids[0].fieldsComputed, 1);
  provider.send(5, 0, Gate, { cost: 1 });
  runner.step(1);
  assert.equal(grids[0].fieldsComputed, 2);
  const { resimulatedTicks } = runner.Simulation.stats;
  provider.send(2, 0, Gate, { cost: 0 });
  runner.step(1);
  assert.equal(runner.Simulation.stats.resimulatedTicks - resimulatedTicks, 8);
  assert.equal(grids[0].fieldsComputed, 2);
});

test('the size of the cache changes no result, and a full one computes each field once a tick', async () => {
  const units = block(30, 5, 1, { x: 5, y: 5 }).map((unit, i) => ({
    ...unit,
    ...order(60, 5 + 10 * (i % 3)),
  }));
  const [roomy, cramped] = await Promise.all(
    [16, 1].map((cachedFields) => herd(units, { paint: wallWithGap, cachedFields, fps: 120 })),
  );
  roomy.runner.step(100);
  cramped.runner.step(100);
  assert.deepEqual([roomy.grids[0].fieldsComputed, cramped.grids[0].fieldsComputed], [3, 300]);
  assert.deepEqual([[...cramped.x], [...cramped.y]], [[...roomy.x], [...roomy.y]]);
});

test('clients that roll back, and one that joins late with cold caches, have the same state', async () => {
  const { activity } = await simulateMatch({
    game,
    inputs: herders,
    async script(match) {
      await match.join();
      await match.join();
      await match.run(12_000);
      const { runner } = await match.join();
      await match.run(3000);
      assert.ok(runner.get(Scout).partial > 0, 'no search ran out of budget');
    },
  });
  assert.ok(activity.rollbacks > 0, 'nothing rolled back');
});

test('paths, fields and crowds give the pinned bits, and so does a runner that loads any moment', async () => {
  const runner = await ECSRunner.create(game);
  for (let turn = 0; turn < 12; turn++) {
    runner.addRPC(Build, { x: (turn * 17) % 45, y: (turn * 11) % 29, cost: turn % 3 === 0 ? 5 : 0 });
    if (turn % 3 === 2) runner.addRPC(Order, { x: (turn * 37.3) % 100, y: (turn * 23.7) % 66 });
    runner.step(70);
    const joiner = await ECSRunner.create(game);
    joiner.Simulation.loadState(runner.Simulation.exportState());
    joiner.step(30);
    runner.step(30);
    assert.equal(joiner.Simulation.hashAt(100 * turn + 100), runner.Simulation.hashAt(100 * turn + 100));
    joiner.dispose();
  }
  assert.equal(runner.Simulation.hashAt(1200), '1ce92294c654b33b');
});
