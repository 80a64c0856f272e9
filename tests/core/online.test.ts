import assert from 'node:assert/strict';
import { test } from 'node:test';
import { simulateMatch } from 'retick/testing';
import { busyGame } from './busy-game.js';
import { Fire, Move } from './gen/core.js';

for (const seed of [1, 2, 3]) {
  test(`clients agree on a game that uses the whole entity model, seed ${seed}`, async () => {
    const { problems, activity } = await simulateMatch({
      game: busyGame,
      seed,
      seconds: 40,
      roundTripMs: 150,
      secondsBetweenFaults: 3,
      inputs(_tick, addRPC, { random, runner }) {
        if (random() < 0.05) addRPC(Move, { x: Math.round(random() * 2 - 1), running: random() < 0.5 });
        if (random() < 0.1) addRPC(Fire, { power: random() * 100, angle: random() + 0.1 });
        if (random() < 0.01) runner.subsystems.dispatch('pairing', 'push', { force: 1 });
      },
    });
    assert.deepEqual(problems, []);
    assert.ok(activity.rollbacks > 100 && activity.cancelledSignals > 100, JSON.stringify(activity));
  });
}
