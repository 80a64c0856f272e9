import { MathOps } from './math-ops.js';

/** Anything with an `x` and a `y`, such as a signal's data or a renderer's point. */
export interface Vector2Like {
  readonly x: number;
  readonly y: number;
}

/**
 * A mutable vector. A method that gives a vector changes this one and returns it, so calls chain and only `clone`
 * allocates. Any argument may be the vector itself. Angles are in radians, from the x axis towards the y axis.
 */
export class Vector2 {
  // Declared only: a field that starts as undefined would make V8 box every number stored in it later.
  declare x: number;
  declare y: number;

  constructor(x = 0, y = 0) {
    this.x = x;
    this.y = y;
  }

  set(x: number, y: number): this {
    this.x = x;
    this.y = y;
    return this;
  }

  copy(other: Vector2Like): this {
    return this.set(other.x, other.y);
  }

  clone(): Vector2 {
    return new Vector2(this.x, this.y);
  }

  setFromAngle(angle: number, length = 1): this {
    return this.set(MathOps.cos(angle) * length, MathOps.sin(angle) * length);
  }

  /** Takes its value from one row of two columns. */
  read(xs: ArrayLike<number>, ys: ArrayLike<number>, row: number): this {
    return this.set(xs[row], ys[row]);
  }

  /** Stores its value in one row of two columns. */
  write(xs: Record<number, number>, ys: Record<number, number>, row: number): this {
    xs[row] = this.x;
    ys[row] = this.y;
    return this;
  }

  add(other: Vector2Like): this {
    return this.set(this.x + other.x, this.y + other.y);
  }

  sub(other: Vector2Like): this {
    return this.set(this.x - other.x, this.y - other.y);
  }

  scale(factor: number): this {
    return this.set(this.x * factor, this.y * factor);
  }

  addScaled(other: Vector2Like, factor: number): this {
    return this.set(this.x + other.x * factor, this.y + other.y * factor);
  }

  /** `t` is not clamped. */
  lerp(target: Vector2Like, t: number): this {
    return this.set(MathOps.lerp(this.x, target.x, t), MathOps.lerp(this.y, target.y, t));
  }

  /** Moves by `maxDistance`, or exactly to `target` once that is in reach. */
  moveTowards(target: Vector2Like, maxDistance: number): this {
    const distance = this.distanceTo(target);
    return distance === 0 || distance <= maxDistance
      ? this.copy(target)
      : this.lerp(target, maxDistance / distance);
  }

  /** The zero vector stays zero. */
  normalize(): this {
    const length = this.length();
    return length === 0 ? this : this.set(this.x / length, this.y / length);
  }

  clampLength(maxLength: number): this {
    const length = this.length();
    return length > maxLength && length > 0 ? this.scale(maxLength / length) : this;
  }

  rotate(angle: number): this {
    const cos = MathOps.cos(angle);
    const sin = MathOps.sin(angle);
    return this.set(this.x * cos - this.y * sin, this.x * sin + this.y * cos);
  }

  /** Rotates by exactly a quarter turn. */
  perpendicular(): this {
    return this.set(-this.y, this.x);
  }

  /** Bounces off a surface whose `normal` has length 1. */
  reflect(normal: Vector2Like): this {
    return this.addScaled(normal, -2 * this.dot(normal));
  }

  dot(other: Vector2Like): number {
    return this.x * other.x + this.y * other.y;
  }

  /** Positive when the short turn from this vector to `other` is a positive angle. */
  cross(other: Vector2Like): number {
    return this.x * other.y - this.y * other.x;
  }

  length(): number {
    return MathOps.hypot(this.x, this.y);
  }

  lengthSquared(): number {
    return this.dot(this);
  }

  distanceTo(other: Vector2Like): number {
    return MathOps.hypot(other.x - this.x, other.y - this.y);
  }

  distanceSquaredTo(other: Vector2Like): number {
    const dx = other.x - this.x;
    const dy = other.y - this.y;
    return dx * dx + dy * dy;
  }

  angle(): number {
    return MathOps.atan2(this.y, this.x);
  }

  /** The signed turn from this vector's direction to that of `other`, in [-π, π]. */
  angleTo(other: Vector2Like): number {
    return MathOps.atan2(this.cross(other), this.dot(other));
  }

  equals(other: Vector2Like): boolean {
    return this.x === other.x && this.y === other.y;
  }
}
