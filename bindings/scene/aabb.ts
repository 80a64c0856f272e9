/** A box along the axes, as [x, y, z] twice. Queries only read it, so one can be reused. */
export interface Aabb {
  readonly min: ArrayLike<number>;
  readonly max: ArrayLike<number>;
}
