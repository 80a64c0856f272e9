// The name `retick` is not ours on npm, so nothing that a user reads may lead them to fetch it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findFiles } from '../../scripts/lib/project.js';
import { pages, readProjectFile } from './pages.js';

const NAME = String.raw`(?:npm:)?(?:create-)?retick(?:@\S*)?(?![\w./-])`;
const WORDS = String.raw`(?:[ \t]+[^\s\x60&|;#]+)*?`;
const FLAGS = String.raw`(?:[ \t]+-\S*)*`;
const DOWNLOADS = new RegExp(
  [
    String.raw`\b(?:npx|pnpx|bunx|(?:npm|pnpm|yarn|bun) (?:exec|x|dlx|create|init))${FLAGS}[ \t]+(?:--package=)?${NAME}`,
    String.raw`\b(?:npm|pnpm|yarn|bun|deno)${FLAGS} (?:global )?(?:i|install|add|link|update)${WORDS}[ \t]+${NAME}`,
    String.raw`(?:esm\.sh|esm\.run|unpkg\.com|skypack\.dev|jsdelivr\.net/npm)/retick\b`,
    String.raw`"retick":\s*"(?:[\d^~*>]|latest)`,
  ].join('|'),
);

test('the check knows a command that downloads the name from one that cannot', () => {
  const downloads = [
    'npx retick create game',
    'Run `npx --yes retick@latest`.',
    'npx -p retick retick build',
    'npm exec -- retick',
    'npm create retick',
    'pnpm dlx retick',
    'npm i -D vite retick',
    'yarn add retick@1',
    'https://esm.sh/retick',
    '"retick": "^0.1.0"',
  ];
  const safe = [
    'node_modules/.bin/retick build',
    'npx --package ./retick-0.1.0.tgz retick create game',
    'npm install ../retick/retick-0.1.0.tgz pixi.js',
    '`npm install` it, then run `retick relay`',
    'npm install && retick codegen',
  ];
  for (const text of downloads) assert.match(text, DOWNLOADS);
  for (const text of safe) assert.doesNotMatch(text, DOWNLOADS);
});

test('no page, template, message or script shows a command that could download the name', () => {
  const folders = [
    'templates',
    'examples',
    'ts',
    'relay-server',
    'schema',
    'bindings',
    'scripts',
    'bench',
    'cmake',
    '.ci',
  ];
  const files = new Set([...pages, 'package.json', ...findFiles(folders, /^(?!.*\.(png|wasm)$)/)]);
  assert.ok(files.has('templates/shared/README.md'));
  const found = [...files].flatMap((file) =>
    readProjectFile(file)
      .split('\n')
      .flatMap((line, index) => (DOWNLOADS.test(line) ? [`${file}:${index + 1}`] : [])),
  );
  assert.deepEqual(found, []);
});
