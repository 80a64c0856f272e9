import assert from 'node:assert/strict';
import { dirname, join, relative } from 'node:path';
import { test } from 'node:test';
import { Linter } from 'eslint';
import { rootDir } from '../../scripts/lib/project.js';
import { importDirection } from '../../scripts/lint/import-direction.js';

const config = {
  plugins: { project: { rules: { importDirection } } },
  rules: { 'project/importDirection': 'error' },
};

function allows(file, specifier) {
  return (
    new Linter({ cwd: rootDir }).verify(`import '${specifier}';`, config, join(rootDir, file)).length === 0
  );
}

const mayImport = (file, target) => allows(file, `./${relative(dirname(file), target)}`);

const UPWARDS = [
  'schema/a.js',
  'bindings/a.js',
  'ts/simulation/math/a.js',
  'ts/simulation/world/a.js',
  'ts/network/client/a.js',
  'ts/index.js',
  'ts/view/a.js',
  'ts/project/a.js',
  'relay-server/a.js',
  'ts/tools/cli/a.js',
];

test('no layer may import one above it', () => {
  for (const [index, file] of UPWARDS.entries()) {
    for (const above of UPWARDS.slice(index + 1)) assert.ok(!mayImport(file, above), `${file}: ${above}`);
  }
});

test('a layer may import those below it that it needs', () => {
  assert.ok(mayImport('bindings/a.js', 'wasm/core.embedded.js'));
  assert.ok(mayImport('ts/simulation/a.js', 'bindings/core.js'));
  assert.ok(mayImport('ts/view/a.js', 'ts/index.js'));
  assert.ok(mayImport('ts/tools/testing/a.js', 'relay-server/index.js'));
  assert.ok(allows('examples/arena/a.js', 'retick/client'));
});

test('and no others', () => {
  assert.ok(!mayImport('ts/simulation/a.js', 'wasm/core.embedded.js'));
  assert.ok(!mayImport('ts/simulation/math/a.js', 'schema/model.js'));
  assert.ok(!mayImport('relay-server/a.js', 'ts/view/index.js'));
  assert.ok(!mayImport('relay-server/a.js', 'bindings/core.js'));
  assert.ok(!mayImport('ts/unplaced/a.js', 'schema/model.js'));
  assert.ok(!mayImport('examples/arena/a.js', 'ts/index.js'));
  assert.ok(!allows('ts/network/client/a.js', 'retick'));
});
