import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { after, test } from 'node:test';
import { transform } from 'esbuild';
import { emitSource } from '../../ts/project/maps/emit.js';
import { readMap } from '../../ts/project/maps/read-map.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { bundle, serveFolder } from '../support/site.js';
import { writeFiles } from '../support/temp-dir.js';
import { csvLayer, sheet, tmx } from './files.js';
import { copyExamples, medley, runTiled } from './tiled.js';

const folder = copyExamples();
writeFiles(folder, {
  'index.html': '<body style="margin:0"><script type="module" src="main.js"></script>',
  'main.js': await bundle(join(import.meta.dirname, 'drawing-page.ts')),
  'medley.tmx': medley('right-down'),
  'medley-left-up.tmx': medley('left-up'),
  'sheet.svg': readFileSync(join(import.meta.dirname, 'yard/tiles.svg')),
});
const site = await serveFolder(folder);
const browser = await launchChromium();
after(() => Promise.all([browser.close(), site.close()]));
const tab = await browser.newPage();
const errors = collectErrors(tab);
await tab.goto(site.url);
await tab.waitForFunction('globalThis.page');

const call = <T>(name: string, ...args: unknown[]): Promise<T> =>
  tab.evaluate(`page.${name}(...${JSON.stringify(args)})`);

/** By way of the module that `retick codegen` writes. */
async function open(name: string, source?: string): Promise<void> {
  if (source) writeFiles(folder, { [`${name}.tmx`]: source });
  const path = join(folder, `${name}.tmx`);
  const { code } = await transform(emitSource(await readMap(path), dirname(path)), { loader: 'ts' });
  writeFiles(folder, { [`${name}.js`]: code });
  await call('open', `/${relative(folder, path).replace(/tmx$/, 'js')}`);
}

/** The first pixel of each of these columns, in the top row. */
async function colorsAt(...columns: number[]): Promise<string> {
  const pixels = await call<number[]>('pixels');
  return columns.map((x) => Buffer.from(pixels.slice(4 * x, 4 * x + 3)).toString('hex')).join(' ');
}

/** The rasterizer outlines objects that a game does not show, and rounds the edges of scaled ones in its own way. */
const COMPARISONS = [
  { name: 'desert' },
  { name: 'sewers' },
  { name: 'perspective_walls' },
  { name: 'rpg/island', hide: ['Objects'], elapsedMs: 1100 },
  { name: 'medley', elapsedMs: 150, most: 0.002 },
  { name: 'medley-left-up', most: 0.002 },
  { name: 'sticker-knight/map/sandbox', hide: ['bounds'], most: 0.002 },
];

for (const { name, hide = [], elapsedMs = 0, most = 0 } of COMPARISONS) {
  test(`${name}.tmx looks as tmxrasterizer draws it`, async (t) => {
    const path = join(folder, `${name}.tmx`);
    // The rasterizer leaves out the background.
    await open(name, readFileSync(path, 'utf8').replace(/backgroundcolor="[^"]*"/, ''));
    const flags = [
      '--no-smoothing',
      '--advance-animations',
      `${elapsedMs}`,
      ...hide.flatMap((layer) => ['--hide-layer', layer]),
    ];
    // That of Tiled 1.8 reads no templates.
    const detached = name.endsWith('sandbox') ? `${path}.tmx` : path;
    if (detached !== path)
      await runTiled('tiled', ['--detach-templates', '--export-map', 'tmx', path, detached]);
    await runTiled('tmxrasterizer', [...flags, detached, `${path}.png`]);
    const share = await call<number>('compare', `/${name}.tmx.png`, elapsedMs);
    t.diagnostic(`${(100 * share).toFixed(3)}% of the pixels differ`);
    assert.ok(share <= most, `${share}`);
    assert.deepEqual(errors, []);
  });
}

test('only the cells near the screen are drawn, wherever the camera goes', async () => {
  const cells = Array.from({ length: 256 * 256 }, (_, i) => (i % 256 < 200 ? 1 : 2)).join();
  await open('wide', tmx(sheet() + csvLayer(cells)).replaceAll('="2"', '="256"'));
  for (const [x, colors, quads] of [
    [32, '00ff00 00ff00', 256],
    [200 * 16 - 2, '00ff00 ff0000', 256],
    [-4000, '000000 000000', 0],
    [128 * 16 - 2, '00ff00 00ff00', 512],
  ] as const) {
    await call('show', x, 32, 4, 4);
    assert.deepEqual([await colorsAt(1, 2), await call('quads', 'Ground')], [colors, quads]);
  }
});

test('a repeated image moves by its parallax, between the background and a layer that adds to it', async () => {
  const backdrop =
    '<group parallaxx="0.5"><imagelayer repeatx="1" parallaxx="0.5"><image source="sheet.svg"/></imagelayer></group>';
  await open(
    'sky',
    tmx(backdrop + sheet() + csvLayer('2,0,0,0', 'mode="add" offsetx="1896"'), 'backgroundcolor="#123456"'),
  );
  // The screen's centre is at 1920, so the image has moved by 1440, and a copy of it starts there.
  await call('show', 1888, 0, 64, 1);
  assert.equal(await colorsAt(0, 20, 32, 48), 'ff0000 ff3456 00ff00 ff0000');
});

test('no tile takes colour from its neighbour in the sheet, at any zoom', async () => {
  await open('field', tmx(sheet() + csvLayer('2,2,2,2')));
  for (const smooth of [false, true]) {
    await call('open', '/field.js', { smooth });
    for (const scale of [1.5, 2.25, 4]) {
      await call('show', 1 / 3, 1 / 3, 28, 28, 0, scale);
      assert.ok((await call<number[]>('pixels')).every((value, i) => value === [255, 0, 0, 255][i % 4]));
    }
  }
});

test('an object that the game draws itself is left out', async () => {
  await open(
    'coins',
    tmx(
      `${sheet()}<objectgroup><object gid="1" y="16"/><object gid="2" x="16" y="16" type="coin"/></objectgroup>`,
    ),
  );
  await tab.evaluate(`page.open('/coins.js', { showsObject: (object) => object.class !== 'coin' })`);
  await call('show', 0, 0, 32, 1);
  assert.equal(await colorsAt(8, 24), '00ff00 000000');
});

test('text is drawn where its box aligns it', async () => {
  const text = '<text halign="right" valign="bottom" pixelsize="20" color="#ffffff" bold="1">HH</text>';
  await open(
    'sign',
    tmx(`<objectgroup><object x="10" y="10" width="100" height="60">${text}</object></objectgroup>`),
  );
  await call('show', 0, 0, 128, 80);
  const lit = (await call<number[]>('pixels')).flatMap((value, i) =>
    i % 4 === 0 && value > 128 ? [i / 4] : [],
  );
  assert.ok(lit.length > 50);
  assert.ok(lit.every((i) => i % 128 > 70 && i % 128 <= 110 && i / 128 > 45 && i / 128 <= 70));
});

test("a missing image, another map's art, a small grid and an unknown tile are named", async () => {
  await open('small', tmx(sheet() + csvLayer('1,0,0,0')));
  await tab.evaluate(
    `page.open('/small.js', { grids: { Ground: { tiles: { width: 2, height: 2, digest: 1, get: () => 4 } } } })`,
  );
  await assert.rejects(call('show', 0, 0, 8, 8), /The map has no tile 4/);
  const tiles = { width: 1, height: 9 };
  await assert.rejects(
    call('open', '/small.js', { grids: { Ground: { tiles } } }),
    /is 1 by 9, and the map is 2 by 2/,
  );
  await assert.rejects(call('open', '/small.js', { art: { drawing: { tilesets: [] } } }), /another map's/);
  writeFiles(folder, {
    'lost.js': readFileSync(join(folder, 'small.js'), 'utf8').replace('sheet.svg', 'lost.png'),
  });
  await assert.rejects(call('open', '/lost.js'), /Cannot load the map's image http.*lost.png/);
});
