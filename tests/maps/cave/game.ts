/// <reference types="../../../types/map-files.d.ts" />
import { AbstractInputProvider, ECSSystem, Prefab, StaticData, type ECSRunner } from 'retick';
import { MapBodies } from 'retick/physics2d';
import level from './cave.tmx';
import { Dig, Ground, Lava, RigidBody, Spawn } from './gen/core.js';

export { schema } from './gen/core.js';
export const data = { level };
export const config = { maxEntities: 64 };

export function setup(runner: ECSRunner): void {
  const map = runner.get(StaticData<typeof data>).get('level');
  const ground = runner.get(Ground);
  runner.get(MapBodies).add(map, {
    prefabs: {
      crate: Prefab.create().with(RigidBody),
      spawn: ({ properties }) => Prefab.create().with(Spawn, { team: Number(properties.team) }),
      lava: Prefab.create().with(Lava),
    },
    grids: { Ground: { tiles: ground.tile, flips: ground.flips } },
  });
}

@ECSSystem()
class DigSystem {
  static readonly phase = 'simulateB';

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly ground: Ground,
  ) {}

  update(tick: number): void {
    for (const { data } of this.inputs.collectTickRPCs(tick, Dig)) {
      this.ground.tile.set(data.column, data.row, data.tile);
    }
  }
}

export const systems = [DigSystem];
