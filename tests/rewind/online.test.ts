import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner, ReplayRecorder, verifyReplay } from 'retick';
import { simulateMatch, syncTest } from 'retick/testing';
import { duel } from './range/duel.js';
import * as game from './range/game.js';
import { Score, Shoot, Strafe } from './range/gen/core.js';

const link = { roundTripMs: 150, jitterMs: 0, loss: 0 };

test('what a replica hits on its screen, it hits on the referee', async () => {
  const { shots, hits } = await duel({ link, seconds: 10 });
  assert.ok(shots > 80, `${shots} shots`);
  assert.equal(hits, shots);
});

test('with no rewind, most of those shots miss', async () => {
  const { shots, hits } = await duel({ link, seconds: 10, seenAt: 0 });
  assert.ok(hits < shots / 2, `${hits} of ${shots}`);
});

test('a link that is slower than the limit gets no more than the limit', async () => {
  const { shots, hits } = await duel({ link: { ...link, roundTripMs: 450 }, seconds: 10 });
  assert.ok(hits < shots / 2, `${hits} of ${shots}`);
});

/** Hits only if the shot is taken ten ticks back. */
function aimBehind(runner: ECSRunner): void {
  const { tick } = runner.Simulation;
  runner.addRPC(Shoot, { x: (tick - 10) * game.SPEED, seenAt: tick - 10 });
}

test('a referee that starts again from a checkpoint has the past, and the replay verifies', async () => {
  const first = await ECSRunner.create(game);
  const recorder = new ReplayRecorder(first, { hashIntervalTicks: 1 });
  first.addRPC(Strafe, { direction: 1 });
  first.step(40);
  const second = await ECSRunner.create(game);
  second.Simulation.loadState(first.Simulation.exportState());
  for (const runner of [first, second]) {
    aimBehind(runner);
    runner.step(1);
    assert.equal(runner.get(Score).hits, 1);
  }
  assert.equal((await verifyReplay(recorder.bytes(), game)).ok, true);
});

test('random moments pass the sync test, and a match with all faults', async () => {
  await syncTest({ game, ticks: 120 });
  await simulateMatch({ game, players: 2, replicas: 1, seconds: 15 });
});
