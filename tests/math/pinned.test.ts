// Stored replays depend on these results, so a pinned hash may never change.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { deriveCoefficients } from '../../scripts/coefficients/derive.js';
import { rootDir } from '../../scripts/lib/project.js';
import { launchChromium } from '../support/chromium.js';
import { servePage } from '../support/site.js';
import { resultHashes } from './result-hashes.js';

const read = (path: string): string => readFileSync(join(rootDir, path), 'utf8');
const pinned: unknown = JSON.parse(read('tests/math/pinned-hashes.json'));

test('Node gives the pinned results', async () => {
  assert.deepEqual(await resultHashes(), pinned);
});

test('Chromium gives the pinned results', async (t) => {
  const site = await servePage(join(rootDir, 'tests/math/result-hashes.ts'));
  t.after(() => site.close());
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.url);
  assert.deepEqual(await page.evaluate("import('/main.js').then((main) => main.resultHashes())"), pinned);
});

test('the committed coefficients are what the script derives', () => {
  const files = Object.entries(deriveCoefficients());
  assert.equal(files.length, 2);
  for (const [path, text] of files) assert.equal(read(path), text, path);
});
