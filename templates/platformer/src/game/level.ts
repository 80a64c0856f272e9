import { type ECSRunner, Prefab, StaticData } from 'retick';
import { findLayer, type MapObject } from 'retick/maps';
import { MapBodies } from 'retick/physics2d';
import level from '../level/level.tmx';
import { BodyType, Paths, Prop, RigidBody } from './gen/core.js';

export const data = { level };

function prop({ tile, width, height, x, y, properties }: MapObject): Prefab {
  const { travelX = 0, travelY = 0, seconds = 0 } = properties as Record<string, number>;
  return Prefab.create()
    .with(Prop, { tile, width, height, home: { x, y }, travel: { x: travelX, y: travelY }, seconds })
    .with(RigidBody, { type: seconds > 0 ? BodyType.Kinematic : BodyType.Dynamic });
}

const ball = (object: MapObject): Prefab =>
  prop(object).with(RigidBody, { gravityScale: 0.5, angularDamping: 2 });

export const prefabs = { crate: prop, lift: prop, ball };

export function setup(runner: ECSRunner): void {
  const map = runner.get(StaticData<typeof data>).get('level');
  runner.get(MapBodies).add(map, { prefabs });

  // For a bot, a cell costs 1 on the ground, more the longer the jump to it, and most where no jump reaches.
  const { tiles } = findLayer(map, 'Ground', 'tiles');
  const tileAt = (x: number, y: number) =>
    map.tiles[x >= 0 && x < map.columns ? tiles[y * map.columns + x] : 0];
  const isWall = (x: number, y: number): boolean => tileAt(x, y)?.properties.solid === true;
  const leap = (x: number, y: number, across: number): number => {
    const down = [1, 2, 3, 4].find((by) => tileAt(x + across, y + by) && !isWall(x + across, y + by - 1));
    return (down ?? 60) + 6 * Math.abs(across);
  };
  const costs = Array.from(tiles, (_, cell) => {
    const [x, y] = [cell % map.columns, Math.floor(cell / map.columns)];
    return isWall(x, y) ? 0 : Math.min(...[-2, -1, 0, 1, 2].map((across) => leap(x, y, across)));
  });
  runner.get(Paths).cost.write(costs, { x: 0, y: 0, width: map.columns, height: map.rows });
}
