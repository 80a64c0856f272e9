import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { RoomContext } from 'retick/server';
import { Tap, Walker } from '../client/game/game.js';
import { scenario } from '../client/scenario.js';

const inputs = (): void => undefined;

test("an input given in a saved room's lobby waits for the match, and is not spent on the save's ticks", async () => {
  let [context, save] = [] as unknown as [RoomContext, Uint8Array];
  await scenario({ inputs, hooks: { onRoomCreated: (ctx) => (context = ctx) } }, async (match) => {
    await match.join();
    await match.run(2000);
    save = context.save();
  });

  const room = { readyBarrier: true, minPlayers: 2 };
  await scenario({ inputs, room, hooks: { onRoomLoad: () => save } }, async (match) => {
    const { runner, provider } = await match.join({ onRunner: (made) => made.addRPC(Tap, {}) });
    await match.run(1000);
    assert.deepEqual([provider.connection.state, runner.Simulation.tick > 100], ['lobby', true]);
    await match.join();
    await match.run(5000);
    assert.deepEqual([runner.get(Walker).taps[0], provider.stats.refusedInputs], [1, 0]);
  });
});
