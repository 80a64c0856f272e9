import { RetickError } from '../../../../bindings/errors.js';
import { checkKeys, layerBits } from '../../../../bindings/physics/checks.js';
import { Vector3 } from '../../math/vector3.js';
import { isFinitePoint, Pose } from '../columns.js';
import { FARTHEST } from '../limits.js';
import { checkShape, isConvex, refuseShape } from '../shapes/check.js';
import { Solid } from '../shapes/solid.js';
import { contactBetween, touchingGap } from '../step/contacts.js';
import type { PhysicsWorld } from '../step/physics-world.js';
import type { Hit, Point, QueryFilter, Shape } from '../types.js';
import { type Meeting, Piece } from '../shapes/piece.js';
import type { Path, Pieces } from './pieces.js';

function hitOf({ piece, point, normal }: Omit<Meeting, 'distance'>, fraction: number, depth: number): Hit {
  return { entity: piece.entity, shape: piece.shape, point, normal, fraction, depth };
}

function pathOf(from: Point, to: Point): Path {
  for (const point of [from, to]) {
    if (
      isFinitePoint(point) &&
      Math.max(Math.abs(point.x), Math.abs(point.y), Math.abs(point.z)) <= 2 * FARTHEST
    )
      continue;
    throw new RetickError('BadValue', "A query's point needs an x, a y and a z within 2,000,000 of 0.");
  }
  const move = new Vector3().copy(to).sub(from);
  return { from, length: move.length(), direction: move.normalize(), radius: 0 };
}

function acceptor(filter: QueryFilter): (solid: Solid) => boolean {
  checkKeys("A query's filter", filter, { mask: true, ignore: true, sensors: true });
  const mask = layerBits('mask', filter.mask ?? -1);
  return ({ shape }) => (shape.layer & mask) !== 0 && (!shape.sensor || !!filter.sensors);
}

const nearestFirst = (one: Hit, other: Hit): number => one.fraction - other.fraction;

export class Queries {
  constructor(
    private readonly pieces: Pieces,
    private readonly state: PhysicsWorld,
  ) {}

  raycast(from: Point, to: Point, filter: QueryFilter = {}): Hit[] {
    const path = pathOf(from, to);
    return this.along(path, filter, (piece) => piece.raycast(from, path.direction, path.length));
  }

  castShape(shape: Shape, from: Point, to: Point, filter: QueryFilter = {}): Hit[] {
    return this.withProbe(shape, pathOf(from, to), (probe, path) =>
      this.along(path, filter, (piece) => piece.cast(probe, path.direction, path.length)),
    );
  }

  overlap(shape: Shape, at: Point, filter: QueryFilter = {}): Hit[] {
    return this.withProbe(shape, pathOf(at, at), (probe, path) =>
      this.near(path, filter).flatMap((piece) => {
        const meeting = piece.contact(probe, 0);
        return meeting && meeting.distance < 0 ? hitOf(meeting, 0, -meeting.distance) : [];
      }),
    );
  }

  overlapPoint(point: Point, filter: QueryFilter = {}): Hit[] {
    return this.near(pathOf(point, point), filter)
      .filter((piece) => piece.contains(point))
      .map((piece) => hitOf({ piece, point: new Vector3().copy(point), normal: new Vector3() }, 0, 0));
  }

  /** `isCurrent` tells whether a body is still the one that the last step saw. */
  contactsOf(entity: number, isCurrent: (row: number) => boolean, filter: QueryFilter = {}): Hit[] {
    const { state } = this;
    const accepts = acceptor(filter);
    const world = state.rapier;
    if (!world || !isCurrent(entity)) return [];
    const hits: Hit[] = [];
    for (const own of state.mirror.bodyAt(entity)?.colliders ?? []) {
      const others: number[] = [];
      const note = (other: number): void => void others.push(other);
      world.narrowPhase.contact_pairs_with(own, note);
      if (filter.sensors) world.narrowPhase.intersection_pairs_with(own, note);
      for (const other of others) {
        const owner = state.ownerOf(other);
        if (!owner || owner.body.row === filter.ignore || !isCurrent(owner.body.row)) continue;
        const piece = this.pieces.of(owner.body.row)[owner.shape];
        const overlaps = world.narrowPhase.intersection_pair(own, other);
        const contact = overlaps
          ? { point: new Vector3(), normal: new Vector3(), depth: 0 }
          : contactBetween(world, other, own);
        if (contact && contact.depth >= -touchingGap(world) && accepts(piece.solid))
          hits.push(hitOf({ piece, ...contact }, 0, Math.max(0, contact.depth)));
      }
    }
    return hits.sort((one, other) => one.entity - other.entity || one.shape - other.shape);
  }

  private near(path: Path, filter: QueryFilter): Piece[] {
    const accepts = acceptor(filter);
    return this.pieces.near(path, filter.ignore ?? -1, accepts);
  }

  private along(path: Path, filter: QueryFilter, meet: (piece: Piece) => Meeting | undefined): Hit[] {
    const hits: Hit[] = [];
    for (const piece of this.near(path, filter)) {
      const meeting = path.length > 0 ? meet(piece) : undefined;
      if (meeting) hits.push(hitOf(meeting, Math.min(1, meeting.distance / path.length), 0));
    }
    return hits.sort(nearestFirst);
  }

  private withProbe(given: Shape, path: Path, query: (probe: Piece, path: Path) => Hit[]): Hit[] {
    const shape = checkShape(given);
    if (!isConvex(shape)) refuseShape(`A query takes a convex shape, and not a ${shape.form}.`);
    const [solid, pose] = [new Solid(shape), new Pose()];
    pose.position.copy(path.from);
    const probe = new Piece(-1, 0, solid, pose);
    try {
      return query(probe, { ...path, from: probe.position, radius: solid.reach });
    } finally {
      solid.raw.free();
    }
  }
}
