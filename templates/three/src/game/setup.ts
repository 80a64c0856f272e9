import { EntitiesManager, Prefab, StaticData, type ECSRunner } from 'retick';
import { Shape } from 'retick/physics3d';
import { Ball, BodyType, Crate, Goal, Platform, RigidBody, Star } from './gen/core.js';
import { markers, type data } from './level.js';
import { prefabAt, prefabAtHome } from './places.js';
import { BALL_RADIUS, CRATE_SIZE, PLATFORM_SIZE, POINTS } from './rules.js';

const CRATE = { shapes: [Shape.box(CRATE_SIZE / 2, CRATE_SIZE / 2, CRATE_SIZE / 2, { density: 1.5 })] };
const BALL = {
  shapes: [Shape.sphere(BALL_RADIUS, { density: 0.7, restitution: 0.65 })],
  linearDamping: 0.3,
  angularDamping: 1.2,
  bullet: true,
};
const GOAL = { type: BodyType.Static, shapes: [Shape.box(2.2, 1, 0.8, { sensor: true })] };
const PLATFORM = {
  type: BodyType.Kinematic,
  shapes: [Shape.box(PLATFORM_SIZE.x / 2, PLATFORM_SIZE.y / 2, PLATFORM_SIZE.z / 2)],
};

/** Builds tick 0 from the level's triangles and markers. */
export function setup(runner: ECSRunner): void {
  const level = runner.get(StaticData<typeof data>).get('level');
  const prefabs = [
    Prefab.create().with(RigidBody, { type: BodyType.Static, shapes: [Shape.mesh(level)] }),
    prefabAt(markers(level, 'dock')[0]).with(RigidBody, PLATFORM).with(Platform),
    ...markers(level, 'goal').map((at) => prefabAt(at).with(RigidBody, GOAL).with(Goal)),
    ...markers(level, 'ball').map((at) => prefabAtHome(at).with(RigidBody, BALL).with(Ball)),
    ...markers(level, 'crate').map((at) => prefabAtHome(at).with(RigidBody, CRATE).with(Crate)),
    ...markers(level, 'star').map((at) => prefabAt(at).with(Star, { points: POINTS.star })),
    ...markers(level, 'prize').map((at) => prefabAt(at).with(Star, { points: POINTS.prize })),
  ];
  for (const prefab of prefabs) runner.get(EntitiesManager).createEntity(prefab);
}
