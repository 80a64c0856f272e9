import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner } from 'retick';
import { Replication } from 'retick/replication';
import { simulateMatch } from 'retick/testing';
import { BoltSystem, game, GunSystem, WalkSystem } from './game/game.js';
import { Bolts, Counted, Faded, Fire, Fired, Hero, Player, Walk, Wave, Waved } from './game/gen/core.js';
import { hear, withReplica } from './table.js';

const FRAME_MS = 1000 / 60;
const streams = (heard) => heard.map(([stream]) => stream);

test('a key moves the hero on the next tick, and a right guess is never run again', async () => {
  await withReplica(async ({ match, runner, stick, hero, x, corrections }) => {
    const before = corrections();
    const { prediction } = runner.Simulation;
    assert.ok(prediction.tick - runner.Simulation.tick >= 12, 'it is a round trip ahead');
    stick.x = 1;
    const startTick = prediction.tick;
    await match.runUntil(() => prediction.tick > startTick);
    assert.equal(x[hero()], prediction.tick - startTick);
    for (const direction of [-1, 1, 0, 1, 0]) {
      await match.run(130);
      stick.x = direction;
    }
    await match.run(1000);
    assert.equal(corrections(), before);
  });
});

test('a replica needs only the predicted systems, and with none shows its step a round trip late', async () => {
  for (const [systems, isPrompt] of [
    [[WalkSystem, GunSystem, BoltSystem], true],
    [[], false],
  ]) {
    const build = { schema: game.schema, config: game.config, systems };
    await withReplica(
      async ({ match, stick, hero, x }) => {
        stick.x = 1;
        await match.run(100);
        assert.equal(x[hero()] > 0, isPrompt);
      },
      { join: { game: build } },
    );
  }
});

test('what the referee alone knows is one correction, and the inputs since are run again', async () => {
  await withReplica(async ({ match, runner, room, stick, hero, x, corrections }) => {
    const { prediction } = runner.Simulation;
    const [before, startTick] = [corrections(), prediction.tick];
    stick.x = 1;
    room.emitServerEvent('Shove', { slot: 0, x: 50 });
    await match.runUntil(() => corrections() > before);
    assert.equal(x[hero()], 50 + prediction.tick - startTick);
    await match.run(500);
    assert.equal(corrections(), before + 1);
  });
});

test("another player's bolt is shown as the referee sent it, though a predicted system moves it", async () => {
  await withReplica(async ({ match, runner, x, watch }) => {
    const other = await match.join({
      replica: true,
      inputs: (_tick, addRPC) => addRPC(Walk, { x: 0, y: 0 }),
    });
    await match.run(1000);
    const [fired, faded] = [hear(runner.get(Fired)), hear(runner.get(Faded))];
    other.runner.addRPC(Fire, { count: 1 });
    let frames = 0;
    await watch(1500, () => {
      for (const bolt of runner.get(Bolts)) {
        frames++;
        assert.equal(x[bolt], 2 * (runner.Simulation.tick - fired[0][1].tick + 1));
        assert.equal(runner.get(Replication).simulates(bolt), false);
      }
    });
    assert.ok(frames >= 39, `it was seen on ${frames} frames`);
    assert.deepEqual(streams(fired), ['Predicted', 'Verified']);
    assert.deepEqual(streams(faded), ['Predicted', 'Verified']);
  });
});

test("predicted bolts become the referee's, with their references, lists and signals", async () => {
  await withReplica(async ({ match, runner, hero, x, entities, corrections, watch }) => {
    const heard = hear(runner.get(Fired));
    const before = corrections();
    runner.addRPC(Fire, { count: 3 });
    await match.runUntil(() => heard.length > 0);
    assert.deepEqual(streams(heard), ['Predicted', 'Predicted', 'Predicted']);
    assert.deepEqual(heard.map(([, { data }]) => data.bolt).sort(), [...runner.get(Bolts)].sort());
    assert.equal(runner.get(Player).shots[0], 1);
    const handles = new Set();
    await watch(500, () => {
      const { bolts, lastBolt } = runner.get(Hero).getCursor(hero());
      const age = runner.Simulation.prediction.tick - heard[0][1].tick + 1;
      assert.deepEqual(
        Array.from(bolts, (bolt) => x[bolt]),
        [2 * age, 3 * age, 4 * age],
      );
      assert.equal(lastBolt, bolts.get(2));
      assert.equal(runner.get(Bolts).length, 3);
      handles.add(entities.handle(lastBolt));
    });
    assert.ok(handles.size > 1, "the bolt took the referee's handle");
    assert.deepEqual(streams(heard.slice(3)), ['Verified', 'Verified', 'Verified']);
    assert.deepEqual(
      heard.slice(3).map(([, { id }]) => id),
      heard.slice(0, 3).map(([, { id }]) => id),
    );
    await match.run(1000);
    assert.equal(runner.get(Bolts).length, 0);
    assert.equal(corrections(), before);
  });
});

for (const { why, options, spoil } of [
  { why: 'the gun had jammed', spoil: (room) => room.emitServerEvent('Jam', { slot: 0 }) },
  {
    why: 'a hook refused the input',
    options: { hooks: { onInput: (_ctx, _player, { name }) => name !== 'Fire' } },
  },
]) {
  test(`a bolt is taken back, and its signal cancelled, when ${why}`, async () => {
    await withReplica(async ({ match, runner, room }) => {
      const heard = hear(runner.get(Fired));
      spoil?.(room);
      runner.addRPC(Fire, { count: 1 });
      await match.run(3 * FRAME_MS);
      assert.equal(runner.get(Bolts).length, 1);
      await match.run(450);
      assert.equal(runner.get(Bolts).length, 0);
      assert.equal(runner.get(Player).shots[0], 0);
      assert.deepEqual(streams(heard), ['Predicted', 'Cancelled']);
      assert.equal(heard[0][1].id, heard[1][1].id);
    }, options);
  });
}

test('an input that lands late is still one event, and a signal that is never sent is never predicted', async () => {
  await withReplica(async ({ match, client, runner }) => {
    const [waved, counted] = [hear(runner.get(Waved)), hear(runner.get(Counted))];
    client.stall(300, 'up');
    runner.addRPC(Wave, {});
    await match.run(1500);
    assert.deepEqual(streams(waved), ['Predicted', 'Verified']);
    assert.ok(waved[1][1].tick - waved[0][1].tick > 8, 'it moved further than one correction may move it');
    assert.deepEqual(counted, []);
  });
});

test('a replica that hears nothing stops a second ahead, and the end of a match takes its prediction back', async () => {
  await withReplica(async ({ match, client, runner, room, stick }) => {
    const { Simulation: simulation } = runner;
    stick.x = 1;
    client.stall(1500, 'down');
    await match.run(1400);
    assert.equal(simulation.prediction.tick - simulation.tick, 60);
    await match.run(2000);
    const waved = hear(runner.get(Waved));
    room.endMatch();
    runner.addRPC(Wave, {});
    await match.run(1000);
    assert.equal(simulation.prediction.tick, simulation.tick);
    assert.deepEqual(streams(waved), ['Predicted', 'Cancelled']);
  });
});

test('predicting replicas come through every fault', async () => {
  const { activity } = await simulateMatch({
    game,
    players: 3,
    replicas: 3,
    seconds: 15,
    secondsBetweenFaults: 2,
  });
  assert.ok(activity.rollbacks > 0 && activity.predictedSignals > 0, JSON.stringify(activity));
});

test('`predicted` must be a static boolean', async () => {
  class Misplaced {
    readonly predicted = true;
    update() {}
  }
  class Vague {
    static readonly predicted = 'yes';
    update() {}
  }
  for (const System of [Misplaced, Vague])
    await assert.rejects(ECSRunner.create({ schema: game.schema, systems: [System] }), {
      code: 'BadSystem',
      message: `${System.name}.predicted must be static, and true or false.`,
    });
});
