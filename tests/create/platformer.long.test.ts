import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test, type TestContext } from 'node:test';
import { packedTarball } from '../../scripts/lib/pack.js';
import { findFiles, rootDir } from '../../scripts/lib/project.js';
import { collectErrors } from '../support/chromium.js';
import { outputOf } from '../support/process.js';
import { screenshot } from '../support/screenshot.js';
import { inSight } from '../support/sight.js';
import { tempDir } from '../support/temp-dir.js';
import { Project } from './project.js';
import { browser, newPage } from './slow-pages.js';

const QUICK = ['--prefer-offline', '--no-audit', '--no-fund'];

const parent = new Project(tempDir());
const project = new Project(join(parent.folder, 'brawl'));
after(() => browser.close());

before(async () => {
  const npx = ['exec', '--yes', ...QUICK, '--package', packedTarball(), '--'];
  await outputOf(parent.npm(...npx, 'retick', 'create', 'brawl', '--template', 'platformer'));
  await outputOf(project.npm('install', ...QUICK));
});

async function open(t: TestContext, url: string) {
  const page = await newPage(640, 400, { draws: true });
  t.after(() => page.close());
  const errors = collectErrors(page);
  await page.goto(url);
  return { page, errors };
}

test('its rules are under 300 lines, and it passes its own checks', async () => {
  const rules = findFiles(['templates/platformer/src/game'], /\.ts$/);
  const lines = rules.flatMap((path) =>
    readFileSync(join(rootDir, path), 'utf8').trimEnd().split('\n'),
  ).length;
  assert.ok(lines > 100 && lines < 300, `${lines} lines`);
  await outputOf(project.npm('run', 'typecheck'));
  await outputOf(project.npm('run', 'lint'));
  assert.match(await outputOf(project.npm('test')), /pass 6/);
});

test('built, it takes two players from the lobby into a match with two bots', async (t) => {
  await project.buildUnderPolicy();
  const port = await project.serve(t, ['start', '--', '--port', '0'], /"port":(\d+),/);
  const host = await open(t, `http://127.0.0.1:${port}`);
  await host.page.getByLabel('Your name').fill('<b>Host');
  const guest = await open(t, host.page.url());
  await inSight(host.page.getByText('Player 2'));
  await host.page.getByText('Ready', { exact: true }).click();
  await inSight(guest.page.locator('#lobby li[data-state=ready]', { hasText: '<b>Host' }));
  await guest.page.getByText('Ready', { exact: true }).click();

  await inSight(guest.page.locator('#scores li', { hasText: '<b>Host' }));
  assert.equal(await guest.page.locator('#scores li', { hasText: /^Bot$/ }).count(), 2);
  await screenshot(guest.page, 'platformer');
  assert.deepEqual([...host.errors, ...guest.errors], []);
});

test('in development, a saved map is played at once', async (t) => {
  const args = ['dev', '--', '--host', '127.0.0.1', '--port', '0'];
  const { page } = await open(t, await project.serve(t, args, /Local: +(\S+)\n/));
  await page.getByText('Ready', { exact: true }).click();
  await inSight(page.getByText('You', { exact: true }));

  const corner = { clip: { x: 0, y: 36, width: 4, height: 4 } };
  const sky = await page.screenshot(corner);
  project.edit('src/level/level.tmx', '"csv">\n0,', '"csv">\n2,');
  await page.waitForEvent('load');
  await inSight(page.getByText('You', { exact: true }));
  assert.notDeepEqual(await page.screenshot(corner), sky);
});
