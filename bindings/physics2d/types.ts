// What games give to physics and get from it. Lengths are in the game's units, and angles in radians.
import type { EventOf, HitOf, JointSettingsOf, Surface } from '../physics/types.js';

export type { QueryFilter } from '../physics/types.js';
export type Hit = HitOf<Point>;
export type JointSettings = JointSettingsOf<Point>;
export type PhysicsEvent = EventOf<Point>;

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface ShapeOptions extends Surface {
  /** Where the shape is on its body. */
  readonly x?: number;
  readonly y?: number;
  readonly rotation?: number;
  /** Kilograms for each square metre. Default 1. */
  readonly density?: number;
  /** Makes a conveyor, which carries things towards its body's +x. */
  readonly surfaceSpeed?: number;
  /** It is solid only from the side away from gravity, or from this direction of its body. */
  readonly oneWay?: boolean | Point;
}

/** Plain data, so `{ ...shape, mask: 0 }` is a shape too. */
export interface Shape extends ShapeOptions {
  /** Default `convex`. */
  readonly form?: 'convex' | 'chain' | 'loop';
  readonly points: readonly Point[];
  /** A convex shape is all within this of its points' polygon. */
  readonly radius?: number;
}

export type JointType = 'distance' | 'revolute' | 'prismatic' | 'wheel' | 'weld' | 'drag';

/** The anchors and the axis are in the world, as the bodies stand now. */
export interface JointOptions extends JointSettings {
  readonly type: JointType;
  /** Without it, `b` is joined to the fixed world. */
  readonly a?: number;
  readonly b: number;
  /** Default: the position of `b`. */
  readonly anchor?: Point;
  /** The other end. Default: `anchor`, or for a `distance` joint the position of `a`. */
  readonly anchorA?: Point;
  /** What it slides along. Default +x, or +y for a `wheel`. */
  readonly axis?: Point;
  /** Whether the two bodies still collide. Default false. */
  readonly collide?: boolean;
}

/** A joint as it stands. `a` is -1 for the fixed world. */
export interface Joint extends Required<JointOptions> {
  /** Its free coordinate. */
  readonly position: number;
  /** What it did to `b` in the last step. */
  readonly force: Point;
  readonly torque: number;
}

export interface Mass {
  /** In kilograms. */
  readonly mass: number;
  readonly inertia: number;
  /** In the world. */
  readonly center: Point;
}
