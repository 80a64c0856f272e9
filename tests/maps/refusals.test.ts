import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { csvLayer, image, read, sheet, tmj, tmx, type Files } from './files.js';

const packed = (compression: string, bytes: Buffer): string =>
  tmx(
    `${sheet()}<layer name="L"><data encoding="base64" compression="${compression}">${bytes.toString('base64')}</data></layer>`,
  );
const objects = (inside: string): string => `<objectgroup name="O">${inside}</objectgroup>`;
const nested = (open: string, close: string, depth: number): string =>
  open.repeat(depth) + close.repeat(depth);
const chunkAt = (at: number): string => `<chunk x="${at}" y="${at}" width="1" height="1">1</chunk>`;
const project = (...propertyTypes: object[]): Files => ({
  'a.tiled-project': JSON.stringify({ propertyTypes }),
});
const classOf = (name: string, member: string, count: number): object => ({
  type: 'class',
  name,
  members: Array.from({ length: count }, (_, i) => ({
    name: `m${i}`,
    type: 'class',
    propertyType: member,
    value: {},
  })),
});
const USES_C0 = tmx('<properties><property name="p" type="class" propertytype="C0"/></properties>');
/** Blocks that each repeat a byte 128 Ki times: 12 GiB in all. */
const ZSTD_BOMB = Buffer.from(`28b52ffd0058${'02001000'.repeat(100_000)}03001000`, 'hex');

const CASES: [what: string, map: string | Uint8Array, message: RegExp, files?: Files][] = [
  [
    'an isometric map',
    tmx('').replace('orthogonal', 'isometric'),
    /level.tmx: The orientation "isometric" is not supported/,
  ],
  ['broken XML', '<map>\n<layer></map>', /level.tmx: This is not XML or JSON.*line 2/],
  ['an empty file', '', /level.tmx: The file is empty/],
  ['text that is not UTF-8', Buffer.from(tmx('', 'class="é"'), 'latin1'), /utf-8/],
  ['JSON that is no map', '{}', /no "orientation"/],
  ['a tileset in place of a map', sheet(), /should be a map, and is a "tileset"/],
  [
    'a missing tileset',
    tmx('<tileset firstgid="1" source="gone.tsx"/>'),
    /level.tmx: tileset: There is no file .*gone.tsx/,
  ],
  ['a folder in place of a tileset', tmx('<tileset firstgid="1" source="."/>'), /There is no file/],
  [
    'a fault in a tileset',
    tmx('<tileset firstgid="1" source="a.tsx"/>'),
    /a.tsx: tile 1, frame: The tileset has no tile 8/,
    { 'a.tsx': sheet('<tile id="1"><animation><frame tileid="8" duration="1"/></animation></tile>') },
  ],
  ['what is no image', tmx(sheet()), /sheet.svg is not an image/, { 'sheet.svg': 'version 1' }],
  ['a huge image', tmx(sheet()), /limit is 16384/, { 'sheet.svg': image(20_000, 16) }],
  [
    'an embedded image',
    tmx('<imagelayer><image format="png"><data/></image></imagelayer>'),
    /inside the file/,
  ],
  ['an image that has grown wider', tmx(sheet('', 'columns="3"')), /had 3 columns and now has 4/],
  [
    'a tile past its tileset',
    tmx(sheet() + csvLayer('9,0,0,0')),
    /layer "Ground": It uses tile 8 of "sheet"/,
  ],
  ['a tile with no tileset', tmx(csvLayer('1,0,0,0')), /No tileset has its tile 1/],
  ['too few cells', tmx(csvLayer('0,0,0')), /should have 4 cells, and has 3/],
  ['too many cells', tmx(csvLayer('0,0,0,0,0,')), /should have 4 cells, and has more/],
  ['cells after an empty one', tmx(csvLayer('0,0,0,0,,0')), /has more/],
  ['a cell that is no number', tmx(csvLayer('0,,0,0')), /cell 1 is no tile's number/],
  ['a cell past 32 bits', tmx(csvLayer('4294967296,0,0,0')), /cell 0/],
  ['a layer of another size', tmx(csvLayer('0', 'width="1" height="1"')), /not the map's/],
  ['an unknown compression', packed('lzma', Buffer.alloc(16)), /"lzma" is not supported/],
  ['damaged zstd', packed('zstd', Buffer.alloc(16)), /zstd data is damaged/],
  [
    'a kind of layer to come',
    tmx('<voxels id="1" name="V"/>'),
    /layer "V": The type "voxels" is not supported/,
  ],
  ['a shape to come', tmx(objects('<object id="3"><star/></object>')), /object 3: The shape "star"/],
  [
    'a type of property to come',
    tmx('<properties><property name="p" type="date"/></properties>'),
    /property "p": The type "date"/,
  ],
  ['a blend mode that Pixi lacks', tmx(csvLayer('0,0,0,0', 'mode="overlay"')), /"overlay" is not supported/],
  ['underlined text', tmx(objects('<object><text underline="1">a</text></object>')), /underlined/],
  ['a decimal comma', tmx(objects('<object x="1,5"/>')), /"x" must be a number, not "1,5"/],
  [
    'a number that is null',
    tmj({ layers: [{ type: 'group', offsetx: null }] }),
    /"offsetx" must be a number/,
  ],
  ['an absurd position', tmx(objects('<object x="1e300"/>')), /"x" must be within/],
  [
    'a skewed circle',
    tmx(
      sheet(
        '<tile id="0"><objectgroup><object width="2" height="2" rotation="9"><ellipse/></object></objectgroup></tile>',
      ) + objects('<object gid="1" width="9" height="1"/>'),
    ),
    /skews its turned ellipse/,
  ],
  ['JSON from before Tiled 1.2', tmj({ properties: { a: 1 } }), /since Tiled 1.2/],
  ['two projects', tmx(''), /a.tiled-project or b.tiled-project/, { ...project(), 'b.tiled-project': '{}' }],

  [
    'an entity bomb',
    `<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>${tmx('', 'class="&b;"')}`,
    /entity/,
  ],
  ['a zlib bomb', packed('zlib', deflateSync(Buffer.alloc(2 ** 24))), /does not hold 4 cells/],
  ['a zstd bomb', packed('zstd', ZSTD_BOMB), /does not hold 4 cells/],
  [
    'a vast map',
    tmj({ width: 1e9, height: 1e9, layers: [{ type: 'tilelayer', data: [] }] }),
    /limit of 16777216 cells/,
  ],
  [
    'tiles far apart',
    tmx(sheet() + csvLayer(chunkAt(0) + chunkAt(1e6)), 'infinite="1"'),
    /spread over 1000001 by 1000001/,
  ],
  ['a vast file', Buffer.alloc(2 ** 25 + 1), /limit of 33554432 bytes/],
  ['deep groups', tmx(nested('<group>', '</group>', 17)), /Groups may nest 16 deep/],
  ['very deep XML', tmx(nested('<group>', '</group>', 100_000)), /nests too deeply/],
  ['too many layers', tmx('<group/>'.repeat(1025)), /limit of 1024 layers/],
  ['too many objects', tmx(objects('<object/>'.repeat(30_001))), /limit of 30000 objects/],
  ['a class that holds itself', USES_C0, /may nest 16 deep/, project(classOf('C0', 'C0', 1))],
  [
    'classes that multiply',
    USES_C0,
    /too large for a game's data/,
    project(...Array.from({ length: 12 }, (_, i) => classOf(`C${i}`, `C${i + 1}`, 10))),
  ],
  [
    'a template that multiplies',
    tmx(objects('<object template="a.tx"/>'.repeat(20_000))),
    /limit of 1000000 properties and coordinates/,
    { 'a.tx': `<template><object><polygon points="${'1,1 '.repeat(20_000)}"/></object></template>` },
  ],
];

for (const [what, map, message, files] of CASES) {
  test(`refused, with the file and the reason: ${what}`, () =>
    assert.rejects(read(map, files), (error: Error) => {
      assert.equal(error.name, 'UserError', error.stack);
      assert.match(error.message, /^\S+\.(tmx|tsx|tiled-project): /);
      assert.match(error.message, message);
      return true;
    }));
}
