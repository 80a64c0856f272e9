import { join } from 'node:path';
import { readMap, type ReadMap } from '../../ts/project/maps/read-map.js';
import { gameDataOf } from '../../ts/simulation/data/game-data.js';
import { tempDir } from '../support/temp-dir.js';

export type Files = Readonly<Record<string, string | Uint8Array>>;

export const image = (width: number, height: number): string =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"></svg>`;

/** Eight tiles of 16 pixels. */
export const sheet = (inside = '', attributes = ''): string =>
  `<tileset firstgid="1" name="sheet" tilewidth="16" tileheight="16" ${attributes}><image source="sheet.svg"/>${inside}</tileset>`;

/** Two cells by two. */
export const tmx = (inside: string, attributes = ''): string =>
  `<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16" ${attributes}>${inside}</map>`;

export const tmj = (fields: object): string =>
  JSON.stringify({
    type: 'map',
    orientation: 'orthogonal',
    width: 2,
    height: 2,
    tilewidth: 16,
    tileheight: 16,
    ...fields,
  });

export const csvLayer = (cells: string, attributes = 'name="Ground"'): string =>
  `<layer ${attributes}><data encoding="csv">${cells}</data></layer>`;

export function read(map: string | Uint8Array, files: Files = {}, name = 'level.tmx'): Promise<ReadMap> {
  const folder = tempDir({ 'package.json': '{}', 'sheet.svg': image(64, 32), [name]: map, ...files });
  return readMap(join(folder, name));
}

export const hashOf = (map: unknown): string => gameDataOf({ map }).hashes[0].hash;
