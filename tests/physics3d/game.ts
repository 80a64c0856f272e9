// Crates, balls and a walker on rough ground. Inputs kick, replace and reshape the bodies.
import { AbstractInputProvider, type ECSRunner, EntitiesManager, Prefab } from 'retick';
import { Physics, Shape } from 'retick/physics3d';
import { Character, Kick, RigidBody, Score, Transform3d } from './gen/core.js';
import { Kinematic, Static, terrain, UNIT, v } from './stage.js';

export const [GROUND, WALKER, FIRST_LOOSE, LOOSE] = [0, 1, 3, 8];
export const data = { level: terrain(40, (x, z) => ((x * x + z * z) % 5) / 40) };
const LOOKS = [UNIT, [Shape.sphere(0.5, { restitution: 0.4, layer: 1 << 20 })], [Shape.cylinder(0.4, 0.5)]];

const loose = (n: number) =>
  Prefab.create()
    .with(Transform3d, {
      positionX: (n % 3) * 0.9,
      positionY: 1 + (n % LOOSE) * 0.6,
      positionZ: (n % 2) * 0.7,
    })
    .with(RigidBody, { shapes: LOOKS[n % 3], bullet: n % 4 === 0 });

class PlaySystem {
  static readonly inject = [AbstractInputProvider, Physics, EntitiesManager, RigidBody, Score];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly physics: Physics,
    private readonly entities: EntitiesManager,
    private readonly bodies: RigidBody,
    private readonly score: Score,
  ) {}

  update(tick: number): void {
    const { physics, entities, bodies } = this;
    for (const { data } of this.inputs.collectTickRPCs(tick, Kick)) {
      const target = FIRST_LOOSE + (data.target % (LOOSE + 1));
      if (!entities.isAlive(target)) continue;
      if (data.power % 5 === 0) {
        entities.removeEntity(target);
        entities.createEntity(loose(tick));
      } else if (data.power % 5 === 1) bodies.set(target, { shapes: [Shape.sphere(0.3 + (tick % 7) / 20)] });
      else if (data.power % 5 === 2) physics.applyForce(target, v(0, 90, data.power), v());
      else physics.applyImpulse(target, v(data.power / 99, 2));
    }
    bodies.set(WALKER, { velocityX: tick % 240 < 120 ? 3 : -3 });
    physics.move(WALKER);
    for (const { speed } of physics.events) this.score.sum += 1 + speed;
    for (const id of physics.jointIds()) this.score.sum += physics.getJoint(id).force.y / 1000;
    this.score.sum += physics.contactsOf(GROUND).length + (physics.raycast(v(0, 9), v(1, -9))?.fraction ?? 0);
  }
}

export function setup(runner: ECSRunner): void {
  const entities = runner.get(EntitiesManager);
  const ground = [Shape.mesh(data.level), Shape.heightField([0, 2, 0, 2], 2, 4, { x: 4 })];
  entities.createEntity(Prefab.create().with(RigidBody, { type: Static, shapes: ground }));
  entities.createEntity(
    Prefab.create()
      .with(Transform3d, { positionX: -3, positionY: 1.2 })
      .with(RigidBody, { type: Kinematic, shapes: [Shape.capsule(0.5, 0.4)] })
      .with(Character, { stepHeight: 0.3 }),
  );
  entities.createEntity(
    Prefab.create().with(RigidBody, { type: Static, shapes: [Shape.sphere(2, { sensor: true })] }),
  );
  for (let n = 0; n < LOOSE; n++) entities.createEntity(loose(n));
  const physics = runner.get(Physics);
  physics.addJoint({ type: 'distance', a: FIRST_LOOSE + 1, b: FIRST_LOOSE + 2, upper: 2 });
  physics.addJoint({ type: 'revolute', b: FIRST_LOOSE + 6, motorSpeed: 2, maxForce: 5, breakForce: 30 });
}

export function inputs(tick: number, addRPC: ECSRunner['addRPC']): void {
  if (tick % 17 === 0) addRPC(Kick, { target: tick % 11, power: tick % 101 });
}

export { schema } from './gen/core.js';
export const systems = [PlaySystem];
export const config = { maxEntities: 32 };
