import assert from 'node:assert/strict';
import { test } from 'node:test';
import { simulateMatch, syncTest } from 'retick/testing';
import 'retick/register';

const game = await import('../../examples/arena/game/index.js');

for (const players of [2, 8]) {
  test(`${players} players agree through every kind of fault`, async () => {
    const report = await simulateMatch({
      game,
      players,
      seed: players,
      seconds: 20,
      secondsBetweenFaults: 4,
    });
    assert.equal(report.desyncs, 0);
    assert.ok(report.activity.rollbacks > 0);
  });
}

test('every tick comes out the same when it is run again', async () => {
  const { ticks, resimulatedTicks } = await syncTest({ game, ticks: 900 });
  assert.ok(resimulatedTicks > ticks);
});
