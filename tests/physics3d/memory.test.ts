import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner } from 'retick';
import { Physics, Shape } from 'retick/physics3d';
import { loadRapier } from '../../ts/simulation/physics3d/rapier/library.js';
import { ManualProvider } from '../core/harness.js';
import { config, data, FIRST_LOOSE, inputs, schema, setup, systems } from './game.js';
import { near, stage, v } from './stage.js';

/** Rapier exports no way to its memory. */
async function rapierMemory(): Promise<WebAssembly.Memory> {
  const { instantiate } = WebAssembly;
  let memory;
  WebAssembly.instantiate = async (...args) => {
    const made = await instantiate(...args);
    if (made.instance?.exports.reserve_memory) memory = made.instance.exports.memory;
    return made;
  };
  await loadRapier().finally(() => (WebAssembly.instantiate = instantiate));
  return memory;
}

const memory = await rapierMemory();
const open = (options = {}) => ECSRunner.create({ schema, systems, setup, data, config, ...options });

test("rollbacks, queries and runners leave nothing in Rapier's memory", async () => {
  const play = async (frames: number) => {
    const runner = await open({ inputProvider: new ManualProvider() });
    const { Simulation: simulation } = runner;
    runner.step(8);
    for (let frame = 0; frame < frames; frame++) {
      simulation.rollBackTo(7);
      runner.step(0);
      runner.get(Physics).castShape(Shape.box(1, 1, 1), v(0, 9), v());
    }
    runner.dispose();
  };
  await play(100);
  const before = memory.buffer.byteLength;
  for (let match = 0; match < 4; match++) await play(250);
  // An hour's 64 MB would be 300 KB here.
  assert.ok(memory.buffer.byteLength - before <= 131_072, `it grew by ${memory.buffer.byteLength - before}`);
});

test('damaged bytes stop their own runner by name, and no other', async () => {
  const runner = await open({ drainInputs: inputs, onError() {} });
  runner.step(40);
  const { Simulation: simulation } = runner;
  const { stored, state } = simulation['parts'].outside.members[0];
  const [whole, bytes] = [simulation.exportState(), stored.read().slice()];
  let failures = 0;
  for (let round = 0; round < 150; round++) {
    const damaged = bytes.slice();
    for (let i = 0; i < 3; i++) damaged[(round * 7919 + i * 104_729) % bytes.length] ^= 1 << (round % 8);
    simulation.loadState(whole);
    try {
      state.load(damaged);
      runner.step();
    } catch {
      failures++;
    }
    if (simulation.failure) assert.match(simulation.failure.system, /^Physics|PlaySystem/);
  }
  assert.ok(failures > 5, `${failures} were refused`);
  const { add, floor, step } = await stage();
  floor();
  const box = add(v(0, FIRST_LOOSE));
  step(90);
  near(box.at().y, 0.5);
});
