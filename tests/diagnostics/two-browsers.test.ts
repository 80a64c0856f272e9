import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Replay } from 'retick';
import { createRelay } from 'retick/server';
import { forPlayers } from '../../relay-server/room/desync/players-copy.js';
import { chromium, firefox } from '../../ts/tools/cli/engines/browsers.js';
import { bundleScript } from '../../ts/tools/cli/engines/bundle-script.js';
import { runOnEngine } from '../../ts/tools/cli/engines/run-on-engine.js';
import { encodeDesyncReport, parseDesyncReport } from '../../ts/network/desync/desync-report.js';
import { retick } from '../replay/support.js';
import { outputOf } from '../support/process.js';
import { bundle } from '../support/site.js';
import { tempDir } from '../support/temp-dir.js';
import * as game from './one-browser-game.js';
import type { PageOutcome } from './player-page.js';

/** Minified, as in a release, so that the system's name has to come from the game's module. */
async function pageScript(serverUrl: string): Promise<string> {
  const minified = await bundle(join(import.meta.dirname, 'player-page.ts'), { minify: true });
  const page = join(tempDir({ 'page.js': minified }), 'page.js');
  return bundleScript({ page }, `page.play(${JSON.stringify(serverUrl)})`);
}

test('a desync planted in one of two real browsers is repaired and explained', async (context) => {
  const folder = tempDir();
  let onJoin = (): void => undefined;
  const firstJoined = new Promise<void>((resolve) => (onJoin = resolve));
  const relay = await createRelay({
    schema: game.schema,
    // At this rate a browser that a busy machine starves still has every tick that the report needs.
    room: { maxPlayers: game.config.maxPlayers, fps: 20 },
    replayDirectory: folder,
    hooks: { onMatchStart: () => onJoin() },
    log: () => undefined,
  });
  context.after(() => relay.close());

  const script = await pageScript(relay.url);
  const playing = runOnEngine(chromium, script);
  await Promise.race([firstJoined, playing]);
  const [first, second] = (await Promise.all([playing, runOnEngine(firefox, script)])) as PageOutcome[];
  await relay.close();

  assert.equal(first.repairs + second.repairs, 1);
  assert.ok(first.divergences > 0 && second.divergences > 0);
  assert.deepEqual([second.lastTick, second.lastHash], [first.lastTick, first.lastHash]);

  const pathOf = (extension: string): string =>
    join(folder, readdirSync(folder).find((name) => name.endsWith(extension)) ?? 'missing');
  const replay = Replay.parse(readFileSync(pathOf('.replay')));
  const { tick } = Array.from({ length: first.lastTick }, (_, at) => replay.inputsAt(at) ?? [])
    .flat()
    .filter(({ payload }) => payload.length === 1 && payload[0] === game.HOMING_POWER)[0];
  const playersCopy = [...encodeDesyncReport(forPlayers(parseDesyncReport(readFileSync(pathOf('.desync')))))];
  assert.deepEqual([first.report, second.report], [playersCopy, playersCopy]);

  // The first player's state wins a tie, unless a busy machine has stalled that player.
  const [values, browsers] =
    second.repairs === 1
      ? ['0.5 here, 0.50000006 there', /here .*Chrome.*\n +there .*Firefox/]
      : ['0.50000006 here, 0.5 there', /here .*Firefox.*\n +there .*Chrome/];
  const module = join(import.meta.dirname, 'one-browser-game.ts');
  const output = await outputOf(retick('explain', pathOf('.desync'), '--game', module));
  assert.equal(output.split('\n')[0], `tick ${tick}, HomingSystem, entity 3, Velocity.x: ${values}`);
  assert.match(output, browsers);
});
