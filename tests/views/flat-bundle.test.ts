import assert from 'node:assert/strict';
import { test } from 'node:test';
import { build } from 'esbuild';
import { rootDir } from '../../scripts/lib/project.js';

const THREE_DIMENSIONS = /3d\b|vector3|quaternion|three\/|rapier|gltf/i;

/** The files that put code into a bundle, lazy chunks included. */
async function filesOf(contents: string): Promise<string[]> {
  const { metafile } = await build({
    absWorkingDir: rootDir,
    stdin: { contents, resolveDir: rootDir },
    external: ['pixi.js', 'pixi.js/*', 'react'],
    format: 'esm',
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
    logLevel: 'silent',
  });
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  return inputs.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([path]) => path);
}

test('a game with no 3D downloads none of it', async () => {
  const flatEntries = [
    'retick',
    'retick/client',
    'retick/pixi',
    'retick/react',
    'retick/debug',
    'retick/physics2d',
  ];
  const files = await filesOf(`
    ${flatEntries.map((name, i) => `export * as entry${i} from '${name}';`).join('')}
    export { EntityViews, Keyboard, Mouse } from 'retick/view';
    export { MathOps, Vector2 } from 'retick/math';
    export * as game from './examples/arena/game/index.ts';`);
  assert.ok(files.includes('ts/view/entities/motion-2d.ts'), files.join());
  assert.deepEqual(
    files.filter((path) => THREE_DIMENSIONS.test(path)),
    [],
  );
});

test('a game that only draws in 3D downloads no physics and nothing for Pixi', async () => {
  const files = await filesOf(`export { ECSRunner } from 'retick'; export * from 'retick/three';`);
  assert.ok(files.filter((path) => THREE_DIMENSIONS.test(path)).length > 5, files.join());
  assert.deepEqual(
    files.filter((path) => /rapier|gltf|pixi|motion-2d/.test(path)),
    [],
  );
});
