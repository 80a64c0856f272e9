// Every shape and joint in a turning drum, with no systems, so that a native program can play it from its first state.
import { type ECSRunner, EntitiesManager, Prefab } from 'retick';
import { Physics, Shape } from 'retick/physics2d';
import { BodyType, RigidBody, Transform2d } from '../../physics2d/gen/core.js';

export { schema } from '../../physics2d/gen/core.js';
export const systems = [];
/** tumble.c has the same. */
export const config = { maxEntities: 128, maxPlayers: 1, stateBytes: 64 };

const points = (...pairs: number[][]) => pairs.map(([x, y]) => ({ x, y }));
const SHAPES = [
  Shape.circle(0.3, { restitution: 0.6 }),
  Shape.box(0.3, 0.2, { surfaceSpeed: 1 }),
  Shape.capsule(0.2, 0.15),
  Shape.polygon(points([-0.3, -0.2], [0.3, -0.2], [0, 0.3]), { radius: 0.05 }),
  Shape.box(0.3, 0.1, { oneWay: true }),
];
const JOINTS = ['distance', 'revolute', 'prismatic', 'wheel', 'weld'] as const;

export function setup(runner: ECSRunner): void {
  const add = (positionX: number, positionY: number, body: object) =>
    runner
      .get(EntitiesManager)
      .createEntity(Prefab.create().with(Transform2d, { positionX, positionY }).with(RigidBody, body));
  const drum = [
    Shape.loop(points([-6, -6], [6, -6], [7, 0], [6, 6], [-6, 6])),
    Shape.circle(2, { x: 3, sensor: true }),
  ];
  add(0, 0, { type: BodyType.Kinematic, angularVelocity: 0.6, shapes: drum });
  add(20, 0, { type: BodyType.Static, shapes: [Shape.box(3, 0.5)] });
  for (let floor = 1; floor <= 4; floor++) add(20, floor * 1.1, { shapes: [Shape.box(0.5, 0.5)] });
  for (let i = 0; i < 100; i++) {
    const bullet = i % 9 === 0;
    const b = add((i % 10) - 4.5, Math.floor(i / 10) - 4.5, {
      shapes: [SHAPES[i % 5]],
      bullet,
      velocityX: bullet ? 90 : 0,
    });
    if (i % 4 !== 1) continue;
    const motor = i % 8 === 1 && JOINTS[i % 5] !== 'weld' ? { motorSpeed: 2, maxForce: 1 } : {};
    runner.get(Physics).addJoint({ type: JOINTS[i % 5], a: b - 1, b, breakForce: 400, ...motor });
  }
  runner.get(Physics).addJoint({ type: 'drag', b: 50, target: { x: 0, y: 3 }, maxForce: 5 });
}
