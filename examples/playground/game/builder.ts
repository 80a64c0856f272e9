import { ECSSystem, EntitiesManager, Prefab } from 'retick';
import { Physics, type Point, Shape } from 'retick/physics2d';
import { BodyType, Look, Paint, RigidBody, Toy, Transform2d } from './gen/core.js';
import { BRIDGE, YARD } from './rules.js';

const COLORS = [Paint.Sun, Paint.Coral, Paint.Mint, Paint.Sky];

const PENTAGON = [
  { x: 0, y: 0.5 },
  { x: -0.48, y: 0.15 },
  { x: -0.29, y: -0.4 },
  { x: 0.29, y: -0.4 },
  { x: 0.48, y: 0.15 },
];
const ODDMENTS = [
  Shape.circle(0.36, { restitution: 0.5 }),
  Shape.capsule(0.25, 0.24),
  Shape.polygon(PENTAGON),
  Shape.box(0.26, 0.26, { radius: 0.1 }),
];

/** Two banks with a ramp at each wall, and a pit between them. */
const GROUND = [
  [YARD.left, YARD.top],
  [YARD.left, 2.5],
  [-28.5, 0.9],
  [-26, 0],
  [BRIDGE.left, 0],
  [-9.5, -2.5],
  [-9, -5.5],
  [-5, -7.5],
  [5, -7.5],
  [9, -5.5],
  [9.5, -2.5],
  [BRIDGE.right, 0],
  [26, 0],
  [28.5, 0.9],
  [YARD.right, 2.5],
  [YARD.right, YARD.top],
].map(([x, y]) => ({ x, y }));

export function bodyAt({ x, y }: Point, paint: Paint, shapes: Shape[], slot = 0): Prefab {
  return Prefab.create()
    .with(Look, { paint, slot })
    .with(Transform2d, { positionX: x, positionY: y })
    .with(RigidBody, { shapes });
}

/** Builds the yard, and all that stands in it. */
@ECSSystem()
export class Builder {
  constructor(
    private readonly entities: EntitiesManager,
    private readonly physics: Physics,
    private readonly body: RigidBody,
  ) {}

  buildGround(): void {
    const ground = this.entities.createEntity(
      bodyAt({ x: 0, y: 0 }, Paint.Earth, [Shape.loop(GROUND, { friction: 0.9 })]),
    );
    this.body.set(ground, { type: BodyType.Static });
  }

  buildToys(): void {
    this.pyramid(17.5, 16);
    this.tower(-23.5, 8);
    this.bridge();
    this.wreckingBall({ x: 7, y: 17.5 }, 13);
    for (let i = 0; i < 90; i++)
      this.oddment({ x: (i % 15) * 0.9 - 6.3, y: Math.floor(i / 15) * 0.9 - 6.2 }, i);
  }

  oddment(at: Point, kind: number): void {
    const toy = this.toy(at, COLORS[(kind + (kind >> 2)) % COLORS.length], ODDMENTS[kind % ODDMENTS.length]);
    // Or what is round would roll for ever, and keep its neighbours awake.
    this.body.set(toy, { angularDamping: 0.8 });
  }

  private toy(at: Point, paint: Paint, shape: Shape): number {
    return this.entities.createEntity(bodyAt(at, paint, [shape]).with(Toy));
  }

  private pyramid(middle: number, rows: number): void {
    const crate = Shape.box(0.4, 0.4, { density: 0.5 });
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < rows - row; column++) {
        const x = middle + (column - (rows - row - 1) / 2) * 0.86;
        this.toy({ x, y: 0.4 + row * 0.8 }, COLORS[(row >> 1) % COLORS.length], crate);
      }
    }
  }

  private tower(middle: number, floors: number): void {
    const [post, slab] = [Shape.box(0.16, 0.7), Shape.box(1.9, 0.14)];
    for (let floor = 0; floor < floors; floor++) {
      const y = floor * 1.68;
      for (const side of [-1.5, 0, 1.5]) this.toy({ x: middle + side, y: y + 0.7 }, Paint.Wood, post);
      this.toy({ x: middle, y: y + 1.54 }, COLORS[floor % COLORS.length], slab);
    }
  }

  private bridge(): void {
    const length = (BRIDGE.right - BRIDGE.left) / BRIDGE.planks;
    const plank = Shape.box(length / 2 - 0.11, 0.04, { radius: 0.08, density: 12, friction: 0.9 });
    const y = -0.12;
    let last: number | undefined;
    for (let i = 0; i < BRIDGE.planks; i++) {
      const x = BRIDGE.left + i * length;
      const next = this.toy({ x: x + length / 2, y }, Paint.Wood, plank);
      this.body.set(next, { linearDamping: 1, angularDamping: 1 });
      this.physics.addJoint({ type: 'revolute', a: last, b: next, anchor: { x, y } });
      last = next;
    }
    this.physics.addJoint({ type: 'revolute', b: last!, anchor: { x: BRIDGE.right, y } });
  }

  private wreckingBall(hook: Point, length: number): void {
    const at = { x: hook.x, y: hook.y - length };
    const ball = this.toy(at, Paint.Steel, Shape.circle(1.2, { density: 8 }));
    this.body.set(ball, { linearDamping: 0.08, angularDamping: 1 });
    this.physics.addJoint({ type: 'distance', b: ball, anchorA: hook, anchor: at, upper: length });
  }
}
