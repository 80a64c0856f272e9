import { Vector3 } from '../../math/vector3.js';
import { At, type BodyColumns } from '../columns.js';
import { Piece } from '../shapes/piece.js';
import type { RapierWorld } from '../rapier/world.js';
import type { Settings } from '../settings.js';
import type { Models } from '../shapes/models.js';
import { contactBetween, touchingGap } from './contacts.js';
import { Flag } from './mirror.js';
import type { Owner, PhysicsWorld } from './physics-world.js';

/** Decides whether a one-way shape stops a body, from the columns as they were before the step. */
export class OneWays {
  /** For each one-way collider, those that it stopped in the last step. They may have sunk into it. */
  private readonly held = new Map<number, number[]>();
  private gap = 0;

  constructor(
    private readonly columns: BodyColumns,
    private readonly models: Models,
    private readonly settings: Settings,
    private readonly state: PhysicsWorld,
  ) {}

  /** Rapier cannot be asked during its step. */
  prepare(world: RapierWorld): void {
    this.held.clear();
    this.gap = touchingGap(world);
    for (const { flags, colliders } of this.state.mirror.bodies) {
      if (!(flags & Flag.OneWay)) continue;
      for (const collider of colliders) {
        const near: number[] = [];
        world.narrowPhase.contact_pairs_with(collider, (other: number) => near.push(other));
        // The pairs of a collider that has just been removed last until the step.
        const touches = (other: number): boolean =>
          world.colliders.contains(other) &&
          (contactBetween(world, collider, other)?.depth ?? -Infinity) > -this.gap;
        if (near.length > 0) this.held.set(collider, near.filter(touches));
      }
    }
  }

  stops(platform: Owner, other: Owner): boolean {
    if (!(platform.body.flags & Flag.OneWay)) return true;
    const [own, visitor] = [this.pieceOf(platform), this.pieceOf(other)];
    if (!own.solid.shape.oneWay) return true;
    const { seconds, gravity } = this.settings;
    const approach = this.columns.velocityOf(other.body.row).sub(this.columns.velocityOf(platform.body.row));
    const spin = this.columns.read(At.Spin, other.body.row, new Vector3()).length();
    const travel = (approach.length() + spin * this.models.of(other.body.shapes).reach) * seconds;
    const meeting = own.contact(visitor, travel + 2 * this.gap + visitor.solid.reach);
    if (!meeting) return false;
    if (!own.isSolidTowards(meeting.normal, new Vector3().sub(gravity).normalize())) return false;
    const wasHeld = this.held
      .get(platform.body.colliders[platform.shape])
      ?.includes(other.body.colliders[other.shape]);
    // Rapier may first see a pair a step after it has met.
    const sunk = this.gap + (approach.dot(meeting.normal) < 0 ? travel : 0);
    return wasHeld || meeting.distance > -sunk;
  }

  private pieceOf({ body: { row, shapes }, shape }: Owner): Piece {
    return new Piece(row, shape, this.models.of(shapes).solids[shape], this.columns.poseOf(row));
  }
}
