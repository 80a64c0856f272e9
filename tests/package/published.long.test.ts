import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { REFERENCE_FOLDER, writeReference } from '../../scripts/lib/api-reference.js';
import { packedTarball, unpackInto } from '../../scripts/lib/pack.js';
import { npmCommand, rootDir } from '../../scripts/lib/project.js';
import { outputOf, runProcess } from '../support/process.js';
import { tempDirInProject } from '../support/temp-dir.js';

const packageDir = tempDirInProject();
unpackInto(packageDir);

test('publint finds no fault', async () => {
  await outputOf(runProcess(npmCommand('publint'), ['run', '--strict', packedTarball()]));
});

test('the types resolve for Node and for bundlers', async () => {
  await outputOf(
    runProcess(npmCommand('attw'), [packedTarball(), '--profile', 'esm-only', '--no-definitely-typed']),
  );
});

for (const [name, maxBytes] of [
  ['core', 60_000],
  ['math', 15_000],
  ['scene', 15_000],
  ['navigation', 20_000],
  ['physics2d', 60_000],
] as const) {
  test(`${name}.wasm imports only its memory, and gzips to at most ${maxBytes} bytes`, () => {
    const bytes = readFileSync(join(packageDir, 'wasm', `${name}.wasm`));
    const imports = WebAssembly.Module.imports(new WebAssembly.Module(bytes));
    assert.deepEqual(imports, [{ module: 'env', name: 'memory', kind: 'memory' }]);
    const { length } = gzipSync(bytes, { level: 9 });
    assert.ok(length <= maxBytes, `it is ${length} bytes`);
  });
}

test("the offsets of C's structs are literals, which the optimiser can fold", () => {
  const text = readFileSync(join(packageDir, 'dist/bindings/rollback/ledger.js'), 'utf8');
  assert.match(text, /this\.event \+ \d+ \/\* rt_event\.tick_u32 \*\//);
});

describe('the public API is as its reference says (if a change is meant, run: npm run api:update)', () => {
  for (const [name, text] of writeReference(packageDir)) {
    test(name, () => assert.equal(text, readFileSync(join(rootDir, REFERENCE_FOLDER, name), 'utf8')));
  }
});
