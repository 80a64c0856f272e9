import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { cellAt, findLayer, findObject, findObjects, findTile, Flip, tileShapes } from 'retick/maps';
import { emitForNode } from '../../ts/project/maps/emit.js';
import { csvLayer, hashOf, image, read, sheet, tmj, tmx } from './files.js';

const [H, V, D] = [2 ** 31, 2 ** 30, 2 ** 29];
const objects = (inside: string): string => `<objectgroup name="Things">${inside}</objectgroup>`;
const property = (name: string, type: string, value: unknown): string =>
  `<property name="${name}" type="${type}" value="${String(value)}"/>`;
const properties = (...inside: string[]): string => `<properties>${inside.join('')}</properties>`;
const SLOPE = `<tile id="0" type="slope"><objectgroup>
  <object x="0" y="16" type="ramp"><polygon points="0,0 16,-8 16,0"/></object><object x="2" y="0" width="4" height="8"/>
</objectgroup></tile>`;

test('every encoding of cells gives the same tiles and flips', async () => {
  const gids = [1 + H, 0, 8 + V + D, 2 + 2 ** 28];
  const bytes = Buffer.from(Uint32Array.from(gids).buffer);
  const base64 = (compression: string, data: Buffer): string =>
    `<data encoding="base64" compression="${compression}">\n ${data.toString('base64')}\n</data>`;
  const zstdOfOneRawBlock = Buffer.concat([Buffer.from('28b52ffd2010810000', 'hex'), bytes]);
  for (const data of [
    `<data encoding="csv">\r\n${gids.join(',\r\n')}\r\n</data>`,
    `<data>${gids.map((gid) => (gid ? `<tile gid="${gid}"/>` : '<tile/>')).join('')}</data>`,
    base64('', bytes),
    base64('zlib', deflateSync(bytes)),
    base64('gzip', gzipSync(bytes)),
    base64('zstd', zstdOfOneRawBlock),
  ]) {
    const { map } = await read(tmx(`${sheet()}<layer name="Ground">${data}</layer>`));
    const { tiles, flips } = findLayer(map, 'Ground', 'tiles');
    assert.deepEqual([...tiles], [1, 0, 8, 2], data);
    assert.deepEqual([...flips], [Flip.Horizontal, 0, Flip.Vertical | Flip.Diagonal, 0]);
  }
});

test('an infinite map is cut to its tiles, whatever its chunks', async () => {
  const chunk = (x: number, y: number, width: number, cells: string): string =>
    `<chunk x="${x}" y="${y}" width="${width}" height="1">${cells}</chunk>`;
  const infinite = (first: string): ReturnType<typeof read> =>
    read(
      tmx(
        sheet() +
          csvLayer(first, 'name="A" offsetx="3"') +
          csvLayer(chunk(0, 0, 2, '2,0'), 'name="B"') +
          csvLayer('\n', 'name="Empty"'),
        'infinite="1"',
      ),
    );
  const { map } = await infinite(chunk(-4, -1, 4, '0,0,1,0'));
  assert.deepEqual([map.x, map.y, map.columns, map.rows], [-32, -16, 3, 2]);
  const [a, b] = [findLayer(map, 'A', 'tiles'), findLayer(map, 'B', 'tiles')];
  assert.deepEqual([...a.tiles, ...b.tiles], [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2]);
  assert.deepEqual(
    [
      cellAt(map, a, -29, -16),
      cellAt(map, a, -30, -16),
      cellAt(map, b, 15, 15),
      cellAt(map, b, 16, 0),
      cellAt(map, b, NaN, 0),
    ],
    [0, -1, 5, -1, -1],
  );
  assert.equal(hashOf((await infinite(chunk(-2, -1, 1, '1') + chunk(64, 64, 1, '0'))).map), hashOf(map));
});

test('groups hand down their offsets and their hiding, and rules find what is in them', async () => {
  const { map } = await read(
    tmx(`<group name="A" offsetx="10" offsety="1" visible="0"><group name="B" offsetx="100">
        <objectgroup name="Spawns" offsety="0.5"><object id="7" name="red" type="spawn" x="1" y="2"><point/></object></objectgroup>
      </group></group>
      <group name="C"><objectgroup name="Spawns"><object id="8" class="spawn" x="0" y="0" width="4" height="6"/></objectgroup></group>`),
  );
  const summary = (query: object): unknown =>
    findObjects(map, query).map(({ id, x, y, visible }) => [id, x, y, visible]);
  assert.deepEqual(summary({ class: 'spawn' }), [
    [7, 111, 3.5, false],
    [8, 2, 3, true],
  ]);
  assert.deepEqual(summary({ layer: 'A' }), summary({ name: 'red' }));
  assert.equal(findObject(map, { layer: 'C/Spawns' }).id, 8);
  assert.throws(() => findLayer(map, 'Spawns'), /2 layers named "Spawns": "A\/B\/Spawns", "C\/Spawns"/);
  assert.throws(() => findLayer(map, 'C/Spawn'), {
    code: 'NoSuchLayer',
    message: /Did you mean "C\/Spawns"/,
  });
  assert.throws(() => findLayer(map, 'C', 'tiles'), /no tile layer "C"\.$/);
  assert.throws(() => findObject(map, { class: 'spawn' }), { code: 'NoSuchObject', message: /2 objects/ });
  assert.throws(() => summary({ type: 'spawn' }), { code: 'UnknownOption' });
});

test('an object turns about its origin, and exactly by right angles', async () => {
  const { map } = await read(
    tmx(
      objects(`<object x="10" y="20" width="4" height="2" rotation="90"><capsule/></object>
      <object x="10" y="20" rotation="30"><polyline points="0,0 2,0"/></object>`),
    ),
  );
  const [capsule, line] = findObjects(map);
  assert.deepEqual(
    [capsule.kind, capsule.x, capsule.y, capsule.width, capsule.rotation],
    ['capsule', 9, 22, 4, Math.PI / 2],
  );
  assert.deepEqual(capsule.points, [10, 20, 10, 24, 8, 24, 8, 20]);
  assert.deepEqual(line.points, [10, 20, 10 + Math.sqrt(3), 21]);
});

test("a tile's shapes follow its flips, and keep their winding", async () => {
  const { map } = await read(tmx(sheet(SLOPE)));
  assert.deepEqual(Object.keys(map.tiles), ['1']);
  const ramp = (flips: number): unknown => tileShapes(map, findTile(map, 'slope'), flips)[0].points;
  assert.deepEqual(ramp(0), [0, 16, 16, 8, 16, 16]);
  assert.deepEqual(ramp(Flip.Horizontal), [0, 16, 0, 8, 16, 16]);
  assert.deepEqual(ramp(Flip.Diagonal | Flip.Horizontal), [0, 0, 8, 16, 0, 16]);
  const { x, y, width, height } = tileShapes(map, 1, Flip.Diagonal)[1];
  assert.deepEqual([x, y, width, height], [4, 4, 8, 4]);
  assert.deepEqual(tileShapes(map, 2), []);
  assert.throws(() => findTile(map, 'slop'), { code: 'NoSuchTile', message: /Did you mean "slope"/ });
});

test('a tall tile stands on its cell, unless its tileset fits it to the grid', async () => {
  const shapeIn = async (attributes: string, offset = ''): Promise<unknown> => {
    const tileset = `<tileset firstgid="1" ${attributes}>${offset}<tile id="3" x="32" width="16" height="32"><image source="sheet.svg"/>
      <objectgroup><object width="16" height="32"/></objectgroup></tile></tileset>`;
    return tileShapes((await read(tmx(tileset))).map, 4)[0].points;
  };
  assert.deepEqual(await shapeIn('', '<tileoffset x="1" y="2"/>'), [1, -14, 17, -14, 17, 18, 1, 18]);
  assert.deepEqual(await shapeIn('tilerendersize="grid"'), [0, 0, 16, 0, 16, 16, 0, 16]);
  assert.deepEqual(
    await shapeIn('tilerendersize="grid" fillmode="preserve-aspect-fit"'),
    [4, 0, 12, 0, 12, 16, 4, 16],
  );
});

test("a box's centre, size and rotation agree with its corners, however a tile object is placed", async () => {
  const angle = fc.oneof(fc.constantFrom(0, 90, -90, 180), fc.integer({ min: -360, max: 360 }));
  const size = fc.constantFrom(16, 32, 40);
  await fc.assert(
    fc.asyncProperty(
      angle,
      angle,
      size,
      size,
      fc.constantFrom(0, H, V, H + V),
      async (inner, outer, width, height, flips) => {
        const tile = `<tile id="0"><objectgroup><object x="3" y="1" width="4" height="8" rotation="${inner}"/></objectgroup></tile>`;
        const object = `<object gid="${1 + flips}" x="50" y="70" width="${width}" height="${height}" rotation="${outer}"/>`;
        const [shape] = findObject((await read(tmx(sheet(tile) + objects(object)))).map, {}).shapes;
        assert.equal(shape.kind, width === height || inner % 90 === 0 ? 'rectangle' : 'polygon');
        for (let i = 0; i < 8 && shape.kind === 'rectangle'; i += 2) {
          const [dx, dy] = [shape.points[i] - shape.x, shape.points[i + 1] - shape.y];
          const [cos, sin] = [Math.cos(shape.rotation), Math.sin(shape.rotation)];
          assert.ok(Math.abs(Math.abs(dx * cos + dy * sin) - shape.width / 2) < 1e-9);
          assert.ok(Math.abs(Math.abs(dy * cos - dx * sin) - shape.height / 2) < 1e-9);
        }
      },
    ),
    { seed: 19, numRuns: 60 },
  );
});

test("an object overrides its template, that its tile, and that the project's class", async () => {
  const layered = (...names: string[]): string =>
    properties(...names.map((name) => property(name, 'string', names[0])));
  const { map } = await read(
    tmx(
      `${sheet()}${objects(`<object id="1" template="../parts/chest.tx" x="100" y="50">${layered('own')}</object>
      <object id="2" template="../parts/chest.tx" name="big" type="prop" gid="2" width="8" height="8" visible="1"/>`)}`,
    ),
    {
      'maps/sheet.svg': image(64, 32),
      'parts/chest.tx': `<template><tileset firstgid="5" source="props.tsx"/>
        <object name="chest" gid="${5 + H}" width="32" height="32" visible="0">${layered('template', 'own')}</object></template>`,
      'parts/props.tsx': `<tileset name="props" objectalignment="center"><tile id="0" type="loot"><image source="chest.svg"/>
        ${properties(property('tile', 'file', 'a.ogg'), property('template', 'int', 0))}
        <objectgroup><object width="4" height="16"/></objectgroup></tile></tileset>`,
      'parts/chest.svg': image(16, 16),
      'game.tiled-project': JSON.stringify({
        propertyTypes: [
          {
            type: 'class',
            name: 'loot',
            useAs: ['object'],
            members: ['gold', 'tile'].map((name) => ({ name, type: 'int', value: 3 })),
          },
        ],
      }),
    },
    'maps/level.tmx',
  );
  const [chest, big] = findObjects(map);
  assert.deepEqual(chest.properties, { gold: 3, tile: '../parts/a.ogg', template: 'template', own: 'own' });
  assert.deepEqual(
    [chest.name, chest.class, chest.tile, chest.flips, chest.x, chest.y, chest.visible],
    ['chest', 'loot', 9, Flip.Horizontal, 100, 50, false],
  );
  assert.deepEqual(chest.shapes[0].points, [116, 66, 108, 66, 108, 34, 116, 34]);
  assert.deepEqual(
    [big.name, big.class, big.tile, big.x, big.y, big.visible],
    ['big', 'prop', 2, 4, -4, true],
  );
});

test('properties of every type, and what later versions of Tiled write, read alike from XML and JSON', async () => {
  const project = {
    'a.tiled-project': JSON.stringify({
      objectTypesFile: 'types.xml',
      propertyTypes: [
        {
          type: 'class',
          name: 'Range',
          members: [
            { name: 'min', type: 'int', value: 1 },
            { name: 'max', type: 'int', value: 2 },
          ],
        },
        {
          type: 'class',
          name: 'Gun',
          members: [{ name: 'range', type: 'class', propertyType: 'Range', value: { min: 5 } }],
        },
      ],
    }),
    'types.xml':
      '<objecttypes><objecttype name="door"><property name="open" type="bool" default="true"/></objecttype></objecttypes>',
  };
  const simple = [
    ['int', -3],
    ['bool', true],
    ['color', '#80ff0000'],
    ['file', 'a/b.lua'],
    ['object', 4],
  ] as const;
  const xml = await read(
    tmx(
      properties(
        ...simple.map(([type, value]) => property(type, type, value)),
        property('float', 'float', 0.1 + 0.2),
        '<property name="__proto__">two\r\n&lt;lines</property>',
        `<property name="gun" type="class" propertytype="Gun">${properties(
          `<property name="range" type="class" propertytype="Range">${properties(property('max', 'int', 9))}</property>`,
        )}</property>`,
        '<property name="list" type="list"><item type="int" value="1"/><item type="list"><item value="a"/></item></property>',
      ) + objects('<object id="4" class="door" x="794.667" y="-0" opacity="0.5" glow="1"/>'),
      'version="1.9" class="cave"',
    ),
    project,
  );
  const json = await read(
    tmj({
      version: '1.12',
      class: 'cave',
      properties: [
        ...simple.map(([type, value]) => ({ name: type, type, value })),
        { name: 'float', type: 'float', value: 0.3 },
        { name: '__proto__', type: 'string', value: 'two\n<lines' },
        { name: 'gun', type: 'class', propertytype: 'Gun', value: { range: { max: 9 } } },
        {
          name: 'list',
          type: 'list',
          value: [
            { type: 'int', value: 1 },
            { type: 'list', value: [{ type: 'string', value: 'a' }] },
          ],
        },
      ],
      layers: [
        {
          type: 'objectgroup',
          name: 'Things',
          objects: [{ id: 4, type: 'door', x: 794.666666666667, y: 0 }],
        },
      ],
    }),
    project,
    'level.tmj',
  );
  assert.deepEqual(xml.map.properties, {
    ...Object.fromEntries(simple),
    float: 0.3,
    ['__proto__']: 'two\n<lines',
    gun: { range: { min: 5, max: 9 } },
    list: [1, ['a']],
  });
  assert.deepEqual(findObject(xml.map, { class: 'door' }).properties, { open: true });
  assert.deepEqual(json.map, xml.map);
  assert.deepEqual(json.warnings, []);
  assert.match(xml.warnings.join(), /^[^,]*level.tmx: layer "Things", object 4: Retick does not know "glow"/);
});

test("a map's module gives what was read, with a hash that no look affects", async () => {
  const text = '&lt;/script> //# sourceMappingURL=x ${1} \\ \u2028 &quot;';
  const source = (look: string): string =>
    tmx(
      properties(property('__proto__', 'string', text)) +
        sheet(SLOPE) +
        csvLayer(`1,1,${1 + H},0`, `name="Ground" ${look}`) +
        objects(`<object gid="${1 + V}" rotation="-33.3"/><object rotation="-180"><point/></object>`),
    );
  const result = await read(source(''));
  const code = emitForNode(result);
  assert.doesNotMatch(code, /<\/script|# sourceMappingURL/);
  const module = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  assert.deepEqual(module.default, result.map);
  assert.equal(hashOf(module.default), '6cf9a843fa86dbdf');
  assert.equal(
    hashOf((await read(source('opacity="0.5" tintcolor="#ff0000" parallaxx="2"'))).map),
    hashOf(result.map),
  );
});
