import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import type { Page } from 'playwright-core';
import type {} from '../../examples/fog/main.js';
import { until } from '../relay/support/sockets.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { serveDemo } from '../support/demo.js';
import { screenshot } from '../support/screenshot.js';
import { inSight } from '../support/sight.js';

const PATIENCE = { polling: 50, timeout: 120_000 };

/** The map's pixels that have been explored, and those of them that are walls. */
function explored(page: Page): Promise<{ ground: number; walls: number }> {
  return page.evaluate(() => {
    const map = document.getElementById('map') as HTMLCanvasElement;
    const { data } = map.getContext('2d').getImageData(0, 0, map.width, map.height);
    const counts = { ground: 0, walls: 0 };
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] > 0) counts.ground++;
      if (data[at] === 0x7d && data[at + 2] === 0xad) counts.walls++;
    }
    return counts;
  });
}

test('under 200 ms of lag a page walks and throws at once, and it keeps its map over a reload', async (t) => {
  const { url, close } = await serveDemo('fog', { referee: join(import.meta.dirname, 'rigged.ts') });
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), close()]));
  const page = await browser.newPage({ viewport: { width: 900, height: 560 } });
  page.setDefaultTimeout(PATIENCE.timeout);
  const errors = collectErrors(page);
  await page.goto(`${url}?room=den`);
  await inSight(page.getByText('(you)'));
  await page.evaluate(() => window.fog.connection.setConditions({ latencyMs: 200 }));
  await page.waitForFunction(() => window.fog.connection.stats.roundTripMs >= 200, undefined, PATIENCE);

  // No message can arrive while this runs, so all that it sees is predicted.
  const prompt = await page.evaluate(() => {
    const { runner, components } = window.fog;
    const own = runner.get(components.Player).explorer.get(0);
    const { x } = runner.get(components.Position).unsafe;
    const startX = x[own];
    for (const code of ['KeyA', 'KeyF']) dispatchEvent(new KeyboardEvent('keydown', { code }));
    for (let frame = 0; frame < 30 && x[own] === startX; frame++) runner.update(16);
    for (const code of ['KeyA', 'KeyF']) dispatchEvent(new KeyboardEvent('keyup', { code }));
    return { hasMoved: x[own] < startX, sparks: runner.get(components.Sparks).length };
  });
  assert.deepEqual(prompt, { hasMoved: true, sparks: 1 });

  await page.evaluate(() => {
    const { runner, components } = window.fog;
    runner.get(components.Banished).Verified.subscribe(() => (document.title = 'Banished'));
  });
  await until('a shade is banished', async () => {
    await page.mouse.click(700, 280);
    return (await page.title()) === 'Banished';
  });

  // The rigged game takes it to a far corner, from which the next page could not see all this again.
  const nearHearth = await explored(page);
  assert.ok(nearHearth.walls > 50, `${nearHearth.walls} pixels of wall`);
  await page.evaluate(() => window.fog.runner.addRPC(window.fog.components.Throw, { angle: 4 }));
  await until('it sees the corner', async () => (await explored(page)).ground > nearHearth.ground + 300);
  const both = await explored(page);
  await page.reload();
  await inSight(page.getByText('Amber (you)'));
  await until('the map is back', async () => {
    const { ground, walls } = await explored(page);
    return ground >= 0.98 * both.ground && walls >= 0.98 * both.walls;
  });
  await screenshot(page, 'fog-reloaded');

  await page.goto(`${url}?room=lair`);
  await inSight(page.getByText('(you)'));
  const corner = await page.evaluate(
    () =>
      document.querySelector<HTMLCanvasElement>('#map').getContext('2d').getImageData(12, 12, 1, 1).data[3],
  );
  assert.equal(corner, 0, "another maze does not get this one's map");
  await inSight(page.getByText('New room'));
  await page.getByText('Leave').click();
  await inSight(page.getByText('Write the rules once.'));
  assert.deepEqual(errors, []);
});
