import { MathOps } from './math-ops.js';
import { Vector3, type QuaternionLike, type Vector3Like } from './vector3.js';

/**
 * A mutable rotation, in the manner of `Vector3`. Angles are in radians, and anticlockwise as seen from the tip of
 * their axis. Methods take quaternions of length 1: `normalize` one that has been multiplied many times.
 */
export class Quaternion {
  // Declared only, as in Vector2.
  declare x: number;
  declare y: number;
  declare z: number;
  declare w: number;

  /** No rotation by default. */
  constructor(x = 0, y = 0, z = 0, w = 1) {
    this.set(x, y, z, w);
  }

  set(x: number, y: number, z: number, w: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    this.w = w;
    return this;
  }

  copy(other: QuaternionLike): this {
    return this.set(other.x, other.y, other.z, other.w);
  }

  clone(): Quaternion {
    return new Quaternion(this.x, this.y, this.z, this.w);
  }

  /** Takes its value from one row of four columns. */
  read(
    xs: ArrayLike<number>,
    ys: ArrayLike<number>,
    zs: ArrayLike<number>,
    ws: ArrayLike<number>,
    row: number,
  ): this {
    return this.set(xs[row], ys[row], zs[row], ws[row]);
  }

  /** Stores its value in one row of four columns. */
  write(
    xs: Record<number, number>,
    ys: Record<number, number>,
    zs: Record<number, number>,
    ws: Record<number, number>,
    row: number,
  ): this {
    xs[row] = this.x;
    ys[row] = this.y;
    zs[row] = this.z;
    ws[row] = this.w;
    return this;
  }

  /** `axis` may have any length. One of zero gives no rotation. */
  setFromAxisAngle(axis: Vector3Like, angle: number): this {
    const { x, y, z } = vector
      .copy(axis)
      .normalize()
      .scale(MathOps.sin(angle / 2));
    return this.set(x, y, z, MathOps.cos(angle / 2)).normalize();
  }

  /** Turns about y, then about its own x, and then about its own z, as a head or a camera does. */
  setFromYawPitchRoll(yaw: number, pitch = 0, roll = 0): this {
    return this.set(0, MathOps.sin(yaw / 2), 0, MathOps.cos(yaw / 2))
      .multiply(scratch.set(MathOps.sin(pitch / 2), 0, 0, MathOps.cos(pitch / 2)))
      .multiply(scratch.set(0, 0, MathOps.sin(roll / 2), MathOps.cos(roll / 2)));
  }

  /** The shortest turn from one direction to another. They may have any length. */
  setFromDirections(from: Vector3Like, to: Vector3Like): this {
    const angle = vector.copy(from).angleTo(to);
    // Opposite directions have no cross product to speak of, and any axis at right angles will do.
    if (angle < MathOps.PI - 1e-8) vector.cross(to);
    else if (from.x * from.x > from.z * from.z) vector.set(-from.y, from.x, 0);
    else vector.set(0, -from.z, from.y);
    return this.setFromAxisAngle(vector, angle);
  }

  /** Becomes this × `other`: a further turn about its own axes. */
  multiply(other: QuaternionLike): this {
    return setToProduct(this, this, other);
  }

  /** Becomes `other` × this: a further turn about the world's axes. */
  premultiply(other: QuaternionLike): this {
    return setToProduct(this, other, this);
  }

  invert(): this {
    return this.set(-this.x, -this.y, -this.z, this.w);
  }

  /** Zero becomes no rotation. */
  normalize(): this {
    const length = MathOps.hypot(MathOps.hypot(this.x, this.y, this.z), this.w);
    return length === 0
      ? this.set(0, 0, 0, 1)
      : this.set(this.x / length, this.y / length, this.z / length, this.w / length);
  }

  /** Turns the short way towards `target`, at an even speed, by the fraction `t`, which is not clamped. */
  slerp(target: QuaternionLike, t: number): this {
    const angle = this.angleTo(target) * t;
    const turn = scratch.copy(this).invert().multiply(target);
    return this.multiply(turn.setFromAxisAngle(turn, turn.w < 0 ? -angle : angle));
  }

  /** Turns by `maxAngle`, or exactly to `target` once that is in reach. */
  rotateTowards(target: QuaternionLike, maxAngle: number): this {
    const angle = this.angleTo(target);
    return angle === 0 || angle <= maxAngle ? this.copy(target) : this.slerp(target, maxAngle / angle);
  }

  dot(other: QuaternionLike): number {
    return this.x * other.x + this.y * other.y + this.z * other.z + this.w * other.w;
  }

  /** The angle of the short turn to `other`, in [0, π]. */
  angleTo(other: QuaternionLike): number {
    const { x, y, z, w } = scratch.copy(this).invert().multiply(other);
    return 2 * MathOps.atan2(MathOps.hypot(x, y, z), Math.abs(w));
  }

  /** Compares the numbers. A quaternion and its negative are the same rotation, but not equal. */
  equals(other: QuaternionLike): boolean {
    return this.x === other.x && this.y === other.y && this.z === other.z && this.w === other.w;
  }
}

const vector = /* @__PURE__ */ new Vector3();
const scratch = /* @__PURE__ */ new Quaternion();

function setToProduct<Q extends Quaternion>(out: Q, a: QuaternionLike, { x, y, z, w }: QuaternionLike): Q {
  // Paired so that a rotation times its inverse has an axis of exactly zero.
  return out.set(
    a.w * x + a.x * w + (a.y * z - a.z * y),
    a.w * y + a.y * w + (a.z * x - a.x * z),
    a.w * z + a.z * w + (a.x * y - a.y * x),
    a.w * w - (a.x * x + a.y * y + a.z * z),
  );
}
