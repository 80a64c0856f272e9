import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { type AnyComponent, ECSRunner, type GameModule, ReplayRecorder, verifyReplay } from 'retick';
import { Snapshot } from 'retick/replication';
import { importGenerated } from '../support/generated.js';
import { createResumedGame, type Generated, SAVED_TICK } from './resumed-game.js';

const game = await createResumedGame();

test('a match that is set up from a snapshot goes on from its tick, and so does its replay', async () => {
  const runner = await ECSRunner.create(game);
  const recorder = new ReplayRecorder(runner, { hashIntervalTicks: 1 });
  runner.step(10);
  const unbroken = await ECSRunner.create({ ...game, setup: undefined });
  unbroken.step(SAVED_TICK + 10);
  const { ok, tick, hash } = await verifyReplay(recorder.bytes(), game);
  assert.deepEqual([ok, tick, hash], [true, SAVED_TICK + 10, unbroken.Simulation.hashAt(SAVED_TICK + 10)]);
});

test('a stored replay of such a match, which began on tick 0, still verifies', async () => {
  const { ok, tick, hashes } = await verifyReplay(
    readFileSync(new URL('resumed-v1.replay', import.meta.url)),
    game,
  );
  assert.deepEqual([ok, tick, hashes >= 10], [true, 10, true]);
});

test('a new replay of a match that is set up from a snapshot of tick 0 has its state outside the schema', async () => {
  const { schema, Seed } = await importGenerated<Generated>('components: { Seed: { $tracked: true } }');
  const withCursor = (make: 'tracks' | 'tracksNow'): GameModule => {
    class Watcher {
      static readonly inject = [Seed];
      constructor(seed: AnyComponent) {
        seed[make]();
      }

      update(): void {}
    }
    return { schema, systems: [Watcher] };
  };
  const snapshot = Snapshot.capture(await ECSRunner.create(withCursor('tracksNow')));
  const level: GameModule = {
    ...withCursor('tracks'),
    setup: (runner) => snapshot.restore(runner),
  };
  const runner = await ECSRunner.create(level);
  const recorder = new ReplayRecorder(runner, { hashIntervalTicks: 1 });
  runner.step(3);
  assert.equal((await verifyReplay(recorder.bytes(), level)).ok, true);
});
