import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import type { Page } from 'playwright-core';
import type {} from '../../examples/playground/main.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { serveDemo } from '../support/demo.js';
import { inSight } from '../support/sight.js';

const PATIENCE = { polling: 100, timeout: 120_000 };

async function screenshot(page: Page, name: string): Promise<void> {
  if (process.env.RETICK_SCREENSHOTS)
    await page.screenshot({ path: join(process.env.RETICK_SCREENSHOTS, name) });
}

async function pointAt(page: Page, x: number, y: number): Promise<void> {
  const at = await page.evaluate((point) => window.playground.camera.toScreen(point), { x, y });
  await page.mouse.move(at.x, at.y);
}

test('one player lifts the ball, another sees it, and F3 draws the physics over it', async (t) => {
  const demo = await serveDemo('playground');
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), demo.close()]));
  const page = await browser.newPage({ viewport: { width: 1100, height: 640 } });
  const phone = await browser.newPage({
    viewport: { width: 380, height: 700 },
    hasTouch: true,
    isMobile: true,
  });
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
  await screenshot(phone, 'playground-phone.png');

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
  await screenshot(page, 'playground.png');
  await page.keyboard.press('F3');
  await overlay.waitFor({ state: 'hidden' });
  assert.deepEqual(errors.flat(), []);
});
