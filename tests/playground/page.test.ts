import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import type { Page } from 'playwright-core';
import { config } from '../../examples/playground/game/index.js';
import type {} from '../../examples/playground/main.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { serveDemo } from '../support/demo.js';
import { screenshot } from '../support/screenshot.js';
import { inSight } from '../support/sight.js';

const PATIENCE = { polling: 100, timeout: 120_000 };

const browser = await launchChromium();
after(() => browser.close());

async function pointAt(page: Page, x: number, y: number): Promise<void> {
  const at = await page.evaluate((point) => window.playground.camera.toScreen(point), { x, y });
  await page.mouse.move(at.x, at.y);
}

test('one player lifts the ball, another sees it, and F3 draws the physics over it', async (t) => {
  const demo = await serveDemo('playground');
  t.after(() => demo.close());
  const page = await browser.newPage({ viewport: { width: 1100, height: 640 } });
  const phone = await browser.newPage({
    viewport: { width: 380, height: 700 },
    hasTouch: true,
    isMobile: true,
  });
  t.after(() => Promise.all([page.close(), phone.close()]));
  const errors = [page, phone].map(collectErrors);
  for (const each of [page, phone]) {
    each.setDefaultTimeout(PATIENCE.timeout);
    await each.goto(`${demo.url}?room=yard`);
  }
  await inSight(page.getByText('2 players'), phone.getByText('2 players'), phone.getByText('Blast'));

  await pointAt(page, 7, 4.5);
  await page.mouse.down();
  await page.waitForFunction(
    () => window.playground.runner.get(window.playground.components.Player).grip.some(Boolean),
    undefined,
    PATIENCE,
  );
  await pointAt(page, -4, 12);
  await phone.waitForFunction(
    () => {
      const { runner, components } = window.playground;
      const { paint } = runner.get(components.Look).unsafe;
      return runner.get(components.Transform2d).unsafe.positionY[paint.indexOf(components.Paint.Steel)] > 10;
    },
    undefined,
    PATIENCE,
  );
  await screenshot(phone, 'playground-phone');

  await page.keyboard.press('F3');
  const overlay = page.locator('canvas[aria-label=Physics]');
  const hasGroundLine = (canvas: HTMLCanvasElement): boolean => {
    const [onGround, below] = [0, -1].map((height) => {
      const { x, y } = window.playground.camera.toScreen({ x: -19.5, y: height });
      return canvas
        .getContext('2d')!
        .getImageData(x, y - 1, 1, 3)
        .data.some(Boolean);
    });
    return onGround && !below;
  };
  await page.waitForFunction(hasGroundLine, await overlay.elementHandle(), PATIENCE);
  await screenshot(page, 'playground');
  await page.keyboard.press('F3');
  await overlay.waitFor({ state: 'hidden' });
  assert.deepEqual(errors.flat(), []);
});

test('a full room offers to be watched, its replay is drawn, and Leave frees the seat', async (t) => {
  const demo = await serveDemo('playground', { room: { maxPlayers: 1, fps: config.fps } });
  t.after(() => demo.close());
  const [player, watcher] = await Promise.all(
    [0, 1].map(() => browser.newPage({ viewport: { width: 380, height: 600 } })),
  );
  t.after(() => Promise.all([player.close(), watcher.close()]));
  await player.goto(`${demo.url}?room=yard`);
  await inSight(player.getByText('1 player'));
  await watcher.goto(player.url());
  await inSight(watcher.getByText('This room is full.'));
  await watcher.getByText('Watch it').click();
  await inSight(watcher.getByText('1 player'));
  assert.equal(await watcher.getByText('Blast').isVisible(), false);

  await player.keyboard.press('F3');
  await player.getByRole('button', { name: 'Replay', exact: true }).click();
  await inSight(player.getByRole('slider'), player.locator('body > canvas'));
  await screenshot(player, 'playground-replay');
  await player.keyboard.press('Escape');
  await player.getByText('Leave').click();
  await inSight(watcher.getByText('0 players'));
});
