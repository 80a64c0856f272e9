import { checkOptionKeys } from '../../../../bindings/check-options.js';
import { RetickError } from '../../../../bindings/errors.js';
import { quote } from '../../../../schema/problems.js';
import type { Frozen } from '../../data/static-data.js';
import { gridsByLayer, type LayerGrids } from '../../maps/layer-grids.js';
import type { MapObject, ObjectLayer, TileLayer, TileMap } from '../../maps/model.js';
import { Prefab } from '../../world/prefab.js';
import { WorldService } from '../../world/world.js';
import { Physics } from '../physics.js';
import { Bodies, bodyLoads } from './bodies.js';
import { ChangingLayer } from './changing-layer.js';
import { shapesOfLayer } from './layer-shapes.js';
import { collisionShapesOf, nameOf, objectShapes } from './object-shapes.js';
import { asksToCollide, layerSurface, surfaceOf } from './surface.js';

export interface MapBodiesOptions {
  /** By class, what to make of an object. A tile layer of that class takes a plain prefab. */
  readonly prefabs?: Readonly<Record<string, Prefab | ((object: MapObject) => Prefab)>>;
  /** By layer, the grids that get a copy of its tiles. Its shapes then follow them. Only in `setup`. */
  readonly grids?: Readonly<Record<string, LayerGrids>>;
}

type Prefabs = NonNullable<MapBodiesOptions['prefabs']>;

function prefabOf(prefabs: Prefabs, className: string, object?: MapObject): Prefab | undefined {
  if (!Object.hasOwn(prefabs, className)) return undefined;
  const given = prefabs[className];
  const prefab = typeof given === 'function' && object ? given(object) : given;
  if (prefab instanceof Prefab) return prefab;
  const wanted = object
    ? 'a Prefab, or a function that returns one'
    : 'a Prefab, since a tile layer has that class';
  throw new RetickError('BadValue', `prefabs[${quote(className)}] must be ${wanted}.`);
}

/** Says where on the map a shape is that physics refuses. */
function blaming<T>(owner: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RetickError) || error.message.startsWith(owner)) throw error;
    throw new RetickError(error.code, `${owner}: ${error.message}`);
  }
}

/** Builds a Tiled map in the world: its ground as static bodies, and its objects as entities. */
export class MapBodies extends WorldService {
  private readonly physics = this.world.get(Physics);
  private readonly bodies = new Bodies(this.world);

  /** Gives the entities that it made, in the order of the layers. */
  add(map: Frozen<TileMap>, options: MapBodiesOptions = {}): number[] {
    checkOptionKeys('MapBodies.add', options, { prefabs: true, grids: true });
    const { prefabs = {} } = options;
    const grids = gridsByLayer(map, options.grids ?? {});
    if (grids.size > 0 && this.world.inTick) {
      const problem = 'A late joiner runs only setup, so only setup can give MapBodies grids.';
      throw new RetickError('BadValue', `${problem} A system can assign layerShapes(…) to a body.`);
    }
    return map.layers.flatMap((layer) => {
      if (layer.kind === 'objects') return this.addObjects(map, layer, prefabs);
      if (layer.kind !== 'tiles') return [];
      const prefab = prefabOf(prefabs, layer.class);
      return blaming(`The layer ${quote(layer.path)}`, () =>
        this.addTiles(map, layer, prefab, grids.get(layer)),
      );
    });
  }

  private addTiles(
    map: Frozen<TileMap>,
    layer: Frozen<TileLayer>,
    prefab?: Prefab,
    grids?: LayerGrids,
  ): number[] {
    const { bodies } = this;
    const trace = () => shapesOfLayer(map, layer, grids);
    const create = (): number => bodies.create(prefab, layer);
    if (!grids) {
      return bodyLoads(trace()).map((shapes) => {
        const entity = create();
        bodies.setShapes(entity, shapes);
        return entity;
      });
    }
    const area = { x: 0, y: 0, width: map.columns, height: map.rows };
    grids.tiles.write(layer.tiles, area);
    grids.flips?.write(layer.flips, area);
    const written = grids.tiles.read(area);
    const lost = layer.tiles.find((tile, cell) => tile !== written[cell]);
    if (lost) throw new RetickError('BadValue', `Its grid cannot hold tile ${lost}. Give it a wider type.`);
    const changing = new ChangingLayer(this.world, bodies, grids, trace, create);
    changing.follow();
    this.physics.followers.push(changing);
    return changing.entities;
  }

  private addObjects(map: Frozen<TileMap>, layer: Frozen<ObjectLayer>, prefabs: Prefabs): number[] {
    const { bodies } = this;
    const ofLayer = layerSurface(map, layer);
    return layer.objects.flatMap((object) => {
      const prefab = prefabOf(prefabs, object.class, object);
      const surface = surfaceOf(ofLayer, object.properties, nameOf(object));
      const collides =
        object.kind !== 'point' &&
        ofLayer.solid !== false &&
        (collisionShapesOf(object).length > 0 ? surface.solid !== false : asksToCollide(surface));
      if (!prefab && !collides) return [];
      const entity = bodies.create(prefab, object);
      if (bodies.has(entity) ? bodies.shapesId(entity) === 0 : collides) {
        blaming(nameOf(object), () =>
          bodies.setShapes(entity, objectShapes(object, surface, bodies.isStatic(entity))),
        );
      }
      return entity;
    });
  }
}
