import 'retick/register';
import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import { ECSRunner } from 'retick';
import { ManualProvider } from '../../tests/core/harness.js';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';
import type { Measurement } from '../harness/suite.js';

const game = await import('../../templates/three/src/game/index.js');
const { Hero, Jump, Kick, PlayerJoined, Run } = await import('../../templates/three/src/game/gen/core.js');

const PLAYERS = 2;

/** The MB of the heap and of all WebAssembly memories, after playing the three.js starter with a late input on each frame. */
export async function memoryAfter(minutes: number): Promise<Measurement> {
  const inputProvider = new ManualProvider();
  const runner = await ECSRunner.create({ ...game, inputProvider });
  const { Simulation: simulation } = runner;
  const random = new SeededRandom(1);
  const slots = [...Array(PLAYERS).keys()];
  for (const slot of slots) {
    inputProvider.join(1, slot);
    inputProvider.send(1, slot, PlayerJoined, { slot });
  }
  runner.step(2);
  const frames = minutes * 60 * game.config.fps;
  for (let frame = 0; frame < frames; frame++) {
    const [late, slot] = [simulation.tick, random.pick(slots)];
    if (random.chance(0.05))
      inputProvider.send(late, slot, Run, { x: random.integer(-1, 1), z: random.integer(-1, 1) });
    else inputProvider.send(late, slot, random.chance(0.02) ? Jump : Kick, {});
    simulation.seal(late);
    runner.step();
    await setImmediate();
  }
  assert.ok(simulation.stats.rollbacks > 0.95 * frames, 'Too few frames rolled back');
  assert.ok(
    runner.get(Hero).unsafe.kickTick.some((tick) => tick > 0.9 * frames),
    'Nobody played',
  );
  // The second collection frees what the first one's finalisers let go.
  for (let round = 0; round < 2; round++) await setImmediate(gc?.());
  const { heapUsed, external } = process.memoryUsage();
  return { value: (heapUsed + external) / 1e6 };
}
