import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { cloneWorkingTree } from '../../scripts/lib/pack.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { nodeOnlyEnvironment } from '../support/package.js';
import { tempDir } from '../support/temp-dir.js';

async function firstLink(output: NodeJS.ReadableStream): Promise<string | undefined> {
  for await (const line of createInterface(output)) {
    const link = /http:\/\/127\.0\.0\.1:\d+\/\S*/.exec(line);
    if (link) return link[0];
  }
  return undefined;
}

test('in a fresh clone with Node alone, npm start prints a link to a game that reaches the relay', async (context) => {
  const clone = tempDir();
  cloneWorkingTree(clone);
  const env = { ...process.env, ...nodeOnlyEnvironment(), PORT: '0', npm_config_prefer_offline: 'true' };
  // In a process group of its own, so that the server ends together with npm.
  const npm = spawn('npm', ['start'], { cwd: clone, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  context.after(() => npm.pid && npm.exitCode === null && process.kill(-npm.pid));
  let stderr = '';
  npm.stderr.on('data', (text) => (stderr += String(text)));
  const link = await firstLink(npm.stdout);
  assert.ok(link, stderr);
  assert.doesNotMatch(stderr, /warn/i);
  const installed = readdirSync(join(clone, 'node_modules'));
  assert.ok(installed.length < 60 && !installed.includes('eslint'), installed.join(' '));

  const browser = await launchChromium();
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 640, height: 400 } });
  const errors = collectErrors(page);
  const answered = page.waitForEvent('websocket').then((socket) => socket.waitForEvent('framereceived'));
  await page.goto(link);
  await Promise.all([page.getByText('Play the arena').click(), answered]);
  await page.waitForSelector('canvas');
  assert.deepEqual(errors, []);
});
