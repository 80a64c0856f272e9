import { MathOps } from '../../math/math-ops.js';
import { Vector3 } from '../../math/vector3.js';
import type { Pose } from '../columns.js';
import { createJoint, featuresOf, tuneJoint } from '../joints/build.js';
import type { Load } from '../joints/loads.js';
import { type JointTable, type StoredJoint, X, Y } from '../joints/table.js';
import { ZERO } from '../rapier/library.js';
import type { RapierWorld } from '../rapier/world.js';
import type { Joint, PhysicsEvent } from '../types.js';
import type { PlacedJoint } from './mirror.js';
import type { PhysicsWorld } from './physics-world.js';

function positionOf({ type, target }: StoredJoint, [endA, endB]: readonly Pose[]): number {
  if (type === 'distance' || type === 'drag')
    return endB.position.distanceTo(type === 'drag' ? target : endA.position);
  if (type === 'prismatic' || type === 'wheel') return endA.toLocal(endB.position.clone()).x;
  if (type !== 'revolute') return endA.rotation.angleTo(endB.rotation);
  const { x, w } = endA.rotation.clone().invert().multiply(endB.rotation);
  return 2 * MathOps.atan2(w < 0 ? -x : x, Math.abs(w));
}

/** Brings Rapier's joints into line with the table before a step, and breaks those that it overloaded. */
export class JointSync {
  constructor(
    private readonly table: JointTable,
    private readonly state: PhysicsWorld,
  ) {}

  /** After the bodies. */
  push(world: RapierWorld): void {
    const { table } = this;
    const { mirror } = this.state;
    if (table.rows.length === 0 && mirror.joints.length === 0) return;
    for (let row = table.rows.length - 1; row >= 0; row--)
      if (!table.hasBodies(row)) table.rows.remove(row, 1);
    const before = new Map(mirror.joints.map((joint) => [joint.id, joint]));
    mirror.joints = Array.from({ length: table.rows.length }, (_, row) => {
      const known = before.get(table.ids[row]);
      before.delete(table.ids[row]);
      return this.follow(world, row, known);
    });
    for (const joint of before.values()) remove(world, joint);
  }

  /** After the columns have the step's poses. */
  breakOverloaded(): PhysicsEvent[] {
    const { table } = this;
    const events: PhysicsEvent[] = [];
    for (let row = 0; row < table.rows.length; row++) {
      if (!table.canBreak(row)) continue;
      const joint = table.read(row);
      const ends = table.endsOf(joint);
      const { force, torque } = this.loadOf(joint, ends);
      if (!(force.length() > joint.breakForce || torque.length() > joint.breakTorque)) continue;
      const { a, b, id } = joint;
      events.push({
        type: 'jointBreak',
        a,
        b,
        shapeA: 0,
        shapeB: 0,
        joint: id,
        point: ends[1].position,
        normal: ZERO,
        speed: 0,
      });
      table.rows.remove(row--, 1);
    }
    return events;
  }

  describe(id: number): Joint | undefined {
    const row = this.table.rowOf(id);
    if (row < 0) return undefined;
    const stored = this.table.read(row);
    const ends = this.table.endsOf(stored);
    const { id: _id, frames: _frames, ...plain } = stored;
    return {
      ...plain,
      anchorA: ends[0].position,
      anchor: ends[1].position,
      axis: new Vector3().copy(X).rotate(ends[0].rotation),
      axle: new Vector3().copy(Y).rotate(ends[0].rotation),
      position: positionOf(stored, ends),
      ...this.loadOf(stored, ends),
    };
  }

  private loadOf(joint: StoredJoint, ends: readonly Pose[]): Load {
    const placed = this.state.mirror.joints.find(({ id }) => id === joint.id);
    return (
      (placed && this.state.jointLoads()?.of(joint, ends, placed.handles)) ?? {
        force: new Vector3(),
        torque: new Vector3(),
      }
    );
  }

  private follow(world: RapierWorld, row: number, known: PlacedJoint | undefined): PlacedJoint {
    const revision = this.table.revisions[row];
    // A body that is made anew takes its joints out with it.
    const stands = known && world.joints.contains(known.handles[0]);
    if (stands && known.revision === revision) return known;
    const { mirror } = this.state;
    const joint = this.table.read(row);
    const features = featuresOf(joint);
    const [a, b] = [joint.a, joint.b].map((body) => mirror.bodyAt(body)?.handle ?? mirror.ground);
    const isKept = stands && known.features === features;
    if (known && !isKept) remove(world, known);
    const handles = isKept ? known.handles : createJoint(world, joint, a, b);
    tuneJoint(world, joint, handles);
    for (const body of [a, b]) if (world.bodies.rbIsDynamic(body)) world.bodies.rbWakeUp(body);
    return { id: joint.id, revision, features, handles };
  }
}

function remove({ joints }: RapierWorld, { handles }: PlacedJoint): void {
  for (const handle of handles) if (joints.contains(handle)) joints.remove(handle, true);
}
