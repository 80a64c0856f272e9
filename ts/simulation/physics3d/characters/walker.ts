import { Vector3, type Vector3Like } from '../../math/vector3.js';
import { type BodyColumns, BodyType } from '../columns.js';
import { ZERO } from '../rapier/library.js';
import type { Meeting, Piece } from '../shapes/piece.js';
import type { Pieces } from '../queries/pieces.js';
import { layersMeet } from '../shapes/colliders.js';

/** A ledge is the edge of a floor, which a round foot meets at a slant. */
export type Footing = 'slope' | 'ledge' | undefined;

export interface Surface extends Meeting {
  readonly footing: Footing;
  /** Of its body. */
  readonly type: number;
}

export interface Build {
  /** Zero with no gravity. */
  readonly up: Vector3;
  /** The gap that it keeps. */
  readonly skin: number;
  /** Of the steepest slope that it walks. */
  readonly leastCosine: number;
  readonly stepHeight: number;
  /** Of a tick. */
  readonly seconds: number;
}

/** A character's shapes among those around it, for the length of one move. */
export class Walker {
  readonly position: Vector3;
  /** While it is, no one-way shape is solid. */
  isDropping = false;
  private around: Piece[] = [];
  private readonly reach: number;

  constructor(
    private readonly row: number,
    private readonly own: readonly Piece[],
    position: Vector3,
    readonly build: Build,
    private readonly pieces: Pieces,
    private readonly columns: BodyColumns,
  ) {
    this.position = position;
    this.reach = Math.max(...own.map((piece) => piece.position.distanceTo(position) + piece.solid.reach));
  }

  /** Finds all that it could meet within a distance. */
  look(distance: number, staticOnly = false, ignore = -1): void {
    const path = {
      from: this.position,
      direction: ZERO,
      length: 0,
      radius: this.reach + distance + 4 * this.build.skin,
    };
    const near = this.pieces.near(path, this.row, ({ shape }) => !shape.sensor);
    this.around = staticOnly
      ? near.filter(({ entity }) => entity !== ignore && this.columns.type[entity] === BodyType.Static)
      : near;
  }

  shift(direction: Vector3Like, distance: number): void {
    this.position.addScaled(direction, distance);
    for (const piece of this.own) piece.position.addScaled(direction, distance);
  }

  moveTo(position: Vector3): void {
    this.shift(position.clone().sub(this.position), 1);
  }

  /** The nearest point of each shape that is about a skin away, or closer. */
  feel(): Surface[] {
    const surfaces: Surface[] = [];
    const margin = 1.5 * this.build.skin;
    this.eachPair(margin, (own, other) => {
      const meeting = other.contact(own, margin);
      if (meeting && this.isSolid(meeting, own)) surfaces.push(this.classify(meeting, 0, ZERO));
    });
    return surfaces;
  }

  /** What stops a move, with the distance that leaves a skin before it. It does not move. */
  probe(direction: Vector3Like, length: number): Surface | undefined {
    const { skin } = this.build;
    let first: Meeting | undefined;
    const further = length + 2 * skin;
    this.eachPair(further, (own, other) => {
      const meeting = other.cast(own, direction, further);
      if (meeting && meeting.distance < (first?.distance ?? Infinity) && this.isSolid(meeting, own))
        first = meeting;
    });
    const free = first ? first.distance + skin / first.normal.dot(direction) : length;
    return first && free < length
      ? { ...this.classify(first, first.distance, direction), distance: Math.max(0, free) }
      : undefined;
  }

  /** Gives what stopped it. */
  advance(direction: Vector3Like, length: number): Surface | undefined {
    const stop = this.probe(direction, length);
    this.shift(direction, stop?.distance ?? length);
    return stop;
  }

  /** How high a point is above its lowest. */
  heightOf(point: Vector3Like): number {
    const { up } = this.build;
    return up.dot(point) - Math.min(...this.own.map((piece) => piece.lowestAlong(up)));
  }

  /** How deep it may be in a one-way shape that still holds it. A rising one comes up between two moves. */
  holdingDepth({ entity }: Piece): number {
    const { skin, seconds, up } = this.build;
    return skin + Math.max(0, this.velocityOf(entity).dot(up)) * seconds;
  }

  velocityOf(entity: number): Vector3 {
    return this.columns.velocityOf(entity);
  }

  private isSolid({ piece, normal }: Meeting, own: Piece): boolean {
    if (!piece.solid.shape.oneWay) return true;
    if (this.isDropping || !piece.isSolidTowards(normal, this.build.up)) return false;
    return (piece.contact(own, 0)?.distance ?? 0) > -this.holdingDepth(piece);
  }

  private eachPair(within: number, visit: (own: Piece, other: Piece) => void): void {
    for (const own of this.own) {
      for (const other of this.around) {
        const most = own.solid.reach + other.solid.reach + within;
        if (
          own.position.distanceSquaredTo(other.position) <= most * most &&
          layersMeet(own.solid.shape, other.solid.shape)
        )
          visit(own, other);
      }
    }
  }

  /** It meets the surface once it has gone some `distance` in a `direction`. */
  private classify(meeting: Meeting, distance: number, direction: Vector3Like): Surface {
    const { up, skin, leastCosine, stepHeight } = this.build;
    const { normal, point, piece } = meeting;
    const rise = normal.dot(up);
    let footing: Footing = rise >= leastCosine ? 'slope' : undefined;
    if (!footing && rise > 0.05 && this.heightOf(point) - distance * up.dot(direction) <= stepHeight + skin) {
      const inward = normal
        .clone()
        .projectOnPlane(up)
        .normalize()
        .scale(-2 * skin);
      const top = piece.raycast(inward.add(point).addScaled(up, 4 * skin), up.clone().scale(-1), 8 * skin);
      if (top && top.normal.dot(up) >= leastCosine) footing = 'ledge';
    }
    return { ...meeting, footing, type: this.columns.type[piece.entity] };
  }
}
