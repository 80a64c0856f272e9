import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { launchChromium } from '../support/chromium.js';
import { servePage } from '../support/site.js';

test('Pixi draws one sprite after a despawn is undone', async (t) => {
  const site = await servePage(fileURLToPath(new URL('pages/sprites.ts', import.meta.url)));
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), site.close()]));
  const page = await browser.newPage({ viewport: { width: 64, height: 64 } });
  await page.goto(site.url);

  assert.deepEqual(await page.evaluate(() => window.undoDespawn()), [
    { sprites: 1, lit: [9] },
    { sprites: 0, lit: [] },
    { sprites: 1, lit: [12] },
  ]);
});
