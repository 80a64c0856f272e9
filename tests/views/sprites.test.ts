import assert from 'node:assert/strict';
import { after, test, type TestContext } from 'node:test';
import { fileURLToPath } from 'node:url';
import type { Page } from 'playwright-core';
import { launchChromium } from '../support/chromium.js';
import { servePage } from '../support/site.js';

const browser = await launchChromium();
after(() => browser.close());

async function open(t: TestContext, entry: string): Promise<Page> {
  const site = await servePage(fileURLToPath(new URL(entry, import.meta.url)));
  const page = await browser.newPage({ viewport: { width: 64, height: 64 } });
  t.after(() => page.close().then(() => site.close()));
  await page.goto(site.url);
  return page;
}

test('Pixi draws one sprite after a despawn is undone', async (t) => {
  const page = await open(t, 'pages/sprites.ts');
  assert.deepEqual(await page.evaluate(() => window.undoDespawn()), [
    { sprites: 1, lit: [9] },
    { sprites: 0, lit: [] },
    { sprites: 1, lit: [12] },
  ]);
});

test('a view takes its own Graphics contexts with it, and nothing that is shared', async (t) => {
  const page = await open(t, 'pages/ownership.ts');
  assert.equal(await page.evaluate(() => window.countFreed()), 1001);
  assert.deepEqual(await page.evaluate(() => window.countAfterSharing()), { partsLeft: 0, sharedLost: 0 });
});

test('a plain animation loop that began with performance.now() survives its negative first frame', async (t) => {
  const page = await open(t, 'pages/plain-loop.ts');
  await page.waitForFunction(() => window.loop && window.loop.view.x > 5);
  const { frameTimes, viewTimes } = await page.evaluate(() => {
    const { frameTimes, viewTimes } = window.loop!;
    return { frameTimes, viewTimes };
  });
  assert.ok(frameTimes[0] < 0);
  assert.deepEqual(viewTimes, [0, ...frameTimes.slice(1)]);
});
