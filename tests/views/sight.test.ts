import assert from 'node:assert/strict';
import { test } from 'node:test';
import { launchChromium } from '../support/chromium.js';
import { obstaclesTo } from '../support/sight.js';

const SHEET = 'position: fixed; inset: 0;';
const CASES: [target: string, sheet: string, obstacle: RegExp][] = [
  ['pointer-events: none', '', /^$/],
  ['', 'background: black; opacity: 0', /^$/],
  ['', 'background: #0008', /behind <div id="sheet">/],
  ['', 'background: black; pointer-events: none', /behind <div id="sheet">/],
  ['opacity: 0', '', /hidden/],
  ['translate: 0 200vh', '', /off the screen/],
];

test('the page tests tell what a player can see from what is only in the page', async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  for (const [target, sheet, obstacle] of CASES) {
    await page.setContent(`<p style="${target}">Score</p><div id="sheet" style="${SHEET}${sheet}"></div>`);
    const [found] = await page.locator('p').evaluateAll(obstaclesTo);
    assert.match(found, obstacle, `${target} under ${sheet}`);
  }
});
