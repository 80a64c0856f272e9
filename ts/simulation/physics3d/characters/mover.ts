import { MathOps } from '../../math/math-ops.js';
import { Vector3 } from '../../math/vector3.js';
import type { EntityColumn } from '../../world/entity-column.js';
import type { World } from '../../world/world.js';
import { At, badBody, type BodyColumns, BodyType, openRecord, Part, Pose } from '../columns.js';
import type { Forces } from '../forces.js';
import { TOP_SPEED } from '../limits.js';
import type { Pieces } from '../queries/pieces.js';
import type { Settings } from '../settings.js';
import { clipped, convey, drop, slide, walk } from './walk.js';
import { type Surface, Walker } from './walker.js';

/** Metres. */
const SKIN = 0.01;
const POSE_NUMBERS = At.Velocity;

type Floats = Float32Array;
type Axes = [Floats, Floats, Floats];

function openCharacters(world: World): {
  readonly [
    Name in
      | 'maxSlope'
      | 'stepHeight'
      | 'pushForce'
      | 'dropThrough'
      | 'onGround'
      | 'onWall'
      | 'onCeiling'
      | 'groundPose'
  ]: Floats | Uint8Array;
} & { readonly groundNormal: Axes; readonly wallNormal: Axes; readonly ground: EntityColumn } {
  const [maxSlope, stepHeight, pushForce, dropThrough, onGround, onWall, onCeiling, ...rest] = openRecord<
    Floats[]
  >(world, 'Character');
  const [groundNormal, wallNormal] = [rest.splice(0, 3) as Axes, rest.splice(0, 3) as Axes];
  const [ground, groundPose] = rest as unknown as [EntityColumn, Floats];
  return {
    maxSlope,
    stepHeight,
    pushForce,
    dropThrough,
    onGround,
    onWall,
    onCeiling,
    groundNormal,
    wallNormal,
    ground,
    groundPose,
  };
}

/** Moves characters by queries alone, so it has no state but their columns. */
export class Mover {
  private readonly own: ReturnType<typeof openCharacters>;

  constructor(
    world: World,
    private readonly columns: BodyColumns,
    private readonly pieces: Pieces,
    private readonly settings: Settings,
    private readonly forces: Forces,
  ) {
    this.own = openCharacters(world);
  }

  move(row: number): void {
    const { columns, own } = this;
    this.check(row);
    const { seconds, gravity, meter } = this.settings.read();
    if (seconds === 0) return;
    const walker = this.walkerOf(row);
    if (!walker) throw badBody(row, 'a character needs a convex shape');
    const { up } = walker.build;
    const velocity = columns.read(At.Velocity, row, new Vector3());
    velocity
      .addScaled(gravity, columns.numbers[At.GravityScale][row] * seconds)
      .clampLength(TOP_SPEED * meter);
    this.ride(walker, row);
    if (own.dropThrough[row] && drop(walker, velocity)) own.onGround[row] = 0;
    own.dropThrough[row] = 0;
    const staysDown = own.onGround[row] !== 0 && velocity.dot(up) <= 0 && up.lengthSquared() > 0;
    const walked = walk(walker, velocity.clone().scale(seconds), staysDown);
    const touched = velocity.dot(up) > 0 ? walked : convey(walker, walked);
    columns.store.addComponent(row, Part.Transform);
    columns.write(At.Position, row, walker.position);
    columns.write(At.Velocity, row, this.land(walker, row, touched, velocity));
  }

  /** After a step, so that a character is drawn where its platform is. */
  carryAll(): void {
    const { columns } = this;
    for (const row of columns.listCharacters()) {
      if (columns.type[row] !== BodyType.Kinematic || !this.groundHasMoved(row)) continue;
      const walker = this.walkerOf(row);
      if (!walker) continue;
      this.ride(walker, row);
      columns.write(At.Position, row, walker.position);
    }
  }

  private check(row: number): void {
    const { columns, own } = this;
    columns.expectBody(row);
    if (!columns.store.hasComponent(row, Part.Character)) throw badBody(row, 'it has no Character');
    if (columns.type[row] !== BodyType.Kinematic)
      throw badBody(row, "a character's RigidBody.type must be Kinematic");
    columns.expectFinite(row);
    if (!(
      own.maxSlope[row] >= 0 &&
      own.stepHeight[row] >= 0 &&
      own.stepHeight[row] < Infinity &&
      own.pushForce[row] >= 0
    ))
      throw badBody(row, 'Character.maxSlope, stepHeight and pushForce must be 0 or more');
  }

  private walkerOf(row: number): Walker | undefined {
    const { columns, pieces, settings, own } = this;
    const solid = pieces.of(row).filter(({ solid: { convex, shape } }) => convex && !shape.sensor);
    if (solid.length === 0) return undefined;
    const build = {
      up: new Vector3().sub(settings.gravity).normalize(),
      skin: SKIN * settings.meter,
      // A little more than was asked, so that a slope of exactly that angle is one.
      leastCosine: MathOps.cos(Math.min(own.maxSlope[row], 1.5) + 0.005),
      stepHeight: own.stepHeight[row],
      seconds: settings.seconds,
    };
    return new Walker(row, solid, columns.read(At.Position, row, new Vector3()), build, pieces, columns);
  }

  private groundHasMoved(row: number): boolean {
    const { columns, own } = this;
    const ground = own.ground.get(row);
    if (ground < 0 || !columns.isBody(ground)) return false;
    for (let i = 0; i < POSE_NUMBERS; i++)
      if (columns.numbers[i][ground] !== own.groundPose[POSE_NUMBERS * row + i]) return true;
    return false;
  }

  private noteGround(row: number, ground: number): void {
    this.own.ground.set(row, ground);
    for (let i = 0; i < POSE_NUMBERS; i++)
      this.own.groundPose[POSE_NUMBERS * row + i] = ground < 0 ? 0 : this.columns.numbers[i][ground];
  }

  /** By as much as its ground has moved since it last looked, however that was moved. */
  private ride(walker: Walker, row: number): void {
    if (!this.groundHasMoved(row)) return;
    const ground = this.own.ground.get(row);
    this.columns.expectFinite(ground);
    const [x, y, z, ...turn] = this.own.groundPose.subarray(POSE_NUMBERS * row, POSE_NUMBERS * (row + 1));
    const then = new Pose();
    then.position.set(x, y, z);
    then.rotation.set(turn[0], turn[1], turn[2], turn[3]).normalize();
    const foot = walker.position.clone().addScaled(walker.build.up, -walker.heightOf(walker.position));
    const move = this.columns.poseOf(ground).toWorld(then.toLocal(foot.clone())).sub(foot);
    this.noteGround(row, ground);
    walker.look(move.length() / walker.build.leastCosine, true, ground);
    slide(walker, move, []);
  }

  /** Says what it touches now, and takes from its velocity what those stop. */
  private land(
    { build: { up, leastCosine } }: Walker,
    row: number,
    touched: readonly Surface[],
    velocity: Vector3,
  ): Vector3 {
    const { own } = this;
    const leaves = ({ normal }: Surface): boolean => velocity.dot(up) > 0 && velocity.dot(normal) > 0;
    const ground = least(
      touched.filter((each) => each.footing && !leaves(each)),
      ({ normal }) => -normal.dot(up),
    );
    const sheer = touched.filter(({ footing }) => !footing);
    const walls = sheer.filter(({ normal }) => normal.dot(up) > -leastCosine);
    const wall = least(walls, ({ normal }) => velocity.dot(normal));
    own.onGround[row] = Number(!!ground);
    own.onWall[row] = Number(!!wall);
    own.onCeiling[row] = Number(walls.length < sheer.length);
    (ground?.footing === 'ledge' ? up : (ground?.normal ?? new Vector3())).write(...own.groundNormal, row);
    (wall?.normal ?? new Vector3()).write(...own.wallNormal, row);
    this.noteGround(row, ground?.piece.entity ?? -1);

    if (ground) velocity.projectOnPlane(up);
    const stopping = sheer.filter((surface) => !this.push(row, surface, velocity));
    const slid = clipped(stopping, velocity, up);
    if (ground) return slid.projectOnPlane(up);
    // Down a steep slope it keeps its fall, which each move turns along the slope, whatever else the game sets.
    const skids = wall && wall.normal.dot(up) > 0.05 && slid.dot(up) < 0;
    if (!skids) return slid;
    const side = wall.normal.clone().projectOnPlane(up).normalize();
    return velocity.addScaled(side, -Math.min(0, velocity.dot(side)));
  }

  /** Brings a dynamic body up to the character's speed if it has the force, and the character down to the body's. */
  private push(row: number, { normal, type, piece: { entity } }: Surface, velocity: Vector3): boolean {
    const speed = -velocity.dot(normal);
    if (type !== BodyType.Dynamic || speed <= 0) return false;
    const { mass } = this.forces.massOf(entity);
    const yielding = -this.columns.read(At.Velocity, entity, new Vector3()).dot(normal);
    const impulse = MathOps.clamp(
      (speed - yielding) * mass,
      0,
      this.own.pushForce[row] * this.settings.seconds,
    );
    this.forces.applyImpulse(entity, normal.clone().scale(-impulse));
    velocity.addScaled(normal, Math.max(0, speed - Math.max(0, yielding + impulse / mass)));
    return true;
  }
}

function least(surfaces: readonly Surface[], measure: (surface: Surface) => number): Surface | undefined {
  return surfaces.reduce<Surface | undefined>(
    (best, each) => (best && measure(best) <= measure(each) ? best : each),
    undefined,
  );
}
