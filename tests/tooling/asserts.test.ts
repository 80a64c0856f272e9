import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { nativeBuild } from '../../scripts/lib/native.js';
import { findFiles } from '../../scripts/lib/project.js';
import { buildTargets } from '../../ts/tools/cli/toolchain/cmake.js';

// An assert leaves the name of its handler in a library, and its file's name wherever it is compiled.
const TRACES = /rt_assert_failed|rt_validate_|src\/\w+\/\w+\.[ch]/;

test('the library that a game or a benchmark builds has no asserts or validators', () => {
  const build = nativeBuild('docs', {});
  buildTargets(build, ['retick']);
  const library = readFileSync(join(build.buildDir, 'libretick.a'), 'latin1');
  assert.ok(library.includes('rt_tick_end'));
  assert.equal(TRACES.exec(library)?.[0], undefined);
});

test('nor has any committed module', () => {
  const modules = findFiles(['wasm'], /\.wasm$/);
  assert.ok(modules.length >= 3);
  for (const path of modules) assert.equal(TRACES.exec(readFileSync(path, 'latin1'))?.[0], undefined, path);
});
