import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Linter, type Rule } from 'eslint';
import { rootDir } from '../../scripts/lib/project.js';

const { importDirection } = (await import(join(rootDir, 'scripts/lint/import-direction.js'))) as {
  importDirection: Rule.RuleModule;
};

function allows(file: string, specifier: string): boolean {
  const config: Linter.Config = {
    plugins: { project: { rules: { importDirection } } },
    rules: { 'project/importDirection': 'error' },
  };
  return (
    new Linter({ cwd: rootDir }).verify(`import '${specifier}';`, config, join(rootDir, file)).length === 0
  );
}

test('a layer may import what lies below it', () => {
  assert.ok(allows('ts/simulation/a.js', '../../bindings/core.js'));
  assert.ok(allows('ts/tools/testing/a.js', '../../relay-server/index.js'));
  assert.ok(allows('examples/arena/a.js', 'retick/client'));
});

test('a layer may not import what lies above it, or past it', () => {
  assert.ok(!allows('bindings/a.js', '../ts/index.js'));
  assert.ok(!allows('ts/network/client/a.js', '../../relay-server/index.js'));
  assert.ok(!allows('ts/simulation/a.js', '../testing/index.js'));
  assert.ok(!allows('ts/simulation/a.js', '../../wasm/core.embedded.js'));
  assert.ok(!allows('ts/simulation/math/a.js', '../core/index.js'));
  assert.ok(!allows('ts/network/client/a.js', 'retick'));
  assert.ok(!allows('examples/arena/a.js', '../../ts/index.js'));
});
