import { Vector3 } from '../../math/vector3.js';
import { At, type BodyColumns, BodyType } from '../columns.js';
import { ZERO } from '../rapier/library.js';
import type { RapierWorld, StepListener } from '../rapier/world.js';
import type { FullShape } from '../shapes/check.js';
import { layersMeet } from '../shapes/colliders.js';
import type { Models } from '../shapes/models.js';
import type { PhysicsEvent } from '../types.js';
import { contactBetween } from './contacts.js';
import { Flag, type Placed } from './mirror.js';
import type { OneWays } from './one-way.js';
import type { Owner, PhysicsWorld } from './physics-world.js';

/** Metres a second. */
const HIT_SPEED = 1;

interface Touch {
  readonly a: Owner;
  readonly b: Owner;
  readonly began: boolean;
}

const byPlace = (one: Touch, other: Touch): number =>
  one.a.body.row - other.a.body.row ||
  one.b.body.row - other.b.body.row ||
  one.a.shape - other.a.shape ||
  one.b.shape - other.b.shape ||
  Number(one.began) - Number(other.began);

/** Answers Rapier during a step, and turns what it reports into events. */
export class Touches implements StepListener {
  private found: Touch[] = [];

  constructor(
    private readonly columns: BodyColumns,
    private readonly models: Models,
    private readonly state: PhysicsWorld,
    private readonly removed: readonly Placed[],
    private readonly oneWays: OneWays,
  ) {}

  meets(colliderA: number, colliderB: number): boolean {
    const [a, b] = [this.state.ownerOf(colliderA, this.removed), this.state.ownerOf(colliderB, this.removed)];
    return !!a && !!b && layersMeet(this.shapeOf(a), this.shapeOf(b));
  }

  blocks(colliderA: number, colliderB: number): boolean {
    const [a, b] = [this.state.ownerOf(colliderA, this.removed), this.state.ownerOf(colliderB, this.removed)];
    if (!a || !b || !layersMeet(this.shapeOf(a), this.shapeOf(b))) return false;
    return this.oneWays.stops(a, b) && this.oneWays.stops(b, a);
  }

  touch(colliderA: number, colliderB: number, began: boolean): void {
    const [a, b] = [this.state.ownerOf(colliderA, this.removed), this.state.ownerOf(colliderB, this.removed)];
    if (!a || !b) return;
    // To Rapier a conveyor is another body, and a moving one.
    if (a.body === b.body || (a.body.type === BodyType.Static && b.body.type === BodyType.Static)) return;
    const [aSenses, bSenses] = [this.shapeOf(a).sensor, this.shapeOf(b).sensor];
    if (aSenses && bSenses) return;
    const inOrder = aSenses || (!bSenses && a.body.row < b.body.row);
    this.found.push(inOrder ? { a, b, began } : { a: b, b: a, began });
  }

  /** While the columns still have the velocities from before the step. */
  takeEvents(world: RapierWorld, meter: number): PhysicsEvent[] {
    const events: PhysicsEvent[] = [];
    const touches = this.found.sort(byPlace);
    this.found = [];
    for (const { a, b, began } of touches) {
      const senses = this.shapeOf(a).sensor;
      const contact =
        began && !senses
          ? contactBetween(world, a.body.colliders[a.shape], b.body.colliders[b.shape])
          : undefined;
      const { point = ZERO, normal = ZERO } = contact ?? {};
      const closing = contact
        ? this.velocityAt(a.body, contact.point, meter)
            .sub(this.velocityAt(b.body, contact.point, meter))
            .dot(normal)
        : 0;
      const event: PhysicsEvent = {
        type: senses ? (began ? 'sensorBegin' : 'sensorEnd') : began ? 'contactBegin' : 'contactEnd',
        a: this.entityOf(a.body),
        b: this.entityOf(b.body),
        shapeA: a.shape,
        shapeB: b.shape,
        joint: 0,
        point,
        normal,
        speed: Math.max(0, closing),
      };
      events.push(event);
      if (closing >= HIT_SPEED * meter) events.push({ ...event, type: 'hit' });
    }
    return events;
  }

  private shapeOf({ body, shape }: Owner): FullShape {
    return this.models.of(body.shapes).solids[shape].shape;
  }

  private entityOf({ row, version }: Placed): number {
    return this.columns.store.version(row) === version && this.columns.store.isAlive(row) ? row : -1;
  }

  private velocityAt({ row, type, flags, shapes }: Placed, point: Vector3, meter: number): Vector3 {
    const { columns } = this;
    if (type === BodyType.Static || flags & Flag.Character) return new Vector3();
    const center = columns.poseOf(row).toWorld(this.models.of(shapes).weigh(meter).frame.position.clone());
    const turning = columns.read(At.Spin, row, new Vector3()).cross(center.scale(-1).add(point));
    return turning.add(columns.read(At.Velocity, row, center));
  }
}
