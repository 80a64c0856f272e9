import { EntitiesManager, Prefab, type ECSRunner } from 'retick';
import { Match, Pad, Portal, Shape, Transform } from './gen/core.js';
import { BORDERS, OBSTACLES, PAD_PLACES, PORTAL_PLACES } from './level.js';
import { endTickOf, Layer, NO_SEAT } from './rules.js';

/** Builds tick 0: the level, with nobody in it. */
export function setup(runner: ECSRunner): void {
  const entities = runner.get(EntitiesManager);
  const at = (x: number, y: number): Prefab => Prefab.create().with(Transform, { x, y });

  for (const { x, y, ...size } of [...BORDERS, ...OBSTACLES]) {
    entities.createEntity(at(x, y).with(Shape, { ...size, layer: Layer.Wall }));
  }
  for (const { x, y } of PORTAL_PLACES) entities.createEntity(at(x, y).with(Portal));
  for (const { x, y } of PAD_PLACES) entities.createEntity(at(x, y).with(Pad));

  const match = runner.get(Match);
  match.crownPad = entities.createEntity(at(0, 0).with(Pad));
  match.endTick = endTickOf();
  match.winnerSeat = NO_SEAT;
}
