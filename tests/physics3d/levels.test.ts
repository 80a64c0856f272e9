import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Shape } from 'retick/physics3d';
import { readLevel } from '../../ts/project/maps/gltf/read-level.js';
import { compileMap } from '../../ts/project/maps/node-module.js';
import { tempDir } from '../support/temp-dir.js';
import { writeYard } from './yard/write.js';
import { near, nearPoint, stage, v } from './stage.js';

test('a level has its triangles in the world, and its nodes', async () => {
  const folder = tempDir({});
  const [level, fromText] = [
    await readLevel(await writeYard(folder, 'glb')),
    await readLevel(await writeYard(folder, 'gltf')),
  ];
  assert.deepEqual(fromText, level);
  const source = await compileMap(join(folder, 'yard.glb'));
  assert.deepEqual((await import(`data:text/javascript,${encodeURIComponent(source)}`)).default, level);
  assert.deepEqual([level.positions.length / 3, level.indices.length / 3], [8, 4]);
  assert.deepEqual(
    level.nodes.map(({ name }) => name),
    ['Floor', 'Shelf', 'Spawn', 'Grass', 'Blade', 'Lift'],
  );
  const [, , spawn, , , lift] = level.nodes;
  assert.deepEqual([spawn.position, spawn.properties], [v(5, 1, 0), { team: 2 }]);

  const { fixed, physics } = await stage();
  fixed(v(), Shape.mesh(level));
  const { x, y, z, w } = lift.rotation;
  Object.assign(fixed(lift.position, Shape.mesh(lift.mesh)).pose, {
    rotationX: x,
    rotationY: y,
    rotationZ: z,
    rotationW: w,
  });
  const heightAt = (x: number, z: number) => physics.raycast(v(x, 50, z), v(x, -50, z))?.point.y;
  near(heightAt(9, 9), 0);
  near(heightAt(-5, 0.5), 2);
  near(heightAt(30.5, 2.5), 4);
  assert.equal(heightAt(32.5, 0.5), undefined);
  nearPoint(v(...lift.mesh.positions), v(-3, 0, -1));
});

test('a bad file is refused with its name and the cause', async () => {
  const folder = tempDir({});
  const path = await writeYard(folder, 'gltf');
  const text = readFileSync(path, 'utf8');
  const refused = (message: RegExp) =>
    assert.rejects(readLevel(path), (error: Error) => {
      assert.match(`${error.name} ${error.message}`, /^UserError .*yard\.gltf: /);
      assert.match(error.message, message);
      return true;
    });
  for (const [edit, message] of [
    [(json) => (json.extensionsRequired = ['KHR_draco_mesh_compression']), /without compression/],
    [(json) => (json.nodes[1].children = [0]), /circle/],
    [(json) => (json.nodes[0].extras = { collider: 'None' }), /"none" or "separate"/],
    [(json) => (json.nodes[0].scale = [null, 1, 1]), /scale of node 0 must be 3 numbers/],
    [(json) => (json.nodes[0].mesh = 9), /mesh 9/],
    [(json) => (json.nodes[0].scale = [1e9, 1, 1]), /within 1,000,000/],
    [(json) => (json.accessors[0].count = 1e9), /at most/],
    [(json) => (json.accessors[0].count = 3000), /cut short|damaged/],
    [(json) => (json.asset.version = '1.0'), /not glTF 2/],
    [(json) => (json.scenes = json.scene = undefined), /no scene/],
    [(json) => (json.buffers[0].uri = 'gone.bin'), /no file .*gone\.bin/],
  ] as const) {
    const json = JSON.parse(text);
    edit(json);
    writeFileSync(path, JSON.stringify(json));
    await refused(message);
  }
  writeFileSync(path, text.slice(0, 99));
  await refused(/damaged/);
  writeFileSync(path, '');
  await refused(/empty/);
});

test('what only a renderer needs may be missing, and each source is reported', async () => {
  const folder = tempDir({});
  const path = await writeYard(folder, 'gltf');
  const json = {
    ...JSON.parse(readFileSync(path, 'utf8')),
    images: [{ uri: 'gone.png' }],
    extensionsRequired: ['KHR_texture_basisu'],
  };
  writeFileSync(path, JSON.stringify(json));
  const sources: string[] = [];
  assert.equal((await readLevel(path, (source) => sources.push(source))).indices.length, 12);
  assert.deepEqual(sources, [path, join(folder, 'yard.bin')]);
});
