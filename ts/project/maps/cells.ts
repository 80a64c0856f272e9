import { fromBase64 } from '@exodus/bytes/base64.js';
import { gunzipSync, inflateSync } from 'node:zlib';
import { ZSTDDecoder } from 'zstddec';
import { quote } from '../../../schema/problems.js';
import type { Box, TileLayer } from '../../simulation/maps/model.js';
import type { Entry } from './entry.js';
import type { MapFiles } from './files.js';
import { MAX_MAGNITUDE, MAX_TILE_NUMBER } from './limits.js';
import type { TileFinder } from './tilesets.js';

/** The bit below the three flips turns hexagons, and may be left over from when a map had those. */
export const FLIPS_SHIFT = 29;

const zstd = new ZSTDDecoder();

export async function initCells(): Promise<void> {
  await zstd.init();
}

/** Cells as the file has them, at a place that is counted in cells. A finite layer is one. */
export interface Chunk extends Box {
  readonly gids: Uint32Array;
}

/** `size` is the map's, or undefined if that is infinite. */
export function readChunks(layer: Entry, size: Box | undefined, files: MapFiles): Chunk[] {
  const read = (entry: Entry, box: Box): Chunk => {
    files.spend('cells in all its tile layers', box.width * box.height, entry);
    return { ...box, gids: decode(entry, layer, box.width * box.height) };
  };
  if (size) {
    if (
      layer.number('width', size.width) !== size.width ||
      layer.number('height', size.height) !== size.height
    )
      layer.refuse(`Its size is not the map's, ${size.width} by ${size.height}.`);
    return [read(layer, size)];
  }
  if (layer.has('data') && layer.text('data').trim() !== '')
    layer.refuse('The map is infinite, so its cells must be in chunks.');
  return layer.list('chunks', 'chunk').map((chunk) => {
    const [x, y] = ['x', 'y'].map((key) => chunk.integer(key, -MAX_MAGNITUDE, MAX_MAGNITUDE));
    const [width, height] = ['width', 'height'].map((key) => chunk.integer(key, 1, MAX_MAGNITUDE));
    return read(chunk, { x, y, width, height });
  });
}

function decode(entry: Entry, layer: Entry, count: number): Uint32Array {
  const { data } = entry.fields;
  if (data === undefined) entry.refuse('It has no "data".');
  if (Array.isArray(data)) return listed(data, count, entry);
  if (layer.choice('encoding', ['csv', 'base64']) === 'csv')
    return listed(
      entry
        .text('data')
        .trim()
        .replace(/,$/, '')
        .split(',', count + 1),
      count,
      entry,
    );
  const compression = layer.choice('compression', ['', 'zlib', 'gzip', 'zstd']);
  const bytes = unpack(entry.text('data'), compression, 4 * count);
  if (bytes?.length !== 4 * count)
    entry.refuse(`Its ${compression || 'base64'} data is damaged, or does not hold ${count} cells.`);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const gids = new Uint32Array(count);
  for (let i = 0; i < count; i++) gids[i] = view.getUint32(4 * i, true);
  return gids;
}

function listed(values: readonly unknown[], count: number, entry: Entry): Uint32Array {
  if (values.length !== count)
    entry.refuse(`It should have ${count} cells, and has ${values.length > count ? 'more' : values.length}.`);
  const gids = new Uint32Array(count);
  values.forEach((value, i) => {
    const gid = typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
    if (typeof gid !== 'number' || gid !== gid >>> 0)
      entry.refuse(
        `Its cell ${i} is no tile's number${typeof gid === 'object' ? '' : `: ${quote(String(value))}`}.`,
      );
    gids[i] = gid;
  });
  return gids;
}

/** Stops at `length` bytes, whatever the data claims. */
function unpack(base64: string, compression: string, length: number): Uint8Array | undefined {
  try {
    const bytes = fromBase64(base64.replace(/\s+/g, ''));
    if (compression === '') return bytes;
    if (compression === 'zstd') return zstd.decode(bytes, length);
    return (compression === 'gzip' ? gunzipSync : inflateSync)(bytes, { maxOutputLength: length });
  } catch {
    return undefined;
  }
}

function forEachTile(chunks: readonly Chunk[], visit: (gid: number, x: number, y: number) => void): void {
  for (const { x, y, width, gids } of chunks) {
    for (let i = 0; i < gids.length; i++)
      if (gids[i] & MAX_TILE_NUMBER) visit(gids[i], x + (i % width), y + Math.floor(i / width));
  }
}

/** The box around every tile, which does not depend on the size of the chunks. */
export function boundsOf(chunks: readonly Chunk[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  forEachTile(chunks, (_gid, x, y) => {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + 1);
    bottom = Math.max(bottom, y + 1);
  });
  if (left === Infinity) return { x: 0, y: 0, width: 0, height: 0 };
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function flatten(
  chunks: readonly Chunk[],
  bounds: Box,
  findTile: TileFinder,
  layer: Entry,
): Pick<TileLayer, 'tiles' | 'flips'> {
  const tiles = new Uint32Array(bounds.width * bounds.height);
  const flips = new Uint8Array(tiles.length);
  const numbers = new Map<number, number>();
  forEachTile(chunks, (flipped, x, y) => {
    const gid = flipped & MAX_TILE_NUMBER;
    let number = numbers.get(gid);
    if (number === undefined) numbers.set(gid, (number = findTile(gid, layer).number));
    const cell = (y - bounds.y) * bounds.width + x - bounds.x;
    tiles[cell] = number;
    flips[cell] = flipped >>> FLIPS_SHIFT;
  });
  return { tiles, flips };
}
