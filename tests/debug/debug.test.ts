import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import type { Server } from 'node:http';
import { join } from 'node:path';
import { after, test } from 'node:test';
import type { Locator, Page } from 'playwright-core';
import { Replay, verifyReplay } from 'retick';
import { createRelay } from 'retick/server';
import { retick } from 'retick/vite';
import { build, createServer, type InlineConfig, type Rolldown } from 'vite';
import { sourceAliases } from '../../scripts/lib/entries.js';
import { gameWith, schema } from '../client/game/game.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { FEWER_FRAMES } from '../support/light-pages.js';
import { screenshot } from '../support/screenshot.js';
import { inSight } from '../support/sight.js';
import { tempDir } from '../support/temp-dir.js';

const config: InlineConfig = {
  root: join(import.meta.dirname, 'page'),
  configFile: false,
  logLevel: 'silent',
  cacheDir: tempDir(),
  plugins: [retick({ schema: false })],
  resolve: { alias: [...sourceAliases] },
  // Unbundled, the engine's source is hundreds of requests for each page.
  optimizeDeps: { include: ['retick', 'retick/client', 'retick/debug'] },
};
const vite = await createServer({
  ...config,
  server: { host: '127.0.0.1', port: 0, watch: null, fs: { strict: false } },
});
await vite.listen();
const [url] = vite.resolvedUrls!.local;
const relay = await createRelay({
  schema,
  server: vite.httpServer as Server,
  path: '/relay',
  log: () => undefined,
});
const browser = await launchChromium();
after(async () => {
  await browser.close();
  await relay.close();
  await vite.close();
});

async function open(path: string, width = 900): Promise<{ page: Page; errors: string[] }> {
  const page = await browser.newPage({ viewport: { width, height: 1000 } });
  page.setDefaultTimeout(30_000);
  const errors = collectErrors(page);
  await page.addInitScript(FEWER_FRAMES);
  await page.goto(url + path);
  return { page, errors };
}

async function openGame(path: string): ReturnType<typeof open> {
  const opened = await open(path);
  await opened.page.waitForFunction(() => window.debugged?.runner.Simulation.verifiedTick > 0);
  return opened;
}

async function save(page: Page, label: string): Promise<Uint8Array> {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: label, exact: true }).click(),
  ]);
  return readFileSync(await download.path());
}

async function slide(slider: Locator, value: number): Promise<void> {
  await slider.click();
  await slider.fill(String(value));
}

test('the panel opens on F3, inspects entities, and saves a replay that verifies', async () => {
  const { page, errors } = await openGame('?offline');
  const panel = page.getByRole('complementary');
  assert.equal(await panel.isVisible(), false);
  await page.keyboard.press('F3');
  await inSight(panel.getByText('WalkSystem'));
  await inSight(panel.getByText('Walker of player 0'));
  await page.waitForFunction(() => window.debugged.runner.Simulation.tick > 70);
  const replay = Replay.parse(await save(page, 'Save replay'));
  const verdict = await verifyReplay(
    replay,
    gameWith(() => {}),
  );
  assert.equal(verdict.mismatch, undefined);
  assert.ok(verdict.hashes > 1);

  await page.evaluate(() => window.debugged.runner.dispose());
  await panel.getByRole('combobox').selectOption('Spark');
  await panel.getByRole('cell', { name: 'Spark', exact: true }).first().click();
  await inSight(panel.getByText(/shard 0, version \d+/));
  await inSight(panel.getByText('speed'));
  assert.equal(await page.evaluate(() => window.debugged.presses), 0);
  await page.keyboard.press('F3');
  assert.equal(await panel.isVisible(), false);
  assert.deepEqual(errors, []);
  await page.close();
});

test('a game with no view for replays still has a viewer, which lists its entities', async () => {
  const { page, errors } = await openGame('?offline');
  await page.waitForFunction(() => window.debugged.runner.Simulation.tick > 70);
  await page.keyboard.press('F3');
  await page.getByRole('button', { name: 'Replay', exact: true }).click();
  const viewer = page.locator('[data-retick=replay]');
  await inSight(viewer.getByText('Walker of player 0'), viewer.getByRole('button', { name: 'Play' }));
  const lastState = await viewer.locator('.fields').textContent();
  const replay = Replay.parse(await save(page, 'Save'));
  await inSight(viewer.getByText(`tick ${replay.lastTick}`));
  // From the end, play and pause within one frame.
  await page.evaluate(() => {
    for (let press = 0; press < 2; press++) dispatchEvent(new KeyboardEvent('keydown', { code: 'Space' }));
  });
  await viewer.getByRole('slider').fill('3');
  await inSight(viewer.getByText(/tick\s3$/));
  await viewer.locator('.fields').filter({ hasNotText: lastState! }).waitFor();
  await page.keyboard.press('Escape');
  assert.equal(await viewer.count(), 0);
  assert.equal(await page.evaluate(() => window.debugged.presses), 0);
  assert.deepEqual(errors, []);
  await page.close();
});

test('the panel worsens the link, shows a desync in red, and saves its report', async () => {
  const other = await openGame('?room=panel');
  const { page, errors } = await openGame('?room=panel');
  await page.keyboard.press('F3');
  await slide(page.getByRole('slider', { name: 'latency' }), 150);
  await page.waitForFunction(() => window.debugged.connection.stats.roundTripMs >= 150);
  await inSight(page.getByRole('row', { name: /^pace (full|limited) tick cost [\d.]+ ms/ }));
  await inSight(page.getByRole('row', { name: /^transfer/ }));
  await slide(page.getByRole('slider', { name: 'loss' }), 10);
  assert.equal(await page.evaluate(() => window.debugged.connection.conditions.loss), 0.1);
  await inSight(page.getByRole('row', { name: /^path datagrams loss [1-9][\d.]*%/ }));
  await inSight(page.getByText('2 agree').first());
  await page.getByRole('button', { name: 'Save desync report' }).click();
  await inSight(page.getByText('This room has had no desync.'));

  await page.evaluate(async () => {
    const provider = window.debugged.runner
      .InputProviderInstance as import('retick/client').RelayInputProvider;
    window.debugged.faults = 1;
    await new Promise((resolve) => provider.onDesyncReport.subscribe(resolve));
  });
  // Between two players the report can come of a tie, before anyone is blamed.
  const mismatch = page.getByRole('row', { name: 'player 1 differs' }).first();
  await inSight(mismatch);
  await page.evaluate(() => (window.debugged.faults = 0));
  // The table reuses its rows, so a row's text and colour must be read at one moment.
  const colours = await page
    .getByRole('table')
    .filter({ has: mismatch })
    .evaluate((table) =>
      [...table.querySelectorAll('tr')]
        .filter((row) => row.textContent.includes('differs'))
        .map((row) => getComputedStyle(row).backgroundColor),
    );
  assert.deepEqual(new Set(colours), new Set(['rgb(74, 21, 27)']));
  assert.ok((await save(page, 'Save desync report')).length > 100);
  await screenshot(page, 'panel');

  await page.getByRole('button', { name: /Disconnect/ }).click();
  await inSight(page.getByRole('cell', { name: 'reconnecting' }));
  await page.waitForFunction(() => window.debugged.connection.stats.reconnects > 0);
  assert.deepEqual([...errors, ...other.errors], []);
  await Promise.all([page.close(), other.page.close()]);
});

test('the dev player seats players in one room, each with its own link', async () => {
  const { page, errors } = await open('dev-player?players=3', 1400);
  const describe = async (number: number) => {
    const frame = page.frame(`player-${number}`)!;
    await frame.waitForFunction(() => window.debugged?.connection.state === 'connected');
    return frame.evaluate(() => {
      const { room, playerSlot, conditions } = window.debugged.connection;
      return { room, playerSlot, latencyMs: conditions.latencyMs, loss: conditions.loss };
    });
  };
  await slide(page.getByRole('slider', { name: 'latency' }).first(), 30);
  await slide(page.getByRole('slider', { name: 'loss' }).first(), 5);
  await page.getByRole('button', { name: 'Add player' }).click();
  await inSight(page.getByText(/rollbacks/).nth(3), page.locator('iframe[name=player-4]'));
  const players = await Promise.all([1, 2, 3, 4].map(describe));
  assert.deepEqual(
    players.map(({ latencyMs }) => latencyMs),
    [30, 60, 120, 180],
  );
  assert.deepEqual(
    players.map(({ loss }) => loss),
    [0.05, 0, 0, 0],
  );
  assert.deepEqual(players.map(({ playerSlot }) => playerSlot).sort(), [0, 1, 2, 3]);
  assert.equal(new Set(players.map(({ room }) => room)).size, 1);
  await screenshot(page, 'dev-player');

  // As Vite does after an edit.
  const reloads = [1, 2].map((number) =>
    page.waitForEvent('framenavigated', (frame) => frame.name() === `player-${number}`),
  );
  for (const index of [0, 1]) await page.getByRole('button', { name: 'Reload' }).nth(index).click();
  await Promise.all(reloads);
  assert.deepEqual(await Promise.all([1, 2].map(describe)), players.slice(0, 2));
  assert.deepEqual(errors, []);

  await page.goto(`${url}dev-player?players=9`);
  await inSight(page.getByText('2 to 8 players'));
  await page.close();
});

test('a production build has the panel that it imports, and no dev player', async () => {
  const { output } = (await build({ ...config, build: { write: false } })) as Rolldown.RolldownOutput;
  const text = output.map((file) => ('code' in file ? file.code : String(file.source))).join();
  assert.match(text, /Retick debug panel/);
  assert.doesNotMatch(text, /dev.player/i);
});
