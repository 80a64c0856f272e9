import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { after, test, type TestContext } from 'node:test';
import type { Page } from 'playwright-core';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { servePage } from '../support/site.js';
import { fingersOn, PHONE } from './fingers.js';

const entry = fileURLToPath(new URL('pages/react.tsx', import.meta.url));
const site = await servePage(entry, '<meta name="viewport" content="width=device-width">');
const browser = await launchChromium();
after(() => Promise.all([browser.close(), site.close()]));

async function open(t: TestContext, mode = ''): Promise<Page> {
  const page = await browser.newPage(PHONE);
  const errors = collectErrors(page);
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(`${site.url}?${mode}`);
  return page;
}

const lifetimes = (page: Page): Promise<number[]> =>
  page.evaluate(() => [window.probe.opened, window.probe.closed]);

async function passFrames(page: Page): Promise<void> {
  for (let i = 0; i < 5; i++) await page.evaluate(() => new Promise(requestAnimationFrame));
}

test('under StrictMode there is one runner, each signal comes once, and the newest drainInputs is used', async (t) => {
  const page = await open(t);
  await page.waitForSelector('#names:text-is("1")');
  await page.click('button');
  await page.waitForSelector('#names:text-is("1,2")');
  const born = await page.evaluate(() => window.probe.born);
  assert.deepEqual(born, ['predicted 1', 'verified 1', 'predicted 2', 'verified 2']);
  assert.deepEqual(await lifetimes(page), [1, 0]);
});

test('frames that leave the selected state alone render nothing, and unmounting stops them', async (t) => {
  const page = await open(t);
  const counts = (): Promise<{ frames: number; renders: number }> =>
    page.evaluate(() => ({ frames: window.probe.frames, renders: window.probe.renders }));
  await page.waitForSelector('#names:text-is("1")');
  const before = await counts();
  await page.waitForFunction((frames) => window.probe.frames > frames + 10, before.frames);
  assert.equal((await counts()).renders, before.renders);

  await page.evaluate(() => window.probe.unmount());
  const atUnmount = await counts();
  await passFrames(page);
  assert.deepEqual(await counts(), atUnmount);
  assert.deepEqual(await lifetimes(page), [1, 1]);
});

test('a selected column renders again when its contents change', async (t) => {
  const page = await open(t);
  await page.click('button');
  await page.waitForSelector('#names:text-matches("2")');
  await passFrames(page);
  assert.match(await page.innerText('#column'), /2/);
});

test('unmounting while it connects closes the provider at once, and starts nothing', async (t) => {
  const page = await open(t, 'slow');
  await page.waitForSelector('#loading');
  await page.waitForFunction(() => window.probe.opened === 1);
  await page.evaluate(() => window.probe.unmount());
  assert.deepEqual(await lifetimes(page), [1, 1]);
  await page.evaluate(() => window.probe.finishOpening());
  await passFrames(page);
  assert.deepEqual(await page.evaluate(() => [window.probe.frames, window.probe.born]), [0, []]);
});

test('the virtual joystick reaches drainInputs', async (t) => {
  const page = await open(t);
  const fingers = await fingersOn(page);
  await page.waitForSelector('#names:text-is("1")');
  await fingers.press([200, 400]);
  await fingers.drag([100, 400]);
  await page.waitForFunction(() => window.probe.stickX === -1);
  assert.equal(await page.locator('.retick-joystick').count(), 1);
  await fingers.lift();
  await page.waitForFunction(() => window.probe.stickX === 0);
});

test('failures reach renderError, or else an error boundary', async (t) => {
  assert.match(await (await open(t, 'broken')).innerText('#failure'), /The system broke/);
  assert.equal(await (await open(t, 'refused')).innerText('#caught'), 'The room is full');
  assert.match(await (await open(t, 'orphan')).innerText('#caught'), /needs a <RunnerProvider>/);
});

test('a game that a system stopped comes back when a state starts it again, as a repair does', async (t) => {
  const page = await open(t, 'broken');
  await page.waitForSelector('#failure');
  await page.evaluate(() => {
    window.probe.isMended = true;
    const simulation = window.probe.runner?.Simulation;
    simulation?.loadState(simulation.exportState());
  });
  await page.getByRole('button', { name: 'Next' }).click({ timeout: 10_000 });
  await page.waitForFunction(() => (window.probe.runner?.Simulation.tick ?? 0) > 3);
  assert.equal(await page.locator('#failure').count(), 0);
  assert.deepEqual(await lifetimes(page), [1, 0]);
});
