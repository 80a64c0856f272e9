export interface Point {
  readonly x: number;
  readonly y: number;
}

/** A box grown by `radius`: a capsule when one half is 0, and a disc when both are. */
export interface Wall extends Point {
  readonly halfWidth: number;
  readonly halfHeight: number;
  readonly radius: number;
}

export const HALF_WIDTH = 720;
export const HALF_HEIGHT = 420;

/** Mirrors a place into the other quarters of the arena, so that no side is the better one. */
function mirrored<Place extends Point>(place: Place): Place[] {
  const xs = place.x === 0 ? [0] : [-place.x, place.x];
  const ys = place.y === 0 ? [0] : [-place.y, place.y];
  return ys.flatMap((y) => xs.map((x) => ({ ...place, x, y })));
}

export const OBSTACLES: readonly Wall[] = [
  { x: 170, y: 125, halfWidth: 0, halfHeight: 0, radius: 42 },
  { x: 0, y: 270, halfWidth: 85, halfHeight: 0, radius: 16 },
  { x: 430, y: 0, halfWidth: 0, halfHeight: 80, radius: 16 },
  { x: 430, y: 255, halfWidth: 26, halfHeight: 22, radius: 12 },
].flatMap(mirrored);

export const BORDERS: readonly Wall[] = [
  { x: HALF_WIDTH + 100, y: 0, halfWidth: 100, halfHeight: HALF_HEIGHT + 200, radius: 0 },
  { x: 0, y: HALF_HEIGHT + 100, halfWidth: HALF_WIDTH + 200, halfHeight: 100, radius: 0 },
].flatMap(mirrored);

export const PORTAL_PLACES: readonly Point[] = mirrored({ x: 640, y: 340 });

export const PAD_PLACES: readonly Point[] = [
  { x: 0, y: 355 },
  { x: 560, y: 0 },
].flatMap(mirrored);

export const SPAWN_PLACES: readonly Point[] = [
  { x: 620, y: 150 },
  { x: 270, y: 340 },
].flatMap(mirrored);
