// What the engines of two and of three dimensions have in common.

export interface Surface {
  /** Default 0.6. A contact has the geometric mean of its two. */
  readonly friction?: number;
  /** From 0, the default, to 1 for a bounce that loses nothing. A contact has the higher of its two. */
  readonly restitution?: number;
  /** The bits of the layers that it is on. Default 1. */
  readonly layer?: number;
  /** The layers that it meets, if their masks have its layer too. Default: all. */
  readonly mask?: number;
  /** It reports what overlaps it, and has no mass and no touch. */
  readonly sensor?: boolean;
}

/** The spring, the limits and the motor act on a joint's free coordinate: a length, an angle or a slide. */
export interface JointSettingsOf<Point> {
  /** Where the spring pulls to, or a rigid distance joint's length. Default: where it is when it is added. */
  readonly rest?: number;
  /** The spring's frequency; 0 for none. Default 5 for `wheel` and `drag`, and otherwise 0. */
  readonly hertz?: number;
  /** Default 0.7. At 1 the spring does not overshoot. */
  readonly dampingRatio?: number;
  readonly lower?: number;
  readonly upper?: number;
  /** A `wheel`'s motor turns it. */
  readonly motorSpeed?: number;
  /** The most force or torque of the motor, which is off at 0. It also limits how hard a `drag` joint pulls. */
  readonly maxForce?: number;
  readonly breakForce?: number;
  readonly breakTorque?: number;
  /** Where a `drag` joint pulls its anchor to. */
  readonly target?: Point;
}

export interface EventOf<Point> {
  readonly type: 'contactBegin' | 'contactEnd' | 'sensorBegin' | 'sensorEnd' | 'hit' | 'jointBreak';
  /** `a` has the sensor, or else is the lower row. An entity that has been removed is -1. */
  readonly a: number;
  readonly b: number;
  /** Places in the bodies' `shapes`. */
  readonly shapeA: number;
  readonly shapeB: number;
  /** The id of a joint that broke. */
  readonly joint: number;
  /** An end has none of these. The normal points from `a` to `b`, and they were closing at `speed`. */
  readonly point: Point;
  readonly normal: Point;
  readonly speed: number;
}

export interface QueryFilter {
  /** The layers to look at. Default: all. */
  readonly mask?: number;
  /** An entity to pass over. */
  readonly ignore?: number;
  /** Whether to find sensors too. Default false. */
  readonly sensors?: boolean;
}

export interface HitOf<Point> {
  readonly entity: number;
  /** A place in its `shapes`. */
  readonly shape: number;
  /** On that shape, and out of it. */
  readonly point: Point;
  readonly normal: Point;
  /** How far along a cast's path, from 0 to 1. */
  readonly fraction: number;
  /** Of an overlap. */
  readonly depth: number;
}
