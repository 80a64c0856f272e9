import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { createRelay, type RoomHooks } from 'retick/server';
import type { GameModule } from 'retick';
import { loadGame } from '../../ts/project/load-game.js';
import { startRedis } from '../relay/support/processes.js';
import { freePort, until } from '../relay/support/sockets.js';
import { tempDirInProject } from '../support/temp-dir.js';
import { playsOn, sit } from './table.js';

/** A game that scores `step` on each tick. */
function gameThatScores(step: number): string {
  const source = `
    import { Match } from ${JSON.stringify(new URL('./game/gen/core.ts', import.meta.url).pathname)};
    export { schema } from ${JSON.stringify(new URL('./game/gen/core.ts', import.meta.url).pathname)};
    class Score {
      static readonly inject = [Match];
      constructor(private readonly match: Match) {}
      update(): void { this.match.beats += ${step}; }
    }
    export const systems = [Score];
    export const referee = { result: (runner) => runner.get(Match).beats };`;
  return join(tempDirInProject({ 'package.json': '{ "type": "module" }', 'game.ts': source }), 'game.ts');
}

test('a deploy of other rules with no gameVersion leaves a match to the referee that began it', async (t) => {
  const port = await freePort();
  await startRedis(t, port);
  const [oldRules, newRules] = [gameThatScores(1), gameThatScores(100)];
  const [oldGame, newGame] = [await loadGame<GameModule>(oldRules), await loadGame<GameModule>(newRules)];
  const heard: unknown[] = [];
  let over = false;
  const hooks: RoomHooks = {
    onTick: (ctx) => over && ctx.code === 'den' && ctx.endMatch(),
    onRoomResumed: () => heard.push('moved'),
    onMatchEnd: () => heard.push('ended'),
    onFinalState: (_ctx, { tick, result }) => heard.push({ scorePerTick: (result as number) / tick }),
  };
  const start = async (referee: string) => {
    const shared = { schema: oldGame.schema, redis: `redis://127.0.0.1:${port}`, log: () => undefined };
    const relay = await createRelay({
      ...shared,
      referee,
      hooks,
      room: { rematchMs: 0, replicasOnly: false },
    });
    t.after(() => relay.close());
    return relay;
  };
  const [old, newer] = [await start(oldRules), await start(newRules)];
  const veteran = await sit(t, old.url, oldGame);
  await playsOn(veteran, 30);

  const drained = old.drain();
  await playsOn(veteran, 60);
  const latecomer = await sit(t, newer.url, oldGame);
  assert.equal(latecomer.connection.playerSlot, 1);
  await assert.rejects(sit(t, newer.url, newGame), { reason: 'RulesMismatch' });
  await playsOn(await sit(t, newer.url, newGame, 'fresh'));

  over = true;
  await drained;
  await until('the final state is in', () => heard.length >= 2);
  assert.deepEqual(heard, ['ended', { scorePerTick: 1 }]);
});
