// One move of a character: out of what overlaps it, along what it meets, up a step, and down to the ground.
import { Vector3 } from '../../math/vector3.js';
import { BodyType } from '../columns.js';
import type { Surface, Walker } from './walker.js';

const MAX_SLIDES = 5;
const MAX_ESCAPES = 4;

/** The side of a surface that blocks a move. What it cannot walk up is as a sheer wall, unless it falls along it. */
function blockingNormal({ normal, footing }: Surface, move: Vector3, up: Vector3): Vector3 {
  if (footing === 'slope' || normal.dot(up) <= 0) return normal;
  const lifts = move.clone().projectOnPlane(normal).dot(up) > Math.max(0, move.dot(up));
  return footing === 'ledge' || lifts ? normal.clone().projectOnPlane(up).normalize() : normal;
}

/** A slope is followed at the same level speed, and gravity slides down neither that nor a ledge. */
function along(surface: Surface, move: Vector3, up: Vector3): Vector3 {
  const { normal, footing } = surface;
  const slid = move.clone();
  if (footing === 'slope') return slid.addScaled(up, -move.dot(normal) / up.dot(normal));
  if (footing === 'ledge') slid.addScaled(up, -Math.min(0, move.dot(up)));
  const side = blockingNormal(surface, move, up);
  return slid.addScaled(side, -Math.min(0, slid.dot(side)));
}

/** What is left of a move along one surface, or else along the crease of two. */
export function clipped(surfaces: readonly Surface[], move: Vector3, up: Vector3): Vector3 {
  const rounding = 1e-4 * move.length();
  const blocks = (tried: Vector3, { normal }: Surface): boolean => tried.dot(normal) < -rounding;
  const clears = (tried: Vector3): boolean => !surfaces.some((surface) => blocks(tried, surface));
  if (clears(move)) return move;
  const slides = surfaces
    .filter((surface) => blocks(move, surface))
    .map((surface) => [surface, along(surface, move, up)] as const);
  for (const [, slid] of slides) if (clears(slid)) return slid;
  for (const [first, slid] of slides) {
    for (const second of surfaces) {
      if (!blocks(slid, second)) continue;
      const [floor, wall] = first.footing ? [first, second] : [second, first];
      const wish = floor.footing ? move.clone().projectOnPlane(up) : move;
      const side = (surface: Surface): Vector3 => blockingNormal(surface, wish, up);
      const crease = (floor.footing === 'ledge' ? up : side(floor)).clone().cross(side(wall)).normalize();
      if (clears(crease.scale(crease.dot(wish)))) return crease;
    }
  }
  return new Vector3();
}

/** Adds to `touched` what it runs into. */
export function slide(walker: Walker, wish: Vector3, touched: Surface[]): void {
  const { up, skin } = walker.build;
  const move = wish.clone();
  let against = [...touched];
  for (let slides = 0; slides < MAX_SLIDES; slides++) {
    const free = clipped(against, move, up);
    const length = free.length();
    if (length < skin / 1000) return;
    const stop = walker.advance(free.clone().normalize(), length);
    if (!stop) return;
    touched.push(stop);
    // Once it has moved, only the newest surface is known to be there.
    against = stop.distance > skin ? [stop] : [...against, stop];
    move.scale(1 - stop.distance / length);
  }
}

/**
 * Restores its skin, and gives what it then touches. What moves pushes it, but never into what is static, and a
 * dynamic body that leans on it does not push it at all.
 */
function settle(walker: Walker, reach: number): Surface[] {
  const { up, skin } = walker.build;
  for (let escapes = 0; ; escapes++) {
    const touched = walker.feel();
    const close = touched.filter(
      ({ distance, type, footing }) => distance < 0.75 * skin && (type !== BodyType.Dynamic || footing),
    );
    if (close.length === 0 || escapes === MAX_ESCAPES) return touched;
    const [{ normal, distance, footing, type }] = close.sort(
      (one, other) => Math.sign(one.type) - Math.sign(other.type) || one.distance - other.distance,
    );
    // Straight up from a floor, or it would creep down every slope.
    const way =
      footing === 'slope'
        ? up.clone().scale((skin - distance) / normal.dot(up))
        : normal.clone().scale(skin - distance);
    if (type === BodyType.Static) {
      walker.shift(way, 1);
    } else {
      walker.look(2 * way.length(), true);
      slide(walker, way, walker.feel());
    }
    walker.look(reach);
  }
}

/** Up, across and down, if that gets further than sliding did. */
function climbStep(walker: Walker, start: Vector3, level: Vector3): boolean {
  const { up, skin, stepHeight } = walker.build;
  const slid = walker.position.clone();
  const ahead = level.clone().normalize();
  const progress = (): number => walker.position.clone().sub(start).dot(ahead);
  const before = progress();
  if (level.length() - before < skin / 8) return false;
  walker.moveTo(start);
  const floor = -walker.heightOf(new Vector3());
  const lift = walker.advance(up, stepHeight + skin)?.distance ?? stepHeight + skin;
  // Less than this would not put a foot on the step.
  slide(walker, ahead.clone().scale(Math.max(level.length(), 3 * skin)), []);
  const ground =
    progress() > before + skin / 8 ? walker.advance(up.clone().scale(-1), lift + skin) : undefined;
  if (ground?.footing && ground.point.dot(up) - floor <= stepHeight + skin) return true;
  walker.moveTo(slid);
  return false;
}

/** Onto a footing no further than `distance` below, or else it stays. */
function descend(walker: Walker, distance: number): Surface | undefined {
  const { up, skin } = walker.build;
  const below = walker.probe(up.clone().scale(-1), distance + skin);
  if (!below?.footing) return undefined;
  // Rounding must not stir a character that stands still.
  if (below.distance > skin / 4) walker.shift(up, -below.distance);
  return below;
}

/** Gives what it touches at the end. `staysDown` keeps it on the ground down slopes and steps. */
export function walk(walker: Walker, move: Vector3, staysDown: boolean): Surface[] {
  const { up, skin, leastCosine, stepHeight } = walker.build;
  const level = move.clone().projectOnPlane(up);
  const travel = move.length() / leastCosine;
  const reach = 2 * travel + stepHeight;
  walker.look(reach);
  const met = settle(walker, reach);
  const start = walker.position.clone();
  slide(walker, staysDown ? level : move, met);
  const isStep = ({ footing, type, normal }: Surface): boolean =>
    footing !== 'slope' && (footing === 'ledge' || type !== BodyType.Dynamic) && level.dot(normal) < 0;
  const climbed = staysDown && stepHeight > 0 && met.some(isStep) && climbStep(walker, start, level);
  const falls = move.dot(up) <= 0 && up.lengthSquared() > 0;
  const ground = falls ? descend(walker, staysDown ? Math.max(travel, stepHeight) : 0) : undefined;
  const touched = settle(walker, reach);
  // A mesh gives only its nearest point, so ask again about the walls that it ran into.
  const walls = climbed ? [] : met.filter(({ piece, footing }) => !piece.solid.convex && !footing);
  for (const { normal } of walls) {
    const wall = walker.probe(normal.clone().scale(-1), skin / 2);
    if (wall) touched.push(wall);
  }
  return ground ? [ground, ...touched] : touched;
}

/** Sinks it too far into the one-way shapes under it to be held, at their own speed. False if there are none. */
export function drop(walker: Walker, velocity: Vector3): boolean {
  const { up, skin } = walker.build;
  walker.look(0);
  const floors = walker.feel().filter(({ piece }) => piece.solid.shape.oneWay);
  walker.isDropping = true;
  for (const { piece } of floors)
    velocity.addScaled(up, Math.min(0, walker.velocityOf(piece.entity).dot(up) - velocity.dot(up)));
  const depth = Math.max(0, ...floors.map(({ piece }) => 2 * (walker.holdingDepth(piece) + 2 * skin)));
  walker.look(depth);
  walker.advance(up.clone().scale(-1), depth);
  return floors.length > 0;
}

/** Carries it along the conveyor that it stands on, if any, and gives what it touches then. */
export function convey(walker: Walker, touched: Surface[]): Surface[] {
  const { up, seconds } = walker.build;
  const belt = touched.find(({ footing }) => footing);
  if (!belt?.piece.solid.conveys) return touched;
  const { piece, normal } = belt;
  const move = piece.directionOf({ x: piece.solid.shape.surfaceSpeed * seconds, y: 0, z: 0 });
  const walls = touched.filter(({ footing }) => !footing);
  return [...walk(walker, move.projectOnPlane(normal).projectOnPlane(up), true), ...walls];
}
