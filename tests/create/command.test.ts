import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { main } from '../../ts/tools/cli/main.js';
import { readManifest } from '../../ts/tools/cli/own-package.js';
import { remoteSourceOf } from '../../ts/tools/cli/scaffold/engine-source.js';
import { tempDir } from '../support/temp-dir.js';

async function create(...args: string[]): Promise<{ code: number; text: string }> {
  const engine = args.includes('--retick') ? [] : ['--retick', '^9.9.9'];
  const lines: string[] = [];
  for (const method of ['log', 'error'] as const)
    test.mock.method(console, method, (line: string) => lines.push(line));
  try {
    return { code: await main(['create', ...engine, ...args]), text: lines.join('\n') };
  } finally {
    test.mock.restoreAll();
  }
}

test('a project gets its name, its hidden files and generated types, in a repository with no files too', async () => {
  const folder = join(tempDir({ "it's here/my-game/.git/HEAD": '' }), "it's here/my-game");
  const { code, text } = await create(folder, '--template', 'react');
  assert.equal(code, 0, text);
  assert.match(text, /cd '.*it'\\''s here\/my-game'\n {2}npm install\n {2}npm run dev/);
  assert.match(readFileSync(join(folder, 'index.html'), 'utf8'), /<title>my-game</);
  for (const path of ['.gitignore', 'eslint.config.js', 'tsconfig.json', 'src/game/gen/core.ts'])
    assert.ok(existsSync(join(folder, path)), path);
  assert.equal(readManifest(folder).dependencies?.retick, '^9.9.9');
});

test("any folder's name gives a name that npm takes", async () => {
  const parent = tempDir();
  for (const [folder, name] of [
    ['My Game', 'my-game'],
    ['<b>Jeu vidéo', 'b-jeu-video'],
    ['_pong.2', 'pong-2'],
    ['ゲーム', 'my-game'],
    ['Retick', 'my-game'],
    ['a'.repeat(215), 'a'.repeat(214)],
  ]) {
    assert.equal((await create(join(parent, folder), '--template', 'Pixi')).code, 0);
    assert.match(readFileSync(join(parent, folder, 'package.json'), 'utf8'), new RegExp(`"name": "${name}"`));
  }
});

test('a path given as the engine is read from the current folder', async () => {
  const parent = tempDir({ 'engine/r.tgz': 'Packed' });
  const dependencyFor = async (name: string, spec: string): Promise<string | undefined> => {
    await create(join(parent, name), '--retick', spec);
    return readManifest(join(parent, name)).dependencies?.retick;
  };
  assert.equal(await dependencyFor('a', relative('.', join(parent, 'engine/r.tgz'))), 'file:vendor/r.tgz');
  assert.equal(readFileSync(join(parent, 'a/vendor/r.tgz'), 'utf8'), 'Packed');
  const engine = join(parent, 'engine');
  assert.equal(await dependencyFor('b', `file:${relative('.', engine)}`), `file:${engine}`);
});

test('a bad template, folder or engine is refused, and nothing is written', async () => {
  const parent = tempDir();
  assert.match(
    (await create(join(parent, 'game'), '--retick', 'gone.tgz')).text,
    /gone.tgz, which does not exist/,
  );
  assert.match((await create(join(parent, 'game'), '--template', 'raect')).text, /Did you mean "react"/);
  assert.match((await create()).text, /Missing <folder>/);
  assert.match((await create('')).text, /Missing <folder>/);
  assert.deepEqual(readdirSync(parent), []);
});

test('a folder with files in it, or a file, is left as it was', async () => {
  const parent = tempDir({ 'game/README.md': 'Mine', file: 'Mine too' });
  const full = await create(join(parent, 'game'));
  assert.equal(full.code, 1);
  assert.match(full.text, /game is not empty: it holds "README.md"/);
  assert.match((await create(join(parent, 'file'))).text, /file is a file/);
  assert.deepEqual(readdirSync(join(parent, 'game')), ['README.md']);
  assert.equal(readFileSync(join(parent, 'game/README.md'), 'utf8'), 'Mine');
  assert.equal(readFileSync(join(parent, 'file'), 'utf8'), 'Mine too');
});

test("only a source that other machines can reach becomes the project's dependency", () => {
  for (const range of ['^0.1.0', '0.1.0', 'latest', '>=0.1 <2', '*'])
    assert.equal(remoteSourceOf(range), undefined);
  for (const url of ['git+https://git.example/retick.git#v1', 'github:a/retick', 'https://a.example/r.tgz'])
    assert.equal(remoteSourceOf(url), url);
  for (const local of ['file:../r.tgz', 'r.tgz', '../retick', 'git+file:///retick', 'workspace:*', ''])
    assert.equal(remoteSourceOf(local), undefined);
});
