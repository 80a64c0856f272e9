// The game of tests/c/support/sample_world.c, in TypeScript on WebAssembly.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  AbstractInputProvider,
  computeStateHash,
  EntitiesManager,
  Prefab,
  PRNG,
  type ECSRunner,
} from 'retick';
import { MathOps } from 'retick/math';
import { ManualProvider, system } from './harness.js';
import { Body, createRunner, Life, Score, Ships, Spawn, Steer, Tether } from './scene/gen/core.js';

function spawn(tick: number, runner: ECSRunner): void {
  const [entities, prng] = [runner.get(EntitiesManager), runner.get(PRNG)];
  for (const { meta } of runner.get(AbstractInputProvider).collectTickRPCs(tick, Spawn)) {
    const ship = entities.tryCreateEntity(undefined, meta.playerSlot);
    const cargo = entities.tryCreateEntity(undefined, meta.playerSlot);
    if (ship < 0 || cargo < 0) continue;
    const prefab = Prefab.create()
      .with(Body, { heading: prng.getFloat() * 6 })
      .with(Life);
    entities.insert(ship, prefab.with(Tether, { anchor: prng.getRandomIntInclusive(0, 99), cargo }));
  }
}

function move(tick: number, runner: ECSRunner): void {
  const { x, y, heading } = runner.get(Body).unsafe;
  const turn = runner
    .get(AbstractInputProvider)
    .collectTickRPCs(tick, Steer)
    .reduce((sum, { data }) => sum + data.turn, 0);
  for (const ship of runner.get(Ships)) {
    heading[ship] += turn * 0.1;
    x[ship] += MathOps.cos(heading[ship]);
    y[ship] += ship === 4 ? NaN : MathOps.sin(heading[ship]);
    if (--runner.get(Life).unsafe.ticksLeft[ship] > 0) continue;
    runner.get(Score).distance += MathOps.hypot(x[ship], 1);
    runner.get(EntitiesManager).removeEntity(ship);
  }
}

test('the scene has the hash that the native build pins', async () => {
  const native = readFileSync(new URL('../c/timeline_test.c', import.meta.url), 'utf8');
  const inputProvider = new ManualProvider();
  const runner = await createRunner({
    systems: [system(spawn), system(move)],
    config: { shards: [45, 70], maxPlayers: 2, seed: Array.from({ length: 16 }, (_, index) => index + 1) },
    inputProvider,
  });
  for (let tick = 1; tick <= 600; tick++) {
    if (tick <= 2) inputProvider.join(tick, tick % 2);
    if (tick % 3 !== 0) inputProvider.send(tick, tick % 2, Spawn, {});
    if (tick % 7 === 0) inputProvider.send(tick, tick % 2, Steer, { turn: (tick % 11) * 0.25 - 1.25 });
    runner.Simulation.seal(tick);
    runner.step();
  }
  assert.equal(
    computeStateHash(runner.Simulation.mem.buffer),
    /PINNED_SCENE_HASH = 0x(\w{16})/.exec(native)?.[1],
  );
});
