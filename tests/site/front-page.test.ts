import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, test } from 'node:test';
import { WebSocket } from 'ws';
import { DEMOS } from '../../examples/site/demos.js';
import { serveDemos } from '../../examples/site/server.js';
import { MAX_NAME_BYTES } from '../../ts/network/protocol/index.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { inSight, obstaclesTo } from '../support/sight.js';
import { PHONE } from '../views/fingers.js';

const site = await serveDemos('127.0.0.1', 0);
const url = `http://127.0.0.1:${site.port}/`;
const browser = await launchChromium();
const page = await browser.newPage({ ...PHONE, deviceScaleFactor: 0.25 });
const errors = collectErrors(page);
page.setDefaultTimeout(120_000);
// The demos' own tests watch them play.
await page.addInitScript('window.requestAnimationFrame = () => 0;');
after(() => Promise.all([browser.close(), site.close()]));

test('the front page says what Retick is, and fits a phone', async () => {
  await page.goto(url);
  await inSight(
    page.getByText('Retick is a deterministic rollback engine'),
    page.getByText('Play the arena'),
  );
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  const widths = await page
    .locator('#demos img')
    .evaluateAll((images: HTMLImageElement[]) => images.map((image) => image.naturalWidth));
  assert.ok(widths.length > 0 && !widths.includes(0), `pictures are ${widths.join()} wide`);
});

for (const { folder, title } of DEMOS) {
  test(`it leads to ${title}, which comes compressed and gets a room from its own relay`, async () => {
    await page.goto(url);
    const script = page.waitForResponse(`${url}${folder}/main.js`);
    await page.locator('#demos').getByRole('heading', { name: title }).click();
    assert.equal((await script).headers()['content-encoding'], 'gzip');
    await page.waitForURL(`${url}${folder}/?room=*`);
    assert.deepEqual(errors, []);
  });
}

test("the swarm's card keeps off the player, and opens and closes", async () => {
  await page.goto(`${url}swarm/`);
  await page.waitForURL(`${url}swarm/?room=*`);
  const isPlayerCovered = async (): Promise<boolean> =>
    (await page.locator('canvas').evaluateAll(obstaclesTo))[0] !== '';
  assert.equal(await isPlayerCovered(), false);
  await page.getByText('Retick Swarm').tap();
  await inSight(page.getByText('drones awake'), page.getByText('F3 opens'), page.getByText('Leave'));
  await page.getByText('Retick Swarm').tap();
  assert.equal(await page.getByText('drones awake').isVisible(), false);
});

test('an overlong room code is explained in plain words, with a way on', async () => {
  for (const { folder } of DEMOS) {
    await page.goto(`${url}${folder}/?room=${'é'.repeat(MAX_NAME_BYTES / 2)}x`);
    await inSight(page.getByText('No room has that code'), page.getByText('All demos'));
  }
  await page.getByText('New room').click();
  await page.waitForURL(/\?room=K7XW/);
  assert.equal((await fetch(`${url}arena/?room=${'x'.repeat(MAX_NAME_BYTES)}`)).status, 200);
});

test('each experiment names a button of the arena', async () => {
  const [front, arena] = await Promise.all(
    ['', 'arena/'].map(async (path) => (await fetch(url + path)).text()),
  );
  const ids = [...front.matchAll(/\?try=(\w+)/g)].map(([, id]) => id);
  assert.equal(ids.length, 6);
  for (const id of ids) assert.ok(arena.includes(`id="${id}"`), id);
});

test('other addresses get a redirect, plain bytes or a refusal', async () => {
  assert.equal((await fetch(`${url}arena?room=A`)).url, `${url}arena/?room=A`);
  assert.equal((await fetch(`${url}arena/server.ts`)).status, 404);
  for (const encoding of ['identity', 'gzip;q=0']) {
    const plain = await fetch(url, { headers: { 'accept-encoding': encoding } });
    assert.equal(plain.headers.get('content-encoding'), null);
    assert.match(await plain.text(), /^<!doctype html>/);
  }
  await once(new WebSocket(`ws://127.0.0.1:${site.port}/nowhere/`), 'error');
});
