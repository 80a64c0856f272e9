import { MathOps } from '../../math/math-ops.js';
import { Vector3 } from '../../math/vector3.js';
import { At, badBody, type BodyColumns, BodyType, Part, Pose } from '../columns.js';
import { FARTHEST, TOP_SPEED } from '../limits.js';
import { answer, rotation, UNTURNED, vector, ZERO } from '../rapier/library.js';
import type { RapierWorld } from '../rapier/world.js';
import type { Settings } from '../settings.js';
import { createBody, createCollider } from '../shapes/colliders.js';
import type { Models } from '../shapes/models.js';
import { createBelt, driveConveyors, sweepNearConveyors } from './conveyors.js';
import { Flag, Placed } from './mirror.js';
import { isScenery, type PhysicsWorld } from './physics-world.js';

/** Sets of `numbers`, by their bits. */
const POSE = (1 << At.Velocity) - 1;
const MOTION = (1 << At.Damping) - 1 - POSE;
const ALL = (1 << At.End) - 1;
const TUNING = ALL - MOTION - POSE;

/** Rapier settles whether a body can sleep when it is made, so one that may not is woken before it would. */
const WAKING_SECONDS = 0.25;

/** Brings Rapier's bodies into line with the columns before a step, and the columns with them after it. */
export class BodySync {
  /** Those that the step under way has taken out. */
  readonly removed: Placed[] = [];
  private spare: Placed[] = [];
  private readonly pose = new Pose();
  private readonly value = new Vector3();

  constructor(
    private readonly columns: BodyColumns,
    private readonly models: Models,
    private readonly settings: Settings,
    private readonly state: PhysicsWorld,
  ) {}

  push(world: RapierWorld): void {
    const { mirror } = this.state;
    const [before, after] = [mirror.bodies, this.spare];
    const rows = this.columns.listBodies();
    this.removed.length = 0;
    mirror.sinceWoken += this.settings.seconds;
    if (mirror.sinceWoken >= WAKING_SECONDS) mirror.sinceWoken = 0;
    let next = 0;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      while (next < before.length && before[next].row < row) this.remove(world, before[next++]);
      const known = next < before.length && before[next].row === row ? before[next++] : undefined;
      after[i] = this.follow(world, row, known);
    }
    while (next < before.length) this.remove(world, before[next++]);
    after.length = rows.length;
    [mirror.bodies, this.spare] = [after, before];
    sweepNearConveyors(world, this.columns, after, this.models, this.settings);
  }

  pull({ bodies }: RapierWorld): void {
    for (const body of this.removed) this.state.noteRemoved(body);
    for (const body of this.state.mirror.bodies) {
      if (body.type === BodyType.Static) continue;
      const { handle, asleep: wasAsleep } = body;
      body.asleep = Number(bodies.rbIsSleeping(handle));
      if ((body.asleep && wasAsleep) || body.flags & Flag.Character) continue;
      bodies.rbTranslation(handle, answer);
      this.take(body, At.Position, 3);
      bodies.rbRotation(handle, answer);
      this.take(body, At.Rotation, 4);
      if (body.type === BodyType.Kinematic) continue;
      bodies.rbLinvel(handle, answer);
      this.take(body, At.Velocity, 3);
      bodies.rbAngvel(handle, answer);
      this.take(body, At.Spin, 3);
    }
  }

  /** Whether a body is still the one that the last step saw. */
  isCurrent(row: number): boolean {
    const body = this.state.mirror.bodyAt(row);
    return !!body && this.columns.isBody(row) && this.isSame(body);
  }

  isAsleep(row: number): boolean {
    const body = this.state.mirror.bodyAt(row);
    if (!body?.asleep || !this.isSame(body) || body.flags !== this.flagsOf(body)) return false;
    return body.type === BodyType.Static || (this.changesOf(body) === 0 && !this.columns.woken[row]);
  }

  private take({ row, numbers }: Placed, at: number, count: number): void {
    const columns = this.columns.numbers;
    for (let i = 0; i < count; i++) columns[at + i][row] = numbers[at + i] = answer[i];
  }

  private isSame({ row, version, type, shapes }: Placed): boolean {
    const { columns } = this;
    return (
      version === columns.store.versions[row] && type === columns.type[row] && shapes === columns.shapes[row]
    );
  }

  private flagsOf({ row, flags }: Placed): number {
    const { fixedRotation, bullet, type, store } = this.columns;
    const walks = type[row] === BodyType.Kinematic && store.hasComponent(row, Part.Character);
    return (
      (flags & (Flag.Conveyor | Flag.OneWay | Flag.Swept)) |
      (fixedRotation[row] ? Flag.FixedRotation : 0) |
      (bullet[row] ? Flag.Bullet : 0) |
      (walks ? Flag.Character : 0)
    );
  }

  private changesOf({ row, numbers }: Placed): number {
    const columns = this.columns.numbers;
    let changes = 0;
    for (let i = 0; i < At.End; i++) if (columns[i][row] !== numbers[i]) changes |= 1 << i;
    return changes;
  }

  private follow(world: RapierWorld, row: number, known: Placed | undefined): Placed {
    let body = known;
    let changes = body ? this.changesOf(body) : ALL;
    if (changes !== 0) this.check(row);
    // Scenery has no parent to move it.
    if (!body || !this.isSame(body) || (changes & POSE && this.hasScenery(body))) {
      if (body) this.remove(world, body);
      body = this.add(world, row);
      changes = ALL - POSE;
    }
    const flags = this.flagsOf(body);
    if (flags !== body.flags) {
      world.bodies.rbLockRotations(body.handle, (flags & Flag.FixedRotation) !== 0, true);
      world.bodies.rbEnableCcd(body.handle, (flags & (Flag.Bullet | Flag.Swept)) !== 0);
      body.flags = flags;
      changes |= MOTION;
    }
    if (changes !== 0) this.write(world, body, changes);
    this.applyLoad(world, body);
    if (body.flags & Flag.Conveyor) driveConveyors(world, this.columns, body, this.models.of(body.shapes));
    return body;
  }

  private hasScenery({ type, shapes }: Placed): boolean {
    return type === BodyType.Static && this.models.of(shapes).solids.some((solid) => isScenery(type, solid));
  }

  private check(row: number): void {
    const { columns } = this;
    columns.expectFinite(row);
    const clamp = (at: number, most: number): void => {
      for (let i = at; i < at + 3; i++)
        columns.numbers[i][row] = MathOps.clamp(columns.numbers[i][row], -most, most);
    };
    clamp(At.Position, FARTHEST);
    clamp(At.Velocity, TOP_SPEED * this.settings.meter);
    clamp(At.Spin, TOP_SPEED);
    if (columns.numbers[At.Damping][row] < 0 || columns.numbers[At.Damping + 1][row] < 0)
      throw badBody(row, 'its damping is below 0');
  }

  private add(world: RapierWorld, row: number): Placed {
    const { columns } = this;
    const { meter } = this.settings;
    const [type, shapes] = [columns.type[row], columns.shapes[row]];
    const model = this.models.of(shapes);
    if (type > BodyType.Dynamic) throw badBody(row, 'RigidBody.type is no BodyType');
    if (type === BodyType.Dynamic && !model.convex)
      throw badBody(row, 'a dynamic body cannot have a mesh or a height field. Give it hulls');
    if (type === BodyType.Dynamic && model.hasConveyor)
      throw badBody(row, 'a dynamic body cannot have a shape with a surfaceSpeed');
    const pose = columns.poseOf(row, this.pose);
    const body = new Placed();
    const handle = createBody(world, type, pose);
    const version = columns.store.versions[row];
    const asleep = Number(type === BodyType.Static);
    Object.assign(body, { row, version, type, shapes, dataDigest: model.dataDigest, handle, asleep });
    body.flags = (model.hasConveyor ? Flag.Conveyor : 0) | (model.hasOneWay ? Flag.OneWay : 0);
    body.colliders = model.solids.map((solid) => {
      if (isScenery(type, solid))
        return createCollider(world, solid, pose.compose(solid.pose), undefined, meter);
      const parent = solid.conveys ? createBelt(world, body, solid, pose, meter) : handle;
      return createCollider(world, solid, solid.pose, parent, meter);
    });
    if (type === BodyType.Dynamic && model.weigh(meter).assumed) {
      const { mass, inertia } = model.weigh(meter);
      world.bodies.rbSetAdditionalMassProperties(
        handle,
        mass,
        vector(0, ZERO),
        vector(1, inertia),
        rotation(0, UNTURNED),
        true,
      );
    }
    this.state.noteAdded(body);
    return body;
  }

  private remove(world: RapierWorld, body: Placed): void {
    world.removeBody(body.handle);
    for (const collider of body.colliders) {
      if (!world.colliders.contains(collider)) continue;
      const belt = world.colliders.coParent(collider);
      if (belt === undefined) world.removeCollider(collider);
      else world.removeBody(belt);
    }
    this.removed.push(body);
  }

  private write({ bodies }: RapierWorld, body: Placed, changes: number): void {
    const { columns, value } = this;
    const { row, handle, numbers, flags } = body;
    for (let i = 0; i < At.End; i++) numbers[i] = columns.numbers[i][row];
    if (changes & POSE) {
      const { position, rotation: turn } = columns.poseOf(row, this.pose);
      bodies.rbSetTranslation(handle, position.x, position.y, position.z, true);
      bodies.rbSetRotation(handle, turn.x, turn.y, turn.z, turn.w, true);
    }
    if (body.type === BodyType.Static) return;
    if (changes & MOTION) {
      // A character has moved already.
      const [moves, turns] = [!(flags & Flag.Character), !(flags & (Flag.Character | Flag.FixedRotation))];
      bodies.rbSetLinvel(handle, vector(0, moves ? columns.read(At.Velocity, row, value) : ZERO), true);
      bodies.rbSetAngvel(handle, vector(0, turns ? columns.read(At.Spin, row, value) : ZERO), true);
    }
    if (changes & TUNING) {
      bodies.rbSetLinearDamping(handle, numbers[At.Damping]);
      bodies.rbSetAngularDamping(handle, numbers[At.Damping + 1]);
      bodies.rbSetGravityScale(handle, numbers[At.GravityScale], true);
    }
    bodies.rbWakeUp(handle);
    body.asleep = 0;
  }

  private applyLoad({ bodies }: RapierWorld, body: Placed): void {
    const { woken, load, canSleep } = this.columns;
    const { row, handle } = body;
    if (body.loaded) {
      bodies.rbResetForces(handle, false);
      bodies.rbResetTorques(handle, false);
      body.loaded = 0;
    }
    const isDue = body.asleep || this.state.mirror.sinceWoken === 0;
    const mustWake = woken[row] || (isDue && !(canSleep[row] && this.settings.sleep));
    if (mustWake && body.type !== BodyType.Static) {
      bodies.rbWakeUp(handle);
      body.asleep = 0;
    }
    if (!woken[row]) return;
    const at = 6 * row;
    bodies.rbAddForce(handle, vector(0, this.value.set(load[at], load[at + 1], load[at + 2])), true);
    bodies.rbAddTorque(handle, vector(0, this.value.set(load[at + 3], load[at + 4], load[at + 5])), true);
    body.loaded = 1;
    woken[row] = 0;
    load.fill(0, at, at + 6);
  }
}
