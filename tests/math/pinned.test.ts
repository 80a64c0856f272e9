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
import { spatialHashes } from './spatial-hashes.js';

const read = (path: string): string => readFileSync(join(rootDir, path), 'utf8');
const pinned: unknown = JSON.parse(read('tests/math/pinned-hashes.json'));
const pinnedSpatial: unknown = JSON.parse(read('tests/math/pinned-spatial-hashes.json'));

test('Node gives the pinned results', async () => {
  assert.deepEqual(await resultHashes(), pinned);
  assert.deepEqual(await spatialHashes(), pinnedSpatial);
});

test('Chromium gives the pinned results', async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  for (const [file, name, expected] of [
    ['result-hashes.ts', 'resultHashes', pinned],
    ['spatial-hashes.ts', 'spatialHashes', pinnedSpatial],
  ] as const) {
    const site = await servePage(join(rootDir, 'tests/math', file));
    t.after(() => site.close());
    await page.goto(site.url);
    assert.deepEqual(await page.evaluate(`import('/main.js').then((main) => main.${name}())`), expected);
  }
});

test('the committed coefficients are what the script derives', () => {
  const files = Object.entries(deriveCoefficients());
  assert.equal(files.length, 2);
  for (const [path, text] of files) assert.equal(read(path), text, path);
});
