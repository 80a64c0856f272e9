import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { Fix16, MathOps, Vector2 } from 'retick/math';
import { rootDir } from '../../scripts/lib/project.js';
import { outputOf, runTypeScript } from '../support/process.js';

const SIZE_LIMIT_BYTES = 15_000;

test('before init a call says what to do, and init loads once, even after a failure', async (t) => {
  const { sin } = MathOps;
  const values = new Float32Array(2);
  const calls = [
    () => sin(1),
    () => MathOps.sinBatch(values, values),
    () => Fix16.mul(1, 2),
    () => new Vector2(3, 4).length(),
  ];
  for (const call of calls) assert.throws(call, /call `await MathOps\.init\(\)` before/);
  assert.deepEqual(
    [MathOps.clamp(2, 0, 1), Fix16.fromFloat(0.5), new Vector2(1, 2).scale(2).y],
    [1, 32768, 4],
  );

  const instantiate = t.mock.method(WebAssembly, 'instantiate');
  const cause = new WebAssembly.CompileError('refused');
  instantiate.mock.mockImplementationOnce(() => Promise.reject<never>(cause));
  await assert.rejects(MathOps.init(), { message: /needs WebAssembly with SIMD/, cause });

  await Promise.all([MathOps.init(), MathOps.init()]);
  await MathOps.init();
  assert.equal(instantiate.mock.callCount(), 2);
  assert.equal(sin(MathOps.PI_HALF), 1);
  for (const call of calls) assert.doesNotThrow(call);
});

test('the entry holds only math, within its size limit', async () => {
  const { outputFiles, metafile } = await build({
    absWorkingDir: rootDir,
    entryPoints: ['ts/simulation/math/index.ts'],
    format: 'esm',
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  for (const path of Object.keys(metafile.inputs))
    assert.match(path, /^(ts\/simulation\/math|bindings\/(math|link|limits)|wasm\/(math|abi))/);
  assert.doesNotMatch(
    outputFiles[0].text,
    /sizeof|multiplyAdd/,
    "the core's layouts and enums are shaken out",
  );
  const bytes = gzipSync(outputFiles[0].contents).length;
  assert.ok(bytes <= SIZE_LIMIT_BYTES, `${bytes} bytes gzipped`);
});

test('the example prints the same digits everywhere', async () => {
  const output = await outputOf(runTypeScript([join(rootDir, 'examples/math-only/main.ts')]));
  assert.equal(output, 'hit on tick 129 at 21.603573427339903, 37.96433820896404\n');
});
