// What the custom properties of a map say about how a part of it collides.
import { RetickError } from '../../../../bindings/errors.js';
import type { ShapeOptions } from '../../../../bindings/physics2d/types.js';
import { quote } from '../../../../schema/problems.js';
import type { Frozen } from '../../data/static-data.js';
import type { MapLayer, MapProperties, TileMap } from '../../maps/model.js';

const TYPES = {
  solid: 'boolean',
  sensor: 'boolean',
  oneWay: 'boolean',
  friction: 'number',
  restitution: 'number',
  surfaceSpeed: 'number',
  density: 'number',
  layer: 'number',
  mask: 'number',
} as const;

/** A map's y runs down, whatever gravity does. */
const UP = { x: 0, y: -1 };

export type Surface = Omit<ShapeOptions, 'x' | 'y' | 'rotation'> & { readonly solid?: boolean };

/** `outer`, with what the properties change. `owner` is as in "Tile 5". */
export function surfaceOf(outer: Surface, properties: Frozen<MapProperties>, owner: string): Surface {
  const surface: Record<string, unknown> = { ...outer };
  for (const [name, type] of Object.entries(TYPES)) {
    const value = properties[name];
    if (value === undefined) continue;
    if (typeof value !== type) {
      const wanted = type === 'boolean' ? 'a bool' : 'an int or a float';
      const problem = `${owner} has the property ${name} = ${JSON.stringify(value)}`;
      throw new RetickError('BadShape', `${problem}. In Tiled, make it ${wanted}.`);
    }
    surface[name] = value;
  }
  return surface;
}

export function layerSurface(map: Frozen<TileMap>, layer: Frozen<MapLayer>): Surface {
  const outer = layer.group < 0 ? {} : layerSurface(map, map.layers[layer.group]);
  return surfaceOf(outer, layer.properties, `The layer ${quote(layer.path)}`);
}

/** Whether a thing collides with its whole box or outline, though no collision shape was drawn on it. */
export function asksToCollide({ solid, sensor, oneWay }: Surface): boolean {
  return solid ?? (sensor === true || oneWay === true);
}

/** Equal surfaces give equal JSON. */
export function optionsOf(surface: Surface): ShapeOptions {
  const { sensor, oneWay, friction, restitution, surfaceSpeed, density, layer, mask } = surface;
  const sides = { sensor: sensor || undefined, oneWay: oneWay ? UP : undefined };
  return { ...sides, friction, restitution, surfaceSpeed, density, layer, mask };
}
