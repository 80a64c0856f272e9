import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Linter } from 'eslint';
import typescript from 'typescript-eslint';
import { importCircles } from '../../scripts/lint/import-circles.js';
import { tempDir } from '../support/temp-dir.js';

const config = {
  files: ['**/*.ts'],
  languageOptions: { parser: typescript.parser },
  plugins: { project: { rules: { importCircles } } },
  rules: { 'project/importCircles': 'error' },
};

/** What the rule says of the first of the files. */
function objections(files) {
  const cwd = tempDir(files);
  const [path] = Object.keys(files);
  return new Linter({ cwd }).verify(files[path], config, join(cwd, path)).map(({ message }) => message);
}

test('a circle of folders is refused and shown, though no file is in a circle and it goes through types', () => {
  const found = objections({
    'top/deep/a/one.ts': "import '../b/one.js';",
    'top/deep/b/two.ts': "export type { C } from '../c.js';",
    'top/deep/c.ts': "export type C = import('./a/two.js').A;",
  });
  assert.deepEqual(found, [
    'This import closes a circle: top/deep/a/ → top/deep/b/ → top/deep/c → top/deep/a/. ' +
      'top/deep/b/two.ts imports top/deep/c.js; top/deep/c.ts imports top/deep/a/two.js.',
  ]);
});

test('two files of one folder may share types, and not values', () => {
  const count = (back) => objections({ 'top/a.ts': "import './b.js';", 'top/b.ts': back }).length;
  assert.equal(count("import type { A } from './a.js';"), 0);
  assert.equal(count("import { type A } from './a.js';"), 0);
  assert.equal(count("import { type A, a } from './a.js';"), 1);
  assert.equal(count("export * from './a.js';"), 1);
  assert.equal(count("await import('./a.js');"), 1);
});

test('two ways to one folder are no circle, and a file is not the folder of its name', () => {
  const found = objections({
    'top/a.ts': "import './b/one.js'; import './a/one.js';",
    'top/b/one.ts': "import '../a/one.js';",
    'top/a/one.ts': '',
  });
  assert.deepEqual(found, []);
});
