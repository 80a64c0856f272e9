// How a body and its shapes are put to Rapier.
import { MathOps } from '../../math/math-ops.js';
import { Pose } from '../columns.js';
import { rapier, rotation, UNTURNED, vector, ZERO } from '../rapier/library.js';
import type { RapierWorld } from '../rapier/world.js';
import type { Surface } from '../../../../bindings/physics/types.js';
import type { Solid } from './solid.js';

type Layers = Required<Pick<Surface, 'layer' | 'mask'>>;

const BY_DENSITY = 0;
const LOW = 0xffff;

export const layersMeet = (a: Layers, b: Layers): boolean =>
  (a.layer & b.mask) !== 0 && (b.layer & a.mask) !== 0;

/** Rapier has 16 layers. A shape that needs more passes its test, and is then asked about. */
function fitsRapier({ layer, mask }: Layers): boolean {
  return (
    layer >>> 16 === 0 && (mask === 0 || (mask & LOW) !== 0) && (mask >>> 16 === 0 || mask >>> 16 === LOW)
  );
}

/** At rest, and otherwise as Rapier's are by default. `type` is a `BodyType`. */
export function createBody(world: RapierWorld, type: number, pose = new Pose()): number {
  const { Fixed, KinematicVelocityBased, Dynamic } = rapier.RigidBodyType;
  const none = vector(1, ZERO);
  // prettier-ignore
  return world.bodies.createRigidBody(
    true, vector(0, pose.position), rotation(0, pose.rotation), 1, 0, true, none, none, none, none, rotation(1, UNTURNED),
    true, true, true, true, true, true, 0, 0, [Fixed, KinematicVelocityBased, Dynamic][type] as number, true, false, 0, false, 0, 0, 0,
  );
}

/** `pose` is on its parent, or in the world if it has none. */
export function createCollider(
  world: RapierWorld,
  { raw, shape }: Pick<Solid, 'raw' | 'shape'>,
  pose: Pose,
  parent: number | undefined,
  meter: number,
): number {
  const { ActiveCollisionTypes: Pairs, ActiveEvents, ActiveHooks, CoefficientCombineRule: Rule } = rapier;
  const density = shape.sensor ? 0 : shape.density / (meter * meter * meter);
  const fits = fitsRapier(shape);
  const groups = fits ? (shape.layer << 16) | (shape.mask & LOW) : -1;
  const hooks =
    fits && !shape.oneWay
      ? ActiveHooks.NONE
      : ActiveHooks.FILTER_CONTACT_PAIRS | ActiveHooks.FILTER_INTERSECTION_PAIRS;
  const pairs = Pairs.DEFAULT | (shape.sensor ? Pairs.KINEMATIC_KINEMATIC | Pairs.KINEMATIC_FIXED : 0);
  const none = vector(1, ZERO);
  // The product of two roots is the geometric mean.
  const friction = MathOps.sqrt(shape.friction);
  // prettier-ignore
  return world.colliders.createCollider(
    true, raw, vector(0, pose.position), rotation(0, pose.rotation), BY_DENSITY, 0, none, none, rotation(1, UNTURNED), density,
    friction, shape.restitution, Rule.Multiply, Rule.Max, shape.sensor, groups, -1, pairs, hooks, ActiveEvents.COLLISION_EVENTS, 0, 0,
    parent !== undefined, parent ?? 0, world.bodies,
  ) as number;
}
