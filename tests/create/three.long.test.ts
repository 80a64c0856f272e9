import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, test, type TestContext } from 'node:test';
import type { Page } from 'playwright-core';
import type { ECSRunner } from 'retick';
import type { RelayInputProvider } from 'retick/client';
import { packedTarball } from '../../scripts/lib/pack.js';
import { RUNNER_EVENT } from '../../ts/network/client/frame-notice.js';
import { readManifest } from '../../ts/tools/cli/own-package.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { outputOf } from '../support/process.js';
import { screenshot } from '../support/screenshot.js';
import { inSight } from '../support/sight.js';
import { tempDir } from '../support/temp-dir.js';
import { Project } from './project.js';

declare const window: Window & { runner?: ECSRunner };

const QUICK = ['--prefer-offline', '--no-audit', '--no-fund'];

/** WebGL in software would keep a page from the relay's pace, so frames are few, and painted only when asked for. */
const FEW_FRAMES = `
  const request = requestAnimationFrame;
  window.requestAnimationFrame = (draw) => setTimeout(() => request(draw), window.isPainting ? 1000 : 100);
  const gl = WebGL2RenderingContext.prototype;
  for (const name of ['clear', 'drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced']) {
    const paint = gl[name];
    gl[name] = function (...args) { if (window.isPainting) paint.apply(this, args); };
  }`;

/** Runs in the page. What share of the next painted frame is green. */
const GRASS_SHARE = `new Promise((resolve) => {
  window.isPainting = true;
  const { clear } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.clear = function (mask) {
    clear.call(this, mask);
    queueMicrotask(() => {
      const copy = new OffscreenCanvas(20, 20).getContext('2d');
      copy.drawImage(this.canvas, 0, 0, 20, 20);
      const { data } = copy.getImageData(0, 0, 20, 20);
      resolve(data.filter((green, i) => i % 4 === 1 && green > data[i - 1] + 30 && green > data[i + 1] + 30).length / 400);
    });
    WebGL2RenderingContext.prototype.clear = clear;
  };
})`;

/** Frees the pointer at once: under a lock the headless shell is so busy that the page gets no messages. */
const NOTE_LOCK = `document.addEventListener('pointerlockchange', () => {
  window.wasLocked ||= document.pointerLockElement !== null;
  document.exitPointerLock();
})`;

const parent = new Project(tempDir());
const project = new Project(join(parent.folder, 'island'));
const browser = await launchChromium();
after(() => browser.close());

before(async () => {
  const npx = ['exec', '--yes', ...QUICK, '--package', packedTarball(), '--'];
  await outputOf(parent.npm(...npx, 'retick', 'create', 'island', '--template', 'three'));
  await outputOf(project.npm('install', ...QUICK));
});

async function open(t: TestContext, url: string, errors: string[][], isPhone = false): Promise<Page> {
  const viewport = isPhone ? { width: 240, height: 420 } : { width: 420, height: 260 };
  const page = await browser.newPage({ viewport, hasTouch: isPhone });
  t.after(() => page.close());
  page.setDefaultTimeout(180_000);
  errors.push(collectErrors(page));
  // A game tells the frame that it is in of its runner.
  await page.addInitScript(`
    const frame = new EventTarget();
    frame.addEventListener('${RUNNER_EVENT}', ({ detail }) => (window.runner = detail));
    Object.defineProperty(window, 'frameElement', { value: frame });`);
  await page.addInitScript(FEW_FRAMES);
  await page.goto(url);
  await inSight(page.getByText('You', { exact: true }));
  return page;
}

/** Waits until the relay has told the page that `count` players had one hash, on a tick after the page's own. */
async function assertAgreement(page: Page, count: number): Promise<void> {
  const since = await page.evaluate(() => window.runner!.Simulation.tick);
  const outcome = await page.waitForFunction(
    ([since, count]) => {
      const { rows } = (window.runner!.InputProviderInstance as RelayInputProvider).hashes;
      if (rows.some(({ differing }) => differing.length > 0)) return 'differed';
      return rows.some(({ tick, agreeing }) => tick > since && agreeing.length === count) && 'agreed';
    },
    [since, count],
    { polling: 100 },
  );
  assert.equal(await outcome.jsonValue(), 'agreed');
}

test('it has nothing of Pixi, and passes its own checks', async () => {
  assert.equal(readManifest(project.folder).dependencies?.['pixi.js'], undefined);
  await outputOf(project.npm('run', 'typecheck'));
  await outputOf(project.npm('run', 'lint'));
  assert.match(await outputOf(project.npm('test')), /pass 8/);
});

test('two pages play, a third joins late, and all agree', async (t) => {
  // Three pages must keep up with the relay's real clock, on a machine that is running other tests too.
  project.edit('src/game/rules.ts', 'FPS = 60', 'FPS = 15');
  await project.buildUnderPolicy();
  const port = await project.serve(t, ['start', '--', '--port', '0'], /"port":(\d+),/);
  const errors: string[][] = [];
  const first = await open(t, `http://127.0.0.1:${port}`, errors);
  const second = await open(t, first.url(), errors);

  // The first player runs over the hill, which has a star on it, while the second runs at the ramp.
  const hasScored = (page: Page) => page.locator('#scores li:not([data-score="0"])', { hasText: 'Player 1' });
  for (const key of ['KeyD', 'KeyW']) await second.keyboard.down(key);
  await second.keyboard.press('Space');
  await first.keyboard.down('KeyA');
  await inSight(hasScored(second));
  await first.keyboard.up('KeyA');
  await second.keyboard.press('KeyE');
  await assertAgreement(first, 2);

  const third = await open(t, first.url(), errors, true);
  await inSight(hasScored(third));
  await third.locator('#jump').tap();
  await first.evaluate(NOTE_LOCK);
  await first.locator('canvas').click();
  await first.waitForFunction('window.wasLocked && !document.pointerLockElement', null, { polling: 100 });
  await Promise.all([first, second, third].map((page) => assertAgreement(page, 3)));
  await second.close();
  for (const [name, page] of Object.entries({ three: first, 'three-phone': third })) {
    const share = await page.evaluate<number>(GRASS_SHARE);
    await screenshot(page, name);
    await page.close();
    assert.ok(share > 0.05 && share < 0.9, `Grass covers ${share} of the picture`);
  }
  assert.deepEqual(errors.flat(), []);
});
