import { type ECSRunner, EntitiesManager, Prefab } from 'retick';
import { Collision, type CollisionIndex } from 'retick/scene';
import { Bodies, Body, createRunner } from './gen/core.js';

export interface BodySpec {
  x: number;
  y: number;
  halfWidth: number;
  halfHeight: number;
  radius: number;
  layer: number;
  mask: number;
  inverseMass: number;
}

export function body(values: Partial<BodySpec>): BodySpec {
  return {
    x: 0,
    y: 0,
    halfWidth: 0,
    halfHeight: 0,
    radius: 0,
    layer: 1,
    mask: 0xffffffff,
    inverseMass: 1,
    ...values,
  };
}

export function spawn(runner: ECSRunner, values: Partial<BodySpec>): number {
  return runner.get(EntitiesManager).createEntity(Prefab.create().with(Body, body(values)));
}

export function indexOf(runner: ECSRunner, maxPairs?: number): CollisionIndex {
  return runner
    .get(Collision)
    .createIndex({ filter: runner.get(Bodies), ...runner.get(Body).unsafe, maxPairs });
}

/** A world in which entity i is bodies[i], and an index over it. */
export async function stage(
  bodies: readonly Partial<BodySpec>[],
  maxPairs?: number,
): Promise<{ runner: ECSRunner; index: CollisionIndex }> {
  const runner = await createRunner({
    systems: [],
    config: { maxEntities: 256 },
    setup: (world) => bodies.forEach((values) => spawn(world, values)),
  });
  return { runner, index: indexOf(runner, maxPairs) };
}

export function hitsOf(index: CollisionIndex, count: number): number[] {
  return [...index.hits.subarray(0, count)];
}

export function pairsOf(index: CollisionIndex): [number, number][] {
  const { count, a, b } = index.findPairs();
  return Array.from({ length: count }, (_, i) => [a[i], b[i]]);
}
