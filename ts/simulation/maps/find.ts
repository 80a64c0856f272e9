import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import { quote } from '../../../schema/problems.js';
import { suggest } from '../../../schema/suggest.js';
import type { Frozen } from '../data/static-data.js';
import type { MapLayer, MapObject, TileLayer, TileMap } from './model.js';

/** An object must match each of these that is given. */
export interface ObjectQuery {
  readonly id?: number;
  readonly name?: string;
  readonly class?: string;
  /** The name or path of its layer, or of a group that holds that. */
  readonly layer?: string;
}

const NOUNS = { tiles: 'tile layer', objects: 'object layer', image: 'image layer', group: 'group' };

function hint(word: string, known: readonly string[]): string {
  return known.length > 0 ? ` ${suggest(word, [...new Set(known)])}` : '';
}

/** The one layer with this path, or else with this name. Throws `NoSuchLayer` if there is none, or several. */
export function findLayer<Kind extends MapLayer['kind'] = MapLayer['kind']>(
  map: Frozen<TileMap>,
  name: string,
  kind?: Kind,
): Frozen<Extract<MapLayer, { kind: Kind }>> {
  const layers = map.layers.filter((layer) => kind === undefined || layer.kind === kind);
  const byPath = layers.filter((layer) => layer.path === name);
  const found = byPath.length > 0 ? byPath : layers.filter((layer) => layer.name === name);
  if (found.length === 1) return found[0] as Frozen<Extract<MapLayer, { kind: Kind }>>;
  const noun = kind === undefined ? 'layer' : NOUNS[kind];
  const paths = (found.length > 0 ? found : layers).map(({ path }) => path);
  throw new RetickError(
    'NoSuchLayer',
    found.length === 0
      ? `The map has no ${noun} ${quote(name)}.${hint(name, paths)}`
      : `The map has ${found.length} ${noun}s named ${quote(name)}: ${paths.map(quote).join(', ')}. Give a path, or rename one.`,
  );
}

function isWithin(map: Frozen<TileMap>, layer: Frozen<MapLayer>, outer: Frozen<MapLayer>): boolean {
  return layer === outer || (layer.group >= 0 && isWithin(map, map.layers[layer.group], outer));
}

/** The objects that match, hidden ones too, by layer and then in the file's order. It looks at every object. */
export function findObjects(map: Frozen<TileMap>, query: ObjectQuery = {}): MapObject[] {
  checkOptionKeys('A query for objects', query, { id: true, name: true, class: true, layer: true });
  const outer = query.layer === undefined ? undefined : findLayer(map, query.layer);
  const matches = (object: MapObject): boolean =>
    (['id', 'name', 'class'] as const).every((key) => query[key] === undefined || query[key] === object[key]);
  return map.layers.flatMap((layer) =>
    layer.kind === 'objects' && (!outer || isWithin(map, layer, outer)) ? layer.objects.filter(matches) : [],
  );
}

/** The one object that matches. Throws `NoSuchObject` if there is none, or several. */
export function findObject(map: Frozen<TileMap>, query: ObjectQuery): MapObject {
  const found = findObjects(map, query);
  if (found.length === 1) return found[0];
  const count =
    found.length === 0 ? 'No object of the map matches' : `${found.length} objects of the map match`;
  throw new RetickError('NoSuchObject', `${count} ${JSON.stringify(query)}, and one should.`);
}

/** The number of the first tile of a class. Throws `NoSuchTile` if there is none. */
export function findTile(map: Frozen<TileMap>, className: string): number {
  const numbers = Object.keys(map.tiles).map(Number);
  const classes = numbers.map((tile) => map.tiles[tile]?.class ?? '');
  if (classes.includes(className)) return numbers[classes.indexOf(className)];
  throw new RetickError(
    'NoSuchTile',
    `The map has no tile of the class ${quote(className)}.${hint(className, classes.filter(Boolean))}`,
  );
}

/** The index in `tiles` and `flips` of the cell that holds a point, or -1 outside the layer. */
export function cellAt(map: Frozen<TileMap>, layer: Frozen<TileLayer>, x: number, y: number): number {
  const column = Math.floor((x - layer.x) / map.tileWidth);
  const row = Math.floor((y - layer.y) / map.tileHeight);
  return column >= 0 && column < map.columns && row >= 0 && row < map.rows ? row * map.columns + column : -1;
}
