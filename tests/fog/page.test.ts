import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import type { BrowserContextOptions, Page } from 'playwright-core';
import type { RoomSummary, RoomTelemetry } from 'retick/replication';
import type {} from '../../examples/fog/main.js';
import { until } from '../relay/support/sockets.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { serveDemo } from '../support/demo.js';
import { FEWER_FRAMES } from '../support/light-pages.js';
import { screenshot } from '../support/screenshot.js';
import { inSight } from '../support/sight.js';

const PATIENCE = { polling: 50, timeout: 120_000 };

/** The share of the canvas that the lantern's warm light falls on. */
function litShare(page: Page): Promise<number> {
  return page.evaluate(() => {
    const canvas = document.querySelector('canvas') as HTMLCanvasElement;
    const { data } = (canvas.getContext('2d') as CanvasRenderingContext2D).getImageData(
      0,
      0,
      canvas.width,
      canvas.height,
    );
    let lit = 0;
    for (let at = 0; at < data.length; at += 4) if (data[at] > data[at + 2] + 10) lit++;
    return lit / (data.length / 4);
  });
}

const sees = (page: Page, explorers: number): Promise<unknown> =>
  page.waitForFunction(
    (count) => window.fog?.runner.get(window.fog.components.Explorers).length === count,
    explorers,
    PATIENCE,
  );

test('players fade into the fog and out of it, the referee names the winner, and they play again', async (t) => {
  const { url, relay, close } = await serveDemo('fog', { referee: join(import.meta.dirname, 'rigged.ts') });
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), close()]));
  const open = async (options: BrowserContextOptions): Promise<{ page: Page; errors: string[] }> => {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(PATIENCE.timeout);
    const errors = collectErrors(page);
    await page.addInitScript(FEWER_FRAMES);
    await page.goto(`${url}?room=den`);
    return { page, errors };
  };
  const { page, errors } = await open({ viewport: { width: 1100, height: 680 } });
  await inSight(page.locator('#world'), page.locator('#map'), page.getByText('(you)'));
  let brightShare = 0;
  await until('the lantern is lit', async () => (brightShare = await litShare(page)) > 0.1);
  await page.keyboard.down('Space');
  await until('the lantern is dim', async () => (await litShare(page)) < 0.7 * brightShare);
  await page.keyboard.up('Space');

  const phone = await open({ viewport: { width: 380, height: 700 }, hasTouch: true, isMobile: true });
  await Promise.all([sees(page, 2), sees(phone.page, 2), inSight(phone.page.getByText('Sky (you)'))]);
  await screenshot(phone.page, 'fog-phone.png');
  await screenshot(page, 'fog');

  const [{ matchId }] = (await (await fetch(`${relay.telemetryUrl}/rooms`)).json()) as RoomSummary[];
  const { world } = (await (await fetch(`${relay.telemetryUrl}/rooms/${matchId}`)).json()) as RoomTelemetry;
  const held = Number(/holds (\d+) entities/.exec(await page.locator('#traffic').innerText())?.[1]);
  assert.ok(held > 5 && held < (world?.entities ?? 0) / 3, `The page holds ${held} of ${world?.entities}`);

  await phone.page.getByText('Dim', { exact: true }).hover();
  await phone.page.mouse.down();
  await page.keyboard.down('KeyA');
  await sees(phone.page, 1);
  await page.keyboard.up('KeyA');
  await page.keyboard.down('KeyD');
  await sees(phone.page, 2);
  await page.keyboard.up('KeyD');
  await phone.page.mouse.up();
  await page.keyboard.press('F3');
  for (const text of ['snapshots', 'Player of player 1']) await inSight(page.getByText(text));
  await screenshot(page, 'fog-panel');
  await page.keyboard.press('F3');

  await phone.page.keyboard.down('KeyD');
  await Promise.all([inSight(page.getByText('Sky wins')), inSight(phone.page.getByText('You win'))]);
  await phone.page.keyboard.up('KeyD');
  await screenshot(page, 'fog-won');
  await page.getByText('Play again').click();
  await inSight(page.getByText('Waiting for the others'));
  await phone.page.getByText('Play again').click();
  await inSight(page.getByText(/Sky0 \/ 15/));
  await phone.page.evaluate(() => window.fog.connection.close());
  await Promise.all([inSight(phone.page.getByText('New game')), sees(page, 1)]);
  assert.deepEqual([errors, phone.errors], [[], []]);
});
