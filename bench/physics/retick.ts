import { type ECSRunner, EntitiesManager, Prefab, type RunnerOptions } from 'retick';
import { Physics, Shape } from 'retick/physics2d';
import { BodyType, createRunner, PhysicsSettings, RigidBody, Transform2d } from './gen/core.js';
import { type Form, FRICTION, GRAVITY, type Scene, type SceneBody, type Stage } from './scene.js';

const TYPES = { static: BodyType.Static, kinematic: BodyType.Kinematic, dynamic: BodyType.Dynamic };

function shapeOf(form: Form, { density, friction = FRICTION, restitution }: SceneBody): Shape {
  const material = { density, friction, restitution };
  switch (form.kind) {
    case 'circle':
      return Shape.circle(form.radius, material);
    case 'box':
      return Shape.box(form.halfWidth, form.halfHeight, { ...form.at, rotation: form.rotation, ...material });
    case 'capsule':
      return Shape.capsule(form.halfHeight, form.radius, material);
    case 'polygon':
      return Shape.polygon(form.points, material);
    case 'ground':
      return Shape.chain(form.points, material);
  }
}

function build(runner: ECSRunner, { bodies, hinges = [], gravity = GRAVITY, sleep = true }: Scene): void {
  Object.assign(runner.get(PhysicsSettings), { gravityY: -gravity, sleep });
  for (const body of bodies) {
    const prefab = Prefab.create()
      .with(Transform2d, { positionX: body.x, positionY: body.y, rotation: body.rotation })
      .with(RigidBody, {
        type: TYPES[body.type ?? 'dynamic'],
        shapes: body.forms.map((form) => shapeOf(form, body)),
        velocityX: body.velocity?.x,
        velocityY: body.velocity?.y,
        angularVelocity: body.spin,
        bullet: body.bullet,
        canSleep: body.canSleep,
      });
    runner.get(EntitiesManager).createEntity(prefab);
  }
  for (const hinge of hinges) runner.get(Physics).addJoint({ type: 'revolute', ...hinge });
}

export async function retick(
  scene: Scene,
  options: Partial<RunnerOptions> = {},
): Promise<Stage & { runner: ECSRunner }> {
  const runner = await createRunner({
    systems: [],
    config: { maxEntities: Math.max(10_000, scene.bodies.length) },
    setup: (created) => build(created, scene),
    ...options,
  });
  return {
    runner,
    step: (count) => runner.step(count),
    body(entity) {
      const { positionX, positionY, rotation } = runner.get(Transform2d).getCursor(entity);
      const { velocityX, velocityY } = runner.get(RigidBody).getCursor(entity);
      return {
        x: positionX,
        y: positionY,
        rotation,
        velocity: { x: velocityX, y: velocityY },
        asleep: runner.get(Physics).isAsleep(entity),
      };
    },
  };
}
