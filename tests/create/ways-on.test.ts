import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { after, test, type TestContext } from 'node:test';
import react from '@vitejs/plugin-react';
import type { Page } from 'playwright-core';
import { retick } from 'retick/vite';
import { build } from 'vite';
import { rootDir } from '../../scripts/lib/project.js';
import { SCHEMA_PATH } from '../../ts/tools/cli/scaffold/templates.js';
import { freePort, until } from '../relay/support/sockets.js';
import { collectErrors } from '../support/chromium.js';
import { TYPESCRIPT_ENV, TYPESCRIPT_FLAGS } from '../support/process.js';
import { screenshot } from '../support/screenshot.js';
import { inSight } from '../support/sight.js';
import { newProject } from './dev-server.js';
import { browser, newPage } from './slow-pages.js';

after(() => browser.close());

/** What `npm start` runs. Gives the link that it prints. */
async function start(t: TestContext, folder: string, port: number) {
  const cli = [
    join(rootDir, 'ts/tools/cli/bin.ts'),
    'relay',
    '--config',
    'src/server.ts',
    '--datagrams',
    'off',
  ];
  const env = { ...process.env, PORT: String(port), ...TYPESCRIPT_ENV };
  const child = spawn(process.execPath, [...TYPESCRIPT_FLAGS, ...cli], {
    cwd: folder,
    env,
  });
  const closed = once(child, 'close');
  const stop = (signal: NodeJS.Signals) => (child.kill(signal), closed);
  t.after(() => stop('SIGKILL'));
  let printed = '';
  child.stdout.resume();
  child.stderr.setEncoding('utf8').on('data', (text: string) => (printed += text));
  await until('it prints a link', () => /^Open \S+\n/m.test(printed) || child.exitCode !== null);
  return { link: /^Open (\S+)/m.exec(printed)?.[1] ?? assert.fail(printed), stop };
}

const button = (page: Page, name: string) => page.getByRole('button', { name });
const you = (page: Page) => page.getByText('You', { exact: true });

for (const template of ['pixi', 'react'] as const) {
  test(`the built ${template} starter has a way on from a full room and from a stopped relay`, async (t) => {
    const project = newProject(template);
    project.edit('src/game/index.ts', 'maxPlayers: 8', 'maxPlayers: 1');
    const plugins = [retick({ schema: SCHEMA_PATH }), template === 'react' && react()];
    await build({ root: project.folder, configFile: false, logLevel: 'silent', plugins });
    const port = await freePort();
    const server = await start(t, project.folder, port);
    assert.equal(server.link, `http://127.0.0.1:${port}/`);

    const [desktop, phone] = await Promise.all([newPage(960, 600), newPage(360, 640, { hasTouch: true })]);
    t.after(() => Promise.all([desktop.close(), phone.close()]));
    const errors = [desktop, phone].map(collectErrors);
    await desktop.goto(server.link);
    await inSight(you(desktop), desktop.getByText('invite a friend'));
    await screenshot(desktop, `${template}-playing`);

    await phone.goto(desktop.url());
    await inSight(
      phone.getByText('This room is full.'),
      button(phone, 'Try again'),
      button(phone, 'New game'),
    );
    await screenshot(phone, `${template}-full`);
    await button(phone, 'Watch').tap();
    await inSight(phone.getByText('Watching'), phone.getByText('Player 1'));
    await screenshot(phone, `${template}-watching`);
    assert.equal(await phone.locator('#dash').isVisible(), false);
    await button(phone, 'Play online').tap();
    await inSight(you(phone), phone.locator('#dash'));
    await screenshot(phone, `${template}-phone`);
    assert.deepEqual(errors.flat(), []);

    await server.stop('SIGKILL');
    await inSight(desktop.getByText('The server does not answer. Still trying…'));
    await screenshot(desktop, `${template}-stopped`);
    await button(desktop, 'New game').click();
    await inSight(desktop.getByText('Try later.'));
    await button(phone, 'Play alone').tap();
    await inSight(phone.getByText('Playing alone'), you(phone), phone.locator('#scene canvas'));
    await screenshot(phone, `${template}-alone`);
    assert.equal(await phone.locator('#scene canvas').count(), 1);
    await phone.close();

    const next = await start(t, project.folder, port);
    await button(desktop, 'New game').click();
    await inSight(desktop.getByText('invite a friend'), you(desktop));
    await next.stop('SIGINT');
    await inSight(desktop.getByText('The relay is shutting down.'), button(desktop, 'Play alone'));
  });
}
