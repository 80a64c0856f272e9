/// <reference types="../../../types/map-files.d.ts" />
import { ECSSystem, EntitiesManager, Prefab, StaticData, type ECSRunner } from 'retick';
import { cellAt, findLayer, findObjects } from 'retick/maps';
import { Ground, Hero } from './gen/core.js';
import level from './yard.tmx';

export { schema } from './gen/core.js';
export const data = { level };

export function setup(runner: ECSRunner): void {
  const map = runner.get(StaticData<typeof data>).get('level');
  for (const { x, y, properties } of findObjects(map, { class: 'spawn' })) {
    const health = Number(properties.health ?? 100);
    runner.get(EntitiesManager).createEntity(Prefab.create().with(Hero, { x, y, health }));
  }
  const { tiles, flips } = findLayer(map, 'Ground', 'tiles');
  const area = { x: 0, y: 0, width: map.columns, height: map.rows };
  runner.get(Ground).tile.write(tiles, area);
  runner.get(Ground).flips.write(flips, area);
}

@ECSSystem()
class SmashSystem {
  constructor(
    private readonly items: StaticData<typeof data>,
    private readonly ground: Ground,
    private readonly hero: Hero,
  ) {}

  update(): void {
    const map = this.items.get('level');
    const { x, y } = this.hero.unsafe;
    const cell = cellAt(map, findLayer(map, 'Ground', 'tiles'), x[0], y[0]);
    if (cell < 0) return;
    const [column, row] = [cell % map.columns, Math.floor(cell / map.columns)];
    if (map.tiles[this.ground.tile.get(column, row)]?.class === 'crate') this.ground.tile.set(column, row, 0);
  }
}

export const systems = [SmashSystem];

// @ts-expect-error Only a tile layer has tiles.
export type NoTiles = ReturnType<typeof findLayer<'objects'>>['tiles'];
