export const FARTHEST = 1_000_000;
export const MAX_BODY_SHAPES = 1024;
export const MAX_TRIANGLES = 1_000_000;
export const MAX_HULL_POINTS = 65_536;
/** Metres and radians a second. */
export const TOP_SPEED = 400;
