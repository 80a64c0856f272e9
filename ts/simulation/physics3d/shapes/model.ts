import { Vector3 } from '../../math/vector3.js';
import { BodyType, Pose } from '../columns.js';
import { answer, answerAt } from '../rapier/library.js';
import { RapierWorld } from '../rapier/world.js';
import { createBody, createCollider } from './colliders.js';
import type { Solid } from './solid.js';

export interface Weight {
  readonly mass: number;
  readonly inertia: Vector3;
  /** The centre of mass and the principal axes, on the body. */
  readonly frame: Pose;
  /** Whether its shapes have no mass, and it was given 1 kg. */
  readonly assumed: boolean;
}

/** A list of shapes, which any number of bodies share. */
export class Model {
  /** The farthest that it goes from its body's position. */
  readonly reach: number;
  /** Of its thinnest solid shape. */
  readonly thickness: number;
  readonly convex: boolean;
  readonly hasOneWay: boolean;
  readonly hasConveyor: boolean;
  private weight: Weight | undefined;
  private weighedAt = 0;

  /** `dataDigest` is of the static data that it was built from. */
  constructor(
    readonly solids: readonly Solid[],
    readonly dataDigest: number,
  ) {
    this.reach = Math.max(0, ...solids.map(({ pose, reach }) => pose.position.length() + reach));
    this.thickness = Math.min(...solids.map(({ shape, thickness }) => (shape.sensor ? Infinity : thickness)));
    this.convex = solids.every(({ convex, shape }) => convex || shape.sensor);
    this.hasOneWay = solids.some(({ shape }) => shape.oneWay && !shape.sensor);
    this.hasConveyor = solids.some(({ conveys }) => conveys);
  }

  /** As Rapier finds it, for a dynamic body. */
  weigh(meter: number): Weight {
    if (this.weight && this.weighedAt === meter) return this.weight;
    const world = new RapierWorld();
    const { bodies } = world;
    const body = createBody(world, BodyType.Dynamic);
    for (const solid of this.solids) if (solid.convex) createCollider(world, solid, solid.pose, body, meter);
    bodies.rbRecomputeMassPropertiesFromColliders(body, world.colliders);
    const [mass, inertia, frame] = [bodies.rbMass(body), new Vector3(), new Pose()];
    bodies.rbPrincipalInertia(body, answer);
    answerAt(0, inertia);
    bodies.rbLocalCom(body, answer);
    answerAt(0, frame.position);
    bodies.rbPrincipalInertiaLocalFrame(body, answer);
    frame.rotation.set(answer[0], answer[1], answer[2], answer[3]);
    world.free();
    this.weighedAt = meter;
    // That of a ball a metre across.
    const least = 0.1 * meter * meter;
    return (this.weight =
      mass > 0
        ? { mass, inertia, frame, assumed: false }
        : { mass: 1, inertia: new Vector3(least, least, least), frame: new Pose(), assumed: true });
  }
}
