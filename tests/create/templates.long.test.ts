import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import type { Page } from 'playwright-core';
import { packedTarball } from '../../scripts/lib/pack.js';
import { readManifest } from '../../ts/tools/cli/own-package.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { inLowerCase, mistyped } from '../support/invitation.js';
import { outputOf } from '../support/process.js';
import { screenshot } from '../support/screenshot.js';
import { inSight } from '../support/sight.js';
import { tempDir } from '../support/temp-dir.js';
import { agreedMatch, openDevPlayer } from './dev-match.js';
import { Project } from './project.js';

const QUICK = ['--prefer-offline', '--no-audit', '--no-fund'];
const PATIENCE_MS = 120_000;

const parent = new Project(tempDir());
const npx = ['exec', '--yes', ...QUICK, '--package', packedTarball(), '--'];
const browser = await launchChromium();
after(() => browser.close());

/** Steers this way and that until `watcher` sees the first player score. */
async function scoreWithKeys(player: Page, watcher: Page): Promise<void> {
  const scored = watcher.locator('#scores li:not([data-score="0"])', { hasText: 'Player 1' });
  const keys = ['KeyD', 'KeyW', 'KeyA', 'KeyS', 'KeyD', 'KeyS', 'KeyA'];
  for (let turn = 0; !(await scored.isVisible()); turn++) {
    assert.ok(turn < 300, 'The player never scored');
    const key = keys[turn % keys.length];
    await player.keyboard.down(key);
    await player.keyboard.press('Space', { delay: 400 });
    await player.keyboard.up(key);
  }
  await inSight(scored);
}

for (const template of ['pixi', 'react']) {
  describe(`the ${template} template, from the packed tarball`, () => {
    const name = `my-${template}-game`;
    const project = new Project(join(parent.folder, name));

    before(async () => {
      await outputOf(parent.npm(...npx, 'retick', 'create', name, '--template', template));
      const { status, stderr } = await project.npm('install', ...QUICK);
      assert.equal(status, 0, stderr);
      assert.doesNotMatch(stderr, /warn/);
    });

    test('carries its own copy of the engine, and passes its own checks', async () => {
      assert.match(readManifest(project.folder).dependencies?.retick ?? '', /^file:vendor\/retick-.*\.tgz$/);
      await outputOf(project.npm('run', 'typecheck'));
      await outputOf(project.npm('run', 'lint'));
      assert.match(await outputOf(project.npm('test')), /pass 3/);
    });

    test('is built without its development tools, and two players share a match under the documented policy', async (t) => {
      await project.buildUnderPolicy();
      const site = await project.serve(t, ['start', '--', '--port', '0'], /^Open (http:\S+)\/\n/m);
      for (const path of ['/dev-player', '/metrics']) assert.equal((await fetch(site + path)).status, 404);

      const desktop = await browser.newPage({ viewport: { width: 800, height: 500 } });
      const phone = await browser.newPage({ viewport: { width: 360, height: 640 }, hasTouch: true });
      t.after(() => Promise.all([desktop.close(), phone.close()]));
      const errors = [desktop, phone].map(collectErrors);
      for (const page of [desktop, phone]) page.setDefaultTimeout(PATIENCE_MS);
      await desktop.goto(site);
      await desktop.waitForURL(/room=/);
      await phone.goto(inLowerCase(desktop.url()));
      await inSight(
        desktop.getByText('Player 2'),
        desktop.getByText('invite a friend'),
        desktop.locator('canvas'),
      );
      await phone.locator('#dash').tap();
      await scoreWithKeys(desktop, phone);
      await screenshot(desktop, template);
      await screenshot(phone, `${template}-phone`);
      assert.deepEqual(errors.flat(), []);

      const invitation = desktop.url();
      await desktop.close();
      await phone.goto(mistyped(invitation));
      await inSight(phone.getByText('No room has that code'));
      await screenshot(phone, `${template}-no-room`);
      await phone.getByText('New game').tap();
      await inSight(phone.getByText('invite a friend'), phone.getByText('You', { exact: true }));
      assert.notEqual(phone.url(), invitation);

      await phone.addInitScript(
        `HTMLCanvasElement.prototype.getContext = () => { throw new Error('No canvas'); }`,
      );
      await phone.reload();
      await inSight(phone.getByText('No canvas'), phone.getByText('New game'));
    });

    test('in development, the match goes on through edits, and a mistake shows with its line', async (t) => {
      const args = ['dev', '--', '--host', '127.0.0.1', '--port', '0'];
      const url = await project.serve(t, args, /Players: (\S+)\n/);
      const page = await browser.newPage({ viewport: { width: 800, height: 420 } });
      t.after(() => page.close());
      page.setDefaultTimeout(PATIENCE_MS);
      const seat = page.frameLocator('iframe[name=player-1]');
      await openDevPlayer(page, url);
      const match = await agreedMatch(page);
      await screenshot(page, `${template}-dev`);

      project.edit('src/view/players.ts', "'You'", "'Me'");
      await inSight(seat.getByText('Me', { exact: true }));
      assert.equal(await agreedMatch(page), match);

      const GEMS = 'src/game/systems/gems.ts';
      const loop = 'for (const puck of this.pucks) this.collect';
      project.edit(GEMS, loop, 'this.player.score[0] = 7000; $&');
      await inSight(seat.locator('#scores li[data-score^="70"]'));
      assert.equal(await agreedMatch(page), match);

      const undo = project.edit(GEMS, 'score[0]', 'scroe[0]');
      await seat.locator('vite-error-overlay .file', { hasText: /gems\.ts:\d+:\d+/ }).waitFor();
      undo();
      await inSight(seat.locator('#scores li[data-score^="70"]'));
      assert.equal(await agreedMatch(page), match);
    });
  });
}
