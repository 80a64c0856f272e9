import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { ECSRunner, ReplayRecorder, verifyReplay } from 'retick';
import { createResumedGame, SAVED_TICK } from './resumed-game.js';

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
