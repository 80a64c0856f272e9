import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { main } from '../../ts/cli/main.js';
import { readManifest } from '../../ts/cli/own-package.js';
import { remoteSourceOf } from '../../ts/cli/scaffold/engine-source.js';
import { tempDir } from '../support/temp-dir.js';

async function create(...args: string[]): Promise<{ code: number; text: string }> {
  const lines: string[] = [];
  for (const method of ['log', 'error'] as const)
    test.mock.method(console, method, (line: string) => lines.push(line));
  try {
    return { code: await main(['create', '--retick', '^9.9.9', ...args]), text: lines.join('\n') };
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

test('a bad name or template is refused, and nothing is written', async () => {
  const parent = tempDir();
  for (const name of ['My Game', '<b>', '.hidden', '_game', 'jeu-vidéo', 'a'.repeat(215)]) {
    const { code, text } = await create(join(parent, name));
    assert.equal(code, 2);
    assert.match(text, /cannot be a package's name/);
  }
  assert.match((await create(join(parent, 'retick'))).text, /"retick" is reserved/);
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
    assert.equal(remoteSourceOf(range, '0.1.2'), '^0.1.2');
  for (const url of ['git+https://git.example/retick.git#v1', 'github:a/retick', 'https://a.example/r.tgz'])
    assert.equal(remoteSourceOf(url, '0.1.2'), url);
  for (const local of ['file:../r.tgz', 'r.tgz', '../retick', 'git+file:///retick', 'workspace:*', ''])
    assert.equal(remoteSourceOf(local, '0.1.2'), undefined);
});
