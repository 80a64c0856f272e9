import load from 'box2d3-wasm';
import type { Point } from 'retick/physics2d';
import { type Form, FRICTION, GRAVITY, inFrameOf, type Scene, type SceneBody, type Stage } from './scene.js';

/** In Node this is the SIMD build. A world from `b2CreateWorld` uses one thread. */
const b2 = await load();

type BodyId = ReturnType<typeof b2.b2CreateBody>;

const TYPES = {
  static: b2.b2BodyType.b2_staticBody,
  kinematic: b2.b2BodyType.b2_kinematicBody,
  dynamic: b2.b2BodyType.b2_dynamicBody,
};

const vector = ({ x, y }: Point = { x: 0, y: 0 }): InstanceType<typeof b2.b2Vec2> => new b2.b2Vec2(x, y);

function addForm(
  id: BodyId,
  form: Form,
  { density = 1, friction = FRICTION, restitution = 0 }: SceneBody,
): void {
  const material = Object.assign(b2.b2DefaultSurfaceMaterial(), { friction, restitution });
  const shape = Object.assign(b2.b2DefaultShapeDef(), { density, material });
  if (form.kind === 'circle') {
    b2.b2CreateCircleShape(
      id,
      shape,
      Object.assign(new b2.b2Circle(), { center: vector(), radius: form.radius }),
    );
  } else if (form.kind === 'capsule') {
    const [center1, center2] = [-form.halfHeight, form.halfHeight].map((y) => vector({ x: 0, y }));
    b2.b2CreateCapsuleShape(
      id,
      shape,
      Object.assign(new b2.b2Capsule(), { center1, center2, radius: form.radius }),
    );
  } else if (form.kind === 'box') {
    b2.b2CreatePolygonShape(
      id,
      shape,
      b2.b2MakeOffsetBox(form.halfWidth, form.halfHeight, vector(form.at), b2.b2MakeRot(form.rotation ?? 0)),
    );
  } else if (form.kind === 'polygon') {
    b2.b2CreatePolygonShape(id, shape, b2.b2MakePolygon(b2.b2ComputeHull(form.points.map(vector)), 0));
  } else {
    // Its chains are solid on their right, and their first and last links only guide the others.
    const chain = b2.b2DefaultChainDef();
    chain.SetPoints(form.points.toReversed().map(vector));
    chain.SetMaterials([material]);
    b2.b2CreateChain(id, chain);
  }
}

export function box2d({ bodies, hinges = [], gravity = GRAVITY, sleep = true }: Scene): Stage {
  const world = b2.b2CreateWorld(
    Object.assign(b2.b2DefaultWorldDef(), { gravity: vector({ x: 0, y: -gravity }), enableSleep: sleep }),
  );
  const ids = bodies.map((body) => {
    const definition = Object.assign(b2.b2DefaultBodyDef(), {
      type: TYPES[body.type ?? 'dynamic'],
      position: vector(body),
      rotation: b2.b2MakeRot(body.rotation ?? 0),
      linearVelocity: vector(body.velocity),
      angularVelocity: body.spin ?? 0,
      isBullet: body.bullet ?? false,
      enableSleep: body.canSleep ?? true,
    });
    const id = b2.b2CreateBody(world, definition);
    for (const form of body.forms) addForm(id, form, body);
    return id;
  });
  for (const { a, b, anchor } of hinges) {
    const hinge = b2.b2DefaultRevoluteJointDef();
    hinge.base.bodyIdA = ids[a];
    hinge.base.bodyIdB = ids[b];
    hinge.base.localFrameA.p = vector(inFrameOf(bodies[a], anchor));
    hinge.base.localFrameB.p = vector(inFrameOf(bodies[b], anchor));
    b2.b2CreateRevoluteJoint(world, hinge);
  }
  return {
    step(count) {
      for (let i = 0; i < count; i++) b2.b2World_Step(world, 1 / 60, 4);
    },
    body(index) {
      const id = ids[index];
      const [position, velocity, turn] = [
        b2.b2Body_GetPosition(id),
        b2.b2Body_GetLinearVelocity(id),
        b2.b2Body_GetRotation(id),
      ];
      const state = {
        x: position.x,
        y: position.y,
        rotation: Math.atan2(turn.s, turn.c),
        velocity: { x: velocity.x, y: velocity.y },
        asleep: !b2.b2Body_IsAwake(id),
      };
      for (const handle of [position, velocity, turn]) handle.delete();
      return state;
    },
  };
}
