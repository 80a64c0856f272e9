import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import { WebGpuBackend } from 'retick/gpu';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { servePage, type Site } from '../support/site.js';
import type { Checks } from './page.js';

declare const checks: Checks;

const RECOVERED = { wrong: ['not flushed'], generation: 1, errors: [] };

let browser: Browser;
let site: Site;
let page: Page;
let pageErrors: string[];

before(async () => {
  site = await servePage(fileURLToPath(new URL('page.ts', import.meta.url)));
  browser = await launchChromium({ webgpu: true });
  page = await browser.newPage();
  pageErrors = collectErrors(page);
  await page.goto(site.url);
});

after(async () => {
  await browser.close();
  await site.close();
});

test('WebGL2 buffers read back as the state, across a lost context', async () => {
  assert.deepEqual(await page.evaluate(() => checks.webgl2()), RECOVERED);
  assert.deepEqual(pageErrors, []);
});

test('WebGPU buffers read back as the state, across a lost device', async () => {
  assert.deepEqual(await page.evaluate(() => checks.webgpu(false)), RECOVERED);
  assert.deepEqual(pageErrors, []);
});

test('a device that cannot be replaced is reported, and recover tries again', async () => {
  assert.deepEqual(await page.evaluate(() => checks.webgpu(true)), {
    ...RECOVERED,
    errors: ['Error: no adapter'],
  });
});

test('without WebGPU, the back end says so', async () => {
  await assert.rejects(WebGpuBackend.create(), { code: 'GpuUnavailable' });
});
