import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import type { Page } from 'playwright-core';
import { createRelay } from 'retick/server';
import { rootDir } from '../../scripts/lib/project.js';
import { launchChromium } from '../support/chromium.js';
import { bundle, servePage } from '../support/site.js';
import { schema } from './game/game.js';

async function seatFoundBy(page: Page): Promise<string> {
  await page.waitForFunction(() => document.title !== '');
  return page.title();
}

test('a seat passes to the refreshed page, but not to a copy of the tab, nor after leaving', async (t) => {
  const [browser, site] = await Promise.all([
    launchChromium(),
    servePage(join(rootDir, 'tests/client/seat-page.ts')),
  ]);
  t.after(() => Promise.all([browser.close(), site.close()]));
  const page = await browser.newPage();
  await page.goto(site.url);
  assert.equal(await seatFoundBy(page), 'none');
  await page.reload();
  assert.equal(await seatFoundBy(page), 'x');

  // A page opened by another starts with a copy of its session storage, as a duplicated tab does.
  const [copy] = await Promise.all([
    page.waitForEvent('popup'),
    page.evaluate(() => void open(location.href)),
  ]);
  assert.equal(await seatFoundBy(copy), 'none');
  await page.reload();
  assert.equal(await seatFoundBy(page), 'xx');

  await page.evaluate(() => dispatchEvent(new Event('leave')));
  await page.reload();
  assert.equal(await seatFoundBy(page), 'none');
});

test('a browser bundle of the client holds no server code', async () => {
  const code = await bundle(join(rootDir, 'ts/network/client/index.ts'));
  assert.match(code, /class RelayConnection|RelayConnection = class/);
  assert.doesNotMatch(code, /relay-server\/|WebSocketServer|["']node:|ws\/lib\//);
});

test('two connections on one page each get their own seat back', async (t) => {
  const [browser, site, relay] = await Promise.all([
    launchChromium(),
    servePage(join(rootDir, 'tests/client/two-seats-page.ts')),
    createRelay({ schema, room: { maxPlayers: 4 } }),
  ]);
  t.after(() => Promise.all([browser.close(), site.close(), relay.close()]));
  const page = await browser.newPage();
  await page.goto(`${site.url}#${relay.url}`);
  const seats = await seatFoundBy(page);
  assert.match(seats, /^(0 \w{32},1 \w{32}|1 \w{32},0 \w{32})$/);
  for (let reloads = 0; reloads < 3; reloads++) {
    await page.reload();
    assert.equal(await seatFoundBy(page), seats);
  }
});
