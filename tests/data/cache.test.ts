import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Linter } from 'eslint';
import { ECSRunner, PRNG } from 'retick';
import retick from 'retick/eslint';
import { simulateMatch, syncTest } from 'retick/testing';
import typescript from 'typescript-eslint';
import { Costs, systemsWith } from './caches.js';
import * as base from './game.js';
import { Step, Walls } from './gen/core.js';

const gameWith = (Cache: typeof Costs) => ({ ...base, systems: systemsWith(Cache) });

class ExactCosts extends Costs {
  protected override readonly exactKey = true;
  protected override key = () => [this.walls.cells];
}

/** Runs tick 2 with a wall on one cell, then again with a wall on each of the others. */
async function costsOnTimelines(Cache: typeof Costs, cells: number[]): Promise<Uint32Array[]> {
  const runner = await ECSRunner.create(gameWith(Cache));
  const simulation = runner.Simulation;
  const results = [];
  simulation.advance();
  for (const cell of cells) {
    const entry = { tick: 2, slot: 1, type: 0, seq: 1, payload: Uint8Array.of(cell) };
    simulation.addInput(entry);
    simulation.advance();
    results.push(runner.get(Cache).get(6));
    simulation.removeInput(entry);
  }
  return results;
}

test('a counter that another timeline has reached gives no stale value', async () => {
  const costs = await costsOnTimelines(Costs, [0, 5]);
  assert.deepEqual([costs[0][0], costs[1][0]], [21 + 1, 21 + 6]);
});

test('with an exact key, a value outlasts the rollback', async () => {
  const [first, other, again] = await costsOnTimelines(ExactCosts, [0, 5, 0]);
  assert.deepEqual([first === again, first[0], other[0]], [true, 22, 27]);
});

test('a load forgets the values of the state before it', async () => {
  const [one, other] = await Promise.all(
    [0, 5].map(async (cell) => {
      const runner = await ECSRunner.create(gameWith(Costs));
      runner.addRPC(Step, { cell });
      runner.step(2);
      return runner;
    }),
  );
  assert.equal(one.get(Walls).version, other.get(Walls).version);
  one.Simulation.loadState(other.Simulation.exportState());
  assert.equal(one.get(Costs).get(6)[0], 27);
});

test('a cache keeps the values that were used last, and refuses misuse', async () => {
  const runner = await ECSRunner.create(base);
  const sized = (size: number) =>
    class Small extends Costs {
      protected override readonly capacity = size;
    };
  const costs = runner.get(sized(2));
  const [one, two] = [costs.get(1), costs.get(2), costs.get(1), costs.get(3)];
  assert.deepEqual([costs.get(1) === one, costs.get(2) === two], [true, false]);
  assert.throws(() => runner.get(sized(0)), { message: /Small.capacity must be/ });
  assert.throws(() => costs.get({} as never), { message: /may hold only numbers/ });
  assert.throws(() => new Costs(undefined, undefined).get(1), { code: 'BadDependency' });
});

test('clients agree through rollbacks and a late join', async () => {
  for (const Cache of [Costs, ExactCosts]) {
    const report = await simulateMatch({
      game: gameWith(Cache),
      roundTripMs: 150,
      room: { checkpointIntervalTicks: 60 },
      inputs: (_tick, addRPC, { random }) =>
        random() < 0.2 && addRPC(Step, { cell: Math.floor(random() * 6) }),
      async script(match) {
        await match.join();
        await match.join();
        await match.run(2500);
        assert.ok((await match.join()).runner.Simulation.verifiedTick >= 60);
        await match.run(1500);
      },
    });
    assert.ok(report.activity.rollbacks > 20);
  }
});

test('the sync test passes a sound cache, and names one whose key misses something', async () => {
  const inputs = (tick, addRPC) => tick === 30 && addRPC(Step, { cell: 2 });
  const run = (Cache: typeof Costs) => syncTest({ game: gameWith(Cache), ticks: 40, players: 1, inputs });
  assert.equal((await run(Costs)).hash, (await run(ExactCosts)).hash);
  class Forgetful extends Costs {
    protected override key = () => [];
  }
  await assert.rejects(run(Forgetful), {
    code: 'StaleCache',
    tick: 30,
    system: 'BuildSystem',
    message: /Forgetful\.get\(6\) reused its value of tick 1, but value\[0\] is 21 there and 24 now/,
  });
  class Random extends ExactCosts {
    static override readonly inject = [...Costs.inject, PRNG];
    constructor(items, walls, prng: PRNG) {
      super(items, walls);
      this.compute = () => Uint32Array.of(prng.getUint32());
    }
  }
  await assert.rejects(run(Random), { code: 'StaleCache', message: /Random.compute changes the state/ });
});

test('the lint rules accept a cache and the system that uses it', () => {
  const config = { ...retick.configs.recommended, languageOptions: { parser: typescript.parser } };
  assert.deepEqual(
    new Linter().verify(readFileSync(new URL('caches.ts', import.meta.url), 'utf8'), config),
    [],
  );
});
