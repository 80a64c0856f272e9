import { MathOps } from '../../math/math-ops.js';
import { Vector3, type Vector3Like } from '../../math/vector3.js';
import { Pose } from '../columns.js';
import {
  answer,
  answerAt,
  type RawShape,
  type RawVector,
  rotation,
  vector,
  ZERO,
} from '../rapier/library.js';
import { buildBox, type Solid } from './solid.js';

/** Where a query meets a piece. */
export interface Meeting {
  readonly piece: Piece;
  /** On the piece, and out of it. */
  readonly point: Vector3;
  readonly normal: Vector3;
  /** Along a cast, or else between the two, and below 0 if they overlap. */
  readonly distance: number;
}

/** A gap that counts as none, as a share of the moving shape's reach. */
const TOUCHING = 0.002;
/** Rounding alone would stop what slides along a face. */
const GRAZING = 0.001;
const MAX_ROUNDS = 16;
/** The cosine of the steepest face of a one-way shape that is solid. */
const LEAST_FACING = 0.5;

const offset = /* @__PURE__ */ new Vector3();

/** The middle and the half length of what is within `window` of the nearest point of a side. */
function partNear(at: number, half: number, window: number): [number, number] {
  const nearest = MathOps.clamp(at, -half, half);
  const [low, high] = [Math.max(-half, nearest - window), Math.min(half, nearest + window)];
  return [(low + high) / 2, (high - low) / 2];
}

/** One shape of a body, in the world. Rapier is asked about it from the query's position, where floats are finest. */
export class Piece extends Pose {
  constructor(
    readonly entity: number,
    readonly shape: number,
    readonly solid: Solid,
    body: Pose,
  ) {
    super();
    body.compose(solid.pose, this);
  }

  /** A direction of its body, in the world. */
  directionOf(local: Vector3Like): Vector3 {
    return new Vector3().copy(local).rotate(this.solid.pose.rotation.clone().invert()).rotate(this.rotation);
  }

  /** Whether a one-way shape is solid where a normal leaves it. Any other always is. */
  isSolidTowards(normal: Vector3, up: Vector3Like): boolean {
    const { oneWay } = this.solid.shape;
    return !oneWay || normal.dot(oneWay === true ? up : this.directionOf(oneWay).normalize()) > LEAST_FACING;
  }

  /** `direction` has a length of 1. It misses from inside. */
  raycast(from: Vector3Like, direction: Vector3Like, length: number): Meeting | undefined {
    const hit = this.solid.raw.castRayAndGetNormal(
      this.seenFrom(from),
      rotation(0, this.rotation),
      vector(1, ZERO),
      vector(2, direction),
      length,
      true,
    );
    if (!hit) return undefined;
    const distance = hit.time_of_impact();
    hit.normal(answer);
    hit.free();
    if (!(distance > 0)) return undefined;
    const normal = answerAt(0, new Vector3());
    if (normal.dot(direction) > 0) normal.scale(-1);
    return { piece: this, point: new Vector3().copy(from).addScaled(direction, distance), normal, distance };
  }

  /** Moves `other` towards this. It is free to leave what it starts against. */
  cast(other: Piece, direction: Vector3Like, length: number): Meeting | undefined {
    return this.solid.convex ? this.approach(other, direction, length) : this.sweep(other, direction, length);
  }

  /** The nearest point to `other`, if that is within `margin`. */
  contact(other: Piece, margin: number, position = other.position): Meeting | undefined {
    const { solid } = this;
    const window = 2 * other.solid.reach + margin;
    if (solid.shape.form !== 'box' || solid.reach < 4 * window)
      return this.measure(solid.raw, this.position, other, margin, position);
    // Against a floor of 100 m, a gap would be millimetres out. So measure to the part of the box that is near.
    const { halfWidth, halfHeight, halfDepth, radius } = solid.shape;
    const { x, y, z } = this.toLocal(position.clone());
    const [[atX, width], [atY, height], [atZ, depth]] = [
      partNear(x, halfWidth, window),
      partNear(y, halfHeight, window),
      partNear(z, halfDepth, window),
    ];
    const part = buildBox(width, height, depth, radius);
    const meeting = this.measure(part, this.toWorld(new Vector3(atX, atY, atZ)), other, margin, position);
    part.free();
    const isDeep = meeting && meeting.distance < -other.solid.reach;
    return isDeep ? this.measure(solid.raw, this.position, other, margin, position) : meeting;
  }

  contains(point: Vector3Like): boolean {
    return (
      this.solid.convex &&
      this.solid.raw.containsPoint(this.seenFrom(point), rotation(0, this.rotation), vector(1, ZERO))
    );
  }

  /** The least of `direction` times any of its points. It must be convex. */
  lowestAlong(direction: Vector3Like): number {
    const { form, halfWidth = 0, halfHeight = 0, halfDepth = 0, radius, positions = [] } = this.solid.shape;
    const { x, y, z } = offset.copy(direction).rotate(this.rotation.clone().invert());
    let depth = halfWidth * Math.abs(x) + halfHeight * Math.abs(y) + halfDepth * Math.abs(z);
    if (form === 'hull') depth = -Infinity;
    for (let i = 0; i < positions.length; i += 3)
      depth = Math.max(depth, -(positions[i] * x + positions[i + 1] * y + positions[i + 2] * z));
    return this.position.dot(direction) - depth - radius * (form === 'cylinder' ? MathOps.hypot(x, z) : 1);
  }

  private measure(
    raw: RawShape,
    center: Vector3,
    other: Piece,
    margin: number,
    position: Vector3,
  ): Meeting | undefined {
    const from = vector(0, offset.copy(center).sub(position));
    const hit = raw.contactShape(
      from,
      rotation(0, this.rotation),
      other.solid.raw,
      vector(1, ZERO),
      rotation(1, other.rotation),
      margin,
    );
    if (!hit) return undefined;
    hit.getComponents(answer);
    hit.free();
    const [point, normal] = [answerAt(1, new Vector3()).add(position), answerAt(7, new Vector3())];
    return Number.isFinite(answer[0] + normal.x + point.x)
      ? { piece: this, point, normal, distance: answer[0] }
      : undefined;
  }

  /** Newton's method on the gap, which cannot overshoot. Rapier's own cast reports hits on what it passes by. */
  private approach(other: Piece, direction: Vector3Like, length: number): Meeting | undefined {
    const tolerance = TOUCHING * other.solid.reach;
    for (let round = 0, gone = 0; gone <= length; round++) {
      const near = this.contact(
        other,
        length - gone + tolerance,
        other.position.clone().addScaled(direction, gone),
      );
      const closing = near ? -near.normal.dot(direction) : 0;
      if (!near || closing < GRAZING) return undefined;
      if (near.distance <= tolerance || round === MAX_ROUNDS) {
        const distance = gone + Math.max(0, near.distance) / closing;
        return distance <= length ? { ...near, distance } : undefined;
      }
      gone += (near.distance - tolerance / 2) / closing;
    }
    return undefined;
  }

  /** Triangles have no one gap, so this takes Rapier's cast, and goes on past each hit that is not there. */
  private sweep(other: Piece, direction: Vector3Like, length: number): Meeting | undefined {
    const tolerance = TOUCHING * other.solid.reach;
    for (let round = 0, gone = 0; gone <= length; round++) {
      const position = other.position.clone().addScaled(direction, gone);
      const still = vector(1, ZERO);
      // prettier-ignore
      const hit = this.solid.raw.castShape(
        this.seenFrom(position), rotation(0, this.rotation), still,
        other.solid.raw, still, rotation(1, other.rotation), vector(2, direction), 0, length - gone, false,
      );
      if (!hit) return undefined;
      hit.getComponents(answer);
      hit.free();
      const [point, normal] = [
        this.toWorld(answerAt(1, new Vector3())),
        answerAt(7, new Vector3()).rotate(this.rotation).normalize(),
      ];
      const distance = gone + answer[0];
      const margin = other.solid.reach / 4;
      const gap = this.contact(other, margin, position.addScaled(direction, answer[0]))?.distance ?? margin;
      if (gap <= tolerance || round === MAX_ROUNDS)
        return normal.dot(direction) < 0 ? { piece: this, point, normal, distance } : undefined;
      gone = distance + gap;
    }
    return undefined;
  }

  private seenFrom(origin: Vector3Like): RawVector {
    return vector(0, offset.copy(this.position).sub(origin));
  }
}
