// Maps for the tests of physics, drawn as text.
import { Flip, type MapShape, type TileMap } from 'retick/maps';
import { MapBodies, type MapBodiesOptions, Physics } from 'retick/physics2d';
import { createRunner } from './cave/gen/core.js';
import { read, sheet } from './files.js';

export const property = (name: string, value: unknown): string => {
  const type = { boolean: 'bool', number: 'float' }[typeof value as string] ?? 'string';
  return `<properties><property name="${name}" type="${type}" value="${String(value)}"/></properties>`;
};
const drawn = (object: string): string => `<objectgroup>${object}</objectgroup>`;

const TILES = [
  property('solid', true),
  drawn('<object x="0.2" y="15.7"><polygon points="0,0 15.6,-15.4 16.1,0.1"/></object>'),
  drawn('<object y="8" width="16" height="8"/>'),
  property('oneWay', true) + drawn('<object width="16" height="4"/>'),
  property('friction', 0) + drawn('<object width="16" height="16"/>'),
  drawn('<object y="16"><polygon points="0,0 16,-8 16,0"/></object>'),
  drawn('<object x="4" y="4" width="8" height="8"><ellipse/></object>'),
  drawn('<object x="16" y="8"><polyline points="0,0 -16,0"/></object>'),
];
const LEGEND = ' #/_-=,o~';

const { map: blank } = await read(
  `<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
  ${sheet(TILES.map((inside, id) => `<tile id="${id}">${inside}</tile>`).join(''))}
  <layer name="Ground"><data encoding="csv">0</data></layer></map>`,
);

export function mapOfCells(columns: number, cells: [tile: number, flips: number][], layer = {}): TileMap {
  const tiles = Uint32Array.from(cells, ([tile]) => tile);
  const flips = Uint8Array.from(cells, ([, flip]) => flip);
  const layers = [{ ...blank.layers[0], tiles, flips, ...layer }];
  return { ...blank, columns, rows: cells.length / columns, layers };
}

/** A backslash is a flipped slope. */
export function mapOf(rows: string[], layer = {}): TileMap {
  const cells = [...rows.join('')].map((sign): [number, number] =>
    sign === '\\' ? [2, Flip.Horizontal] : [LEGEND.indexOf(sign), 0],
  );
  return mapOfCells(rows[0].length, cells, layer);
}

export async function built(map: TileMap, options?: MapBodiesOptions) {
  let made: number[] = [];
  const runner = await createRunner({
    systems: [],
    config: { maxEntities: 64 },
    setup: (created) => void (made = created.get(MapBodies).add(map, options)),
  });
  return { runner, made, physics: runner.get(Physics) };
}

/** For a convex shape. */
export function holds({ points }: MapShape, x: number, y: number): boolean {
  const sides = Array.from({ length: points.length / 2 }, (_, i) => {
    const [ax, ay, bx, by] = [0, 1, 2, 3].map((k) => Math.round(points[(2 * i + k) % points.length]));
    return Math.sign((bx - ax) * (y - ay) - (by - ay) * (x - ax));
  });
  return sides.every((side) => side === sides[0]);
}
