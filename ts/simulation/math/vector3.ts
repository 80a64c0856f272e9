import { MathOps } from './math-ops.js';

/** Anything with an `x`, a `y` and a `z`, such as a signal's data or a renderer's point. */
export interface Vector3Like {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** Anything with a quaternion's four numbers. */
export interface QuaternionLike extends Vector3Like {
  readonly w: number;
}

/**
 * A mutable vector. A method that gives a vector changes this one and returns it, so calls chain and only `clone`
 * allocates. Any argument may be the vector itself. The axes are right-handed.
 */
export class Vector3 {
  // Declared only, as in Vector2.
  declare x: number;
  declare y: number;
  declare z: number;

  constructor(x = 0, y = 0, z = 0) {
    this.set(x, y, z);
  }

  set(x: number, y: number, z: number): this {
    this.x = x;
    this.y = y;
    this.z = z;
    return this;
  }

  copy(other: Vector3Like): this {
    return this.set(other.x, other.y, other.z);
  }

  clone(): Vector3 {
    return new Vector3(this.x, this.y, this.z);
  }

  /** Takes its value from one row of three columns. */
  read(xs: ArrayLike<number>, ys: ArrayLike<number>, zs: ArrayLike<number>, row: number): this {
    return this.set(xs[row], ys[row], zs[row]);
  }

  /** Stores its value in one row of three columns. */
  write(
    xs: Record<number, number>,
    ys: Record<number, number>,
    zs: Record<number, number>,
    row: number,
  ): this {
    xs[row] = this.x;
    ys[row] = this.y;
    zs[row] = this.z;
    return this;
  }

  add(other: Vector3Like): this {
    return this.addScaled(other, 1);
  }

  sub(other: Vector3Like): this {
    return this.addScaled(other, -1);
  }

  scale(factor: number): this {
    return this.set(this.x * factor, this.y * factor, this.z * factor);
  }

  addScaled(other: Vector3Like, factor: number): this {
    return this.set(this.x + other.x * factor, this.y + other.y * factor, this.z + other.z * factor);
  }

  /** `t` is not clamped. */
  lerp(target: Vector3Like, t: number): this {
    return this.set(
      MathOps.lerp(this.x, target.x, t),
      MathOps.lerp(this.y, target.y, t),
      MathOps.lerp(this.z, target.z, t),
    );
  }

  /** Moves by `maxDistance`, or exactly to `target` once that is in reach. */
  moveTowards(target: Vector3Like, maxDistance: number): this {
    const distance = this.distanceTo(target);
    return distance === 0 || distance <= maxDistance
      ? this.copy(target)
      : this.lerp(target, maxDistance / distance);
  }

  /** The zero vector stays zero. */
  normalize(): this {
    const length = this.length();
    return length === 0 ? this : this.set(this.x / length, this.y / length, this.z / length);
  }

  clampLength(maxLength: number): this {
    const length = this.length();
    return length > maxLength && length > 0 ? this.scale(maxLength / length) : this;
  }

  /** `rotation` has length 1. */
  rotate({ x, y, z, w }: QuaternionLike): this {
    const tx = 2 * (y * this.z - z * this.y);
    const ty = 2 * (z * this.x - x * this.z);
    const tz = 2 * (x * this.y - y * this.x);
    return this.set(
      this.x + w * tx + y * tz - z * ty,
      this.y + w * ty + z * tx - x * tz,
      this.z + w * tz + x * ty - y * tx,
    );
  }

  /** Bounces off a surface whose `normal` has length 1. */
  reflect(normal: Vector3Like): this {
    return this.addScaled(normal, -2 * this.dot(normal));
  }

  /** Slides along a surface whose `normal` has length 1. */
  projectOnPlane(normal: Vector3Like): this {
    return this.addScaled(normal, -this.dot(normal));
  }

  /** Becomes this × `other`. */
  cross({ x, y, z }: Vector3Like): this {
    return this.set(this.y * z - this.z * y, this.z * x - this.x * z, this.x * y - this.y * x);
  }

  dot(other: Vector3Like): number {
    return this.x * other.x + this.y * other.y + this.z * other.z;
  }

  length(): number {
    return MathOps.hypot(this.x, this.y, this.z);
  }

  lengthSquared(): number {
    return this.dot(this);
  }

  distanceTo(other: Vector3Like): number {
    return MathOps.hypot(other.x - this.x, other.y - this.y, other.z - this.z);
  }

  distanceSquaredTo(other: Vector3Like): number {
    const dx = other.x - this.x;
    const dy = other.y - this.y;
    const dz = other.z - this.z;
    return dx * dx + dy * dy + dz * dz;
  }

  /** The angle between the two directions, in [0, π]; 0 if either is zero. */
  angleTo(other: Vector3Like): number {
    // Adding zero turns a negative zero, for which atan2 gives π, into a positive one.
    return MathOps.atan2(scratch.copy(this).cross(other).length(), this.dot(other) + 0);
  }

  equals(other: Vector3Like): boolean {
    return this.x === other.x && this.y === other.y && this.z === other.z;
  }
}

const scratch = /* @__PURE__ */ new Vector3();
