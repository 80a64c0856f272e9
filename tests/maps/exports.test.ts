import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readMap } from '../../ts/project/maps/read-map.js';
import { writeFiles } from '../support/temp-dir.js';
import { hashOf, tmx } from './files.js';
import { copyExamples, medley, runTiled } from './tiled.js';

const examples = copyExamples();
writeFiles(examples, { 'medley.tmx': medley('left-up') });

async function assertReadsAlike(original: string, format: string, flags: string[] = []): Promise<string> {
  const exported = `${original}.${format === 'json' ? 'tmj' : 'tmx'}`;
  await runTiled('tiled', [...flags, '--export-map', format, original, exported]);
  const [before, after] = [await readMap(original), await readMap(exported)];
  assert.deepEqual(after, { ...before, warnings: [] });
  assert.equal(hashOf(after.map), hashOf(before.map));
  return readFileSync(exported, 'utf8');
}

for (const name of [
  'desert',
  'sewers',
  'perspective_walls',
  'orthogonal-outside',
  'sticker-knight/map/sandbox',
  'medley',
]) {
  test(`${name}.tmx reads the same once Tiled has written it as JSON, or with its tilesets and templates inside`, async () => {
    const path = join(examples, `${name}.tmx`);
    await assertReadsAlike(path, 'json');
    await assertReadsAlike(path, 'tmx', ['--embed-tilesets', '--detach-templates']);
  });
}

test("Tiled's own zstd, gzip and plain base64 read the same", async () => {
  const original = join(examples, 'medley.tmx');
  for (const compression of ['zstd', 'gzip', '']) {
    // Tiled writes every layer as it read the last, and that one is empty.
    const empty = `<layer name="Empty"><data encoding="base64" compression="${compression}"/></layer>`;
    writeFiles(examples, { 'medley.tmx': medley('left-up').replace('</map>', `${empty}</map>`) });
    const text = await assertReadsAlike(original, compression === 'gzip' ? 'json' : 'tmx');
    assert.match(text, new RegExp(compression || 'encoding="base64">'));
  }
});

test('a property of a class reads the same once Tiled has written it as JSON', async () => {
  const member = (name: string, inside: string): string =>
    `<properties><property name="${name}" type="class">${inside}</property></properties>`;
  const values =
    '<properties><property name="n" type="float" value="0.1"/><property name="on" type="bool" value="true"/></properties>';
  writeFiles(examples, { 'class.tmx': tmx(member('outer', member('inner', values))) });
  assert.match(await assertReadsAlike(join(examples, 'class.tmx'), 'json'), /"on":true/);
});

test("Tiled's examples that are not orthogonal are refused", async () => {
  for (const name of ['hexagonal-mini', 'isometric_grass_and_water', 'isometric_staggered_grass_and_water'])
    await assert.rejects(readMap(join(examples, `${name}.tmx`)), new RegExp(`${name}.tmx: The orientation`));
});
