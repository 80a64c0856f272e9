import RAPIER from '@dimforge/rapier2d-deterministic-compat';
import type { Point } from 'retick/physics2d';
import { type Form, FRICTION, GRAVITY, inFrameOf, type Scene, type Stage } from './scene.js';

await RAPIER.init();

const TYPES = {
  static: RAPIER.RigidBodyType.Fixed,
  kinematic: RAPIER.RigidBodyType.KinematicVelocityBased,
  dynamic: RAPIER.RigidBodyType.Dynamic,
};

const flat = (points: readonly Point[]): Float32Array =>
  Float32Array.from(points.flatMap(({ x, y }) => [x, y]));

function colliderOf(form: Form): RAPIER.ColliderDesc {
  switch (form.kind) {
    case 'circle':
      return RAPIER.ColliderDesc.ball(form.radius);
    case 'box':
      return RAPIER.ColliderDesc.cuboid(form.halfWidth, form.halfHeight)
        .setTranslation(form.at?.x ?? 0, form.at?.y ?? 0)
        .setRotation(form.rotation ?? 0);
    case 'capsule':
      return RAPIER.ColliderDesc.capsule(form.halfHeight, form.radius);
    case 'polygon':
      return RAPIER.ColliderDesc.convexHull(flat(form.points))!;
    case 'ground':
      return RAPIER.ColliderDesc.polyline(flat(form.points));
  }
}

export interface RapierStage extends Stage {
  snapshot(): Uint8Array;
  restore(snapshot: Uint8Array): void;
}

/** Its defaults are 60 Hz and four sub-steps. */
export function rapier({ bodies, hinges = [], gravity = GRAVITY, sleep = true }: Scene): RapierStage {
  let world = new RAPIER.World({ x: 0, y: -gravity });
  const made = bodies.map((body) => {
    const description = new RAPIER.RigidBodyDesc(TYPES[body.type ?? 'dynamic'])
      .setTranslation(body.x, body.y)
      .setRotation(body.rotation ?? 0)
      .setLinvel(body.velocity?.x ?? 0, body.velocity?.y ?? 0)
      .setAngvel(body.spin ?? 0)
      .setCcdEnabled(body.bullet ?? false)
      .setCanSleep(sleep && (body.canSleep ?? true));
    const created = world.createRigidBody(description);
    for (const form of body.forms) {
      const collider = colliderOf(form)
        .setDensity(body.density ?? 1)
        .setFriction(body.friction ?? FRICTION)
        .setRestitution(body.restitution ?? 0)
        .setRestitutionCombineRule(RAPIER.CoefficientCombineRule.Max);
      world.createCollider(collider, created);
    }
    return created;
  });
  for (const { a, b, anchor } of hinges) {
    const hinge = RAPIER.JointData.revolute(inFrameOf(bodies[a], anchor), inFrameOf(bodies[b], anchor));
    world.createImpulseJoint(hinge, made[a], made[b], true).setContactsEnabled(false);
  }
  return {
    step(count) {
      for (let i = 0; i < count; i++) world.step();
    },
    body(index) {
      const body = world.getRigidBody(made[index].handle);
      return {
        ...body.translation(),
        rotation: body.rotation(),
        velocity: body.linvel(),
        asleep: body.isSleeping(),
      };
    },
    snapshot: () => world.takeSnapshot(),
    restore(snapshot) {
      world.free();
      world = RAPIER.World.restoreSnapshot(snapshot);
    },
  };
}
