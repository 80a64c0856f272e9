import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Prefab, type ECSRunner } from 'retick';
import { Physics, Shape } from 'retick/physics2d';
import { Snapshot } from 'retick/replication';
import { Bodies, BodyType, PhysicsSettings, RigidBody, Transform2d } from './gen/core.js';
import { Kinematic, near, points, stage, Static, UNIT } from './stage.js';

test('mass, its centre and inertia follow from the shapes', async () => {
  const { add, physics } = await stage();
  const massOf = (...shapes: Shape[]) => physics.massOf(add(1, 2, shapes).id);
  const { PI } = Math;
  const cases = [
    [massOf(Shape.box(1, 2, { density: 3 })), 24, (24 * (4 + 16)) / 12],
    [massOf(Shape.circle(2)), 4 * PI, 8 * PI],
    [massOf(Shape.capsule(1, 1)), 4 + PI, 8 / 3 + PI * (1.5 + 8 / (3 * PI))],
    [massOf(Shape.box(1e-3, 1e-3, { radius: 1 })), PI + 0.008, PI / 2 + 0.008],
    [massOf(Shape.polygon(points(0, 0, 0, 3, 3, 0))), 4.5, 4.5],
    [
      massOf(Shape.circle(1, { x: 2 }), Shape.circle(1, { x: 4 }), Shape.circle(9, { sensor: true })),
      2 * PI,
      3 * PI,
    ],
    [massOf(), 1, 0],
  ] as const;
  for (const [{ mass, inertia }, rightMass, rightInertia] of cases) {
    near(mass, rightMass, 1e-3);
    near(inertia, rightInertia, 1e-3);
  }
  near(massOf(Shape.box(50_000, 1)).mass, 200_000);
  assert.deepEqual(cases[4][0].center, { x: 2, y: 3 });
  assert.deepEqual(cases[5][0].center, { x: 4, y: 2 });
});

test('a body turns about its centre of mass', async () => {
  const { add, physics, step } = await stage({ gravityY: 0 });
  const { id, pose } = add(0, 0, [Shape.circle(1, { x: 2 })], { angularVelocity: Math.PI });
  step(60);
  near(pose.positionX, 4, 1e-4);
  near(physics.massOf(id).center.x, 2, 1e-4);
  step(30);
  near(pose.rotation, -Math.PI / 2, 1e-4);
});

test('a kinematic body turns about its position, and what it swings is still met', async () => {
  const { add, physics, step } = await stage({ gravityY: 0 });
  const { id, pose } = add(0, 0, [Shape.box(1, 0.1, { x: 9 })], { type: Kinematic, angularVelocity: 6 });
  const shot = add(9, 0.8, [Shape.circle(0.05)], { bullet: true });
  step(3);
  assert.deepEqual([pose.positionX, pose.positionY], [0, 0]);
  near(physics.massOf(id).center.y, 9 * Math.sin(0.3));
  assert.ok(shot.body.velocityY > 40, 'the arm passed through the bullet');
});

test('the forces of a pause do not add up', async () => {
  const { add, physics, step, settings } = await stage({ gravityY: 0, timeScale: 0 });
  const { id, body } = add(0, 0);
  for (let tick = 0; tick <= 20; tick++) {
    settings.timeScale = Number(tick === 20);
    physics.applyForce(id, { x: 60, y: 0 });
    step();
  }
  near(body.velocityX, 1);
});

test('forces last one step, impulses act at once, and damping and gravityScale apply', async () => {
  const { add, physics, step } = await stage();
  const hover = add(0, 0);
  for (let i = 0; i < 60; i++) {
    physics.applyForce(hover.id, { x: 0, y: 10 });
    step();
  }
  near(hover.pose.positionY, 0, 1e-5);
  step(6);
  near(hover.body.velocityY, -1, 1e-5);

  const [struck, fixed] = [add(5, 0), add(9, 0, UNIT, { fixedRotation: true })];
  for (const { id, pose } of [struck, fixed])
    physics.applyImpulse(id, { x: 2, y: 0 }, { x: pose.positionX, y: 0.5 });
  near(struck.body.angularVelocity, -6, 1e-5);
  assert.deepEqual([struck.body.velocityX, fixed.body.angularVelocity], [2, 0]);

  const slowed = add(20, 0, UNIT, { gravityScale: 0, velocityX: 1, linearDamping: 1, angularDamping: 2 });
  physics.applyAngularImpulse(slowed.id, 1 / 6);
  const twisted = add(30, 0, UNIT, { gravityScale: -0.5 });
  physics.applyTorque(twisted.id, 10);
  step(60);
  near(slowed.body.velocityX, Math.exp(-1), 0.002);
  near(slowed.body.angularVelocity, Math.exp(-2), 0.002);
  near(twisted.body.angularVelocity, 1, 1e-4);
  near(twisted.body.velocityY, 5, 1e-3);
});

test('a prefab describes bodies, and equal shapes are stored once', async () => {
  const { runner, entities, floor, step } = await stage();
  floor();
  const crate = Prefab.create()
    .with(RigidBody, { shapes: UNIT })
    .with(Transform2d, (i) => ({ positionX: i * 1.5 - 75, positionY: 2 }));
  const crates = [...entities.spawn(crate, 100)];
  step(90);
  assert.equal(runner.get(Bodies).length, 101);
  for (const id of crates) near(runner.get(Transform2d).unsafe.positionY[id], 0.5);
  const full = runner.Simulation.exportState().length;
  for (const id of crates) entities.removeEntity(id);
  step(2);
  assert.ok(full - runner.Simulation.exportState().length < 100 * 120);
});

test('shapes read back as given, and lists that nothing uses are swept away', async () => {
  const { runner, add, step } = await stage();
  const given = Shape.polygon(points(0, 0, 0, 1, 1, 0), {
    radius: 0.25,
    x: 1,
    layer: 2 ** 31,
    oneWay: { x: 1, y: 0 },
  });
  const [kept, changing] = [add(0, 0, [given]), add(9, 0)];
  for (let i = 1; i <= 20_000; i++) changing.body.shapes = [Shape.circle(1 + i / 1000)];
  step();
  assert.deepEqual(kept.body.shapes[0], { ...kept.body.shapes[0], ...given });
  assert.equal(changing.body.shapes[0].radius, 21);
  assert.ok(runner.Simulation.exportState().length < 20_000);
});

describe('a sleeping stack', () => {
  async function asleep() {
    const world = await stage();
    const ground = world.floor();
    const [low, high, apart] = [world.add(0, 0.5), world.add(0, 1.5), world.add(5, 0.5)];
    world.step(100);
    const awake = () => [low, high, apart].map(({ id }) => !world.physics.isAsleep(id));
    assert.deepEqual(awake(), [false, false, false]);
    return { ...world, ground, low, high, awake };
  }
  type Stack = Awaited<ReturnType<typeof asleep>>;

  const disturbances: Record<string, (stack: Stack) => unknown> = {
    'a velocity': ({ runner, low }) => (runner.get(RigidBody).unsafe.velocityX[low.id] = 1),
    'a position': ({ low }) => (low.pose.positionX = 0.1),
    'a rotation': ({ high }) => (high.pose.rotation = 0.1),
    'a gravityScale': ({ high }) => (high.body.gravityScale = -1),
    canSleep: ({ high }) => (high.body.canSleep = false),
    'new shapes': ({ low }) => (low.body.shapes = [Shape.circle(0.3)]),
    'a force': ({ physics, low }) => physics.applyForce(low.id, { x: 1, y: 0 }),
    wake: ({ physics, high }) => physics.wake(high.id),
    'a joint': ({ physics, high }) => physics.addJoint({ type: 'drag', b: high.id }),
    'a falling body': ({ add }) => add(0, 2.5),
    'a new wall': ({ add }) => add(0.9, 1.6, UNIT, { type: Static }),
    'a kinematic body': ({ add }) => add(-1.01, 0.6, UNIT, { type: Kinematic, velocityX: 1 }),
  };
  for (const [name, disturb] of Object.entries(disturbances)) {
    test(`wakes as one for ${name}, and its neighbour does not`, async () => {
      const stack = await asleep();
      disturb(stack);
      stack.step();
      assert.deepEqual(stack.awake(), [true, true, false]);
    });
  }

  const removals: Record<string, (stack: Stack) => unknown> = {
    'the lower box is removed': ({ entities, low }) => entities.removeEntity(low.id),
    'the lower box loses its RigidBody': ({ entities, low }) => entities.removeComponent(low.id, RigidBody),
    'the ground is removed': ({ entities, ground }) => entities.removeEntity(ground.id),
    'the ground is moved': ({ ground }) => (ground.pose.positionY = -5),
    'the ground becomes dynamic': ({ ground }) => (ground.body.type = BodyType.Dynamic),
    'the ground stops colliding': ({ ground }) =>
      (ground.body.shapes = [{ ...ground.body.shapes[0], mask: 0 }]),
  };
  for (const [name, remove] of Object.entries(removals)) {
    test(`falls when ${name}`, async () => {
      const stack = await asleep();
      remove(stack);
      stack.step(30);
      assert.ok(stack.high.pose.positionY < 0.6);
    });
  }

  test('wakes when gravity changes, and not for a write of the same value', async () => {
    const { settings, step, awake, low } = await asleep();
    low.pose.positionY += 0;
    step();
    assert.deepEqual(awake(), [false, false, false]);
    settings.gravityY = 1;
    step();
    assert.deepEqual(awake(), [true, true, true]);
  });
});

test("an island's result depends on nothing outside it", async () => {
  const play = async (crowded: boolean) => {
    const { add, floor, step, physics } = await stage();
    floor();
    const heap = (left: number, i: number) =>
      add(
        left + Math.sin(i),
        1 + i * 0.7,
        [i % 3 ? Shape.box(0.4, 0.3) : Shape.capsule(0.2, 0.2, { restitution: 0.4 })],
        { bullet: i === 7 },
      );
    const own = Array.from({ length: 30 }, (_, i) => {
      for (let other = 0; crowded && other < i % 4; other++) heap(-60 + other * 9, i).body.velocityY = -i;
      return heap(40, i);
    });
    physics.addJoint({ type: 'distance', a: own[0].id, b: own[1].id });
    step(400);
    return own.map(({ id, pose }) => [pose.positionX, pose.positionY, pose.rotation, physics.isAsleep(id)]);
  };
  assert.deepEqual(await play(true), await play(false));
});

test('a game in pixels, with y down, plays as one in metres', async () => {
  const play = async (unit: number, sign: number) => {
    const { add, step, physics } = await stage({ unitsPerMeter: unit, gravityY: -10 * sign });
    add(0, -0.5 * unit * sign, [Shape.box(50 * unit, 0.5 * unit)], { type: Static });
    const { id, pose } = add(0, 3 * unit * sign, [Shape.box(unit / 2, unit / 2, { restitution: 0.5 })], {
      velocityX: 4 * unit,
    });
    step(400);
    return [
      pose.positionX / unit,
      pose.positionY / unit / sign,
      physics.massOf(id).mass,
      Number(physics.isAsleep(id)),
    ];
  };
  const [metres, pixels] = [await play(1, 1), await play(64, -1)];
  metres.forEach((value, i) => near(pixels[i], value));
  assert.equal(pixels[3], 1);
});

test('timeScale slows or pauses the step, and the sub-steps follow the tick rate', async () => {
  const { add, step, settings } = await stage({ timeScale: 0.5 }, { config: { fps: 20 } });
  const { pose } = add(0, 0);
  step(40);
  near(pose.positionY, -5, 0.025);
  const before = pose.positionY;
  settings.timeScale = 0;
  step(5);
  assert.equal(pose.positionY, before);
});

test('the step runs between simulateA and simulateB, and declared writes need not name it', async () => {
  const seen: number[] = [];
  const watcher = (phase: 'simulateA' | 'simulateB') =>
    class {
      static readonly inject = [RigidBody];
      static readonly writes = [];
      static readonly phase = phase;
      constructor(private readonly bodies: RigidBody) {}
      update() {
        seen.push(Math.round(this.bodies.unsafe.velocityY[0] * 6));
      }
    };
  const { add, step } = await stage(
    { gravityY: -9.81 },
    {
      systems: [watcher('simulateB'), watcher('simulateA')],
      development: true,
      onWarning: (warning) => assert.fail(warning),
    },
  );
  add(0, 0);
  step(2);
  assert.deepEqual(seen, [0, -1, -1, -2]);
});

describe('bad values', () => {
  const columns = {
    Transform2d: ['positionX', 'positionY', 'rotation'],
    RigidBody: [
      'velocityX',
      'velocityY',
      'angularVelocity',
      'gravityScale',
      'linearDamping',
      'angularDamping',
    ],
  };
  for (const [record, fields] of Object.entries(columns)) {
    test(`NaN in ${record} is named, with its entity`, async () => {
      for (const field of fields) {
        const { add, floor, step } = await stage();
        floor();
        const { pose, body } = add(0, 0.5);
        // A sleeping body's damping is not read.
        step(field.endsWith('Damping') ? 1 : 60);
        Object.assign(record === 'RigidBody' ? body : pose, { [field]: NaN });
        assert.throws(step, {
          code: 'BadBody',
          message: new RegExp(`^Physics failed .*entity 1.*${record}.${field}`),
        });
      }
    });
  }

  test('absurd ones are clamped', async () => {
    const { add, step } = await stage({ gravityY: 0 });
    const [far, fast] = [add(1e30, 0), add(0, 0, UNIT, { velocityX: 3e38, angularVelocity: -1e20 })];
    step();
    assert.deepEqual([far.pose.positionX, fast.body.velocityX, fast.body.angularVelocity], [1e6, 1000, -200]);
  });

  test('a shape that cannot be used is named, and the body keeps its own', async () => {
    const { add } = await stage();
    const { body } = add(0, 0);
    const many = Array.from({ length: 9 }, (_, i) => ({ x: Math.cos(i * 0.6), y: Math.sin(i * 0.6) }));
    const cases = [
      [Shape.polygon(points(0, 0, 1, 1, 2, 2)), /shape 1\): the polygon has no area/],
      [Shape.polygon(points(0, 0, 4, 0, 1, 1, 0, 4)), /not convex/],
      [Shape.polygon(points(0, 0, 1, 1, 1, 0, 0, 1)), /not convex/],
      [Shape.polygon(many), /1 to 8 points/],
      [Shape.polygon([]), /1 to 8 points/],
      [Shape.box(0, 1), /no area/],
      [Shape.box(NaN, 1), /points must be numbers/],
      [Shape.circle(0), /no size/],
      [Shape.circle(-1), /radius/],
      [Shape.circle(1, { density: -1 }), /density/],
      [Shape.circle(1, { friction: Infinity }), /friction/],
      [Shape.circle(1, { layer: 0.5 }), /A layer is 32 bits/],
      [Shape.circle(1, { bounce: 1, restitutoin: 1 } as object), /no "bounce"/],
      [Shape.chain(points(1, 1, 1, 1)), /2 points that differ/],
      [Shape.loop(Array.from({ length: 4097 }, (_, x) => ({ x, y: x % 2 }))), /at most 4,096/],
      [{ radius: 1 }, /list of points/],
    ] as const;
    for (const [shape, message] of cases)
      assert.throws(() => (body.shapes = [UNIT[0], shape as Shape]), message);
    assert.throws(() => (body.shapes = Array(1025).fill(UNIT[0])), /at most 1,024 shapes/);
    assert.throws(() => (body.shapes = UNIT[0] as never), /takes a list/);
    assert.equal(body.shapes.length, 1);
  });

  test('a call names what it lacks', async () => {
    const { add, entities, physics } = await stage();
    const up = { x: 0, y: 1 };
    assert.throws(() => physics.applyImpulse(entities.createEntity(), up), /entity 0\): it has no RigidBody/);
    assert.throws(() => physics.applyForce(7, up), { code: 'NoSuchEntity' });
    assert.throws(() => physics.applyForce(add(0, 0).id, { x: NaN, y: 0 }), /must be finite/);
  });

  test('a setting out of range stops the tick', async () => {
    const { step } = await stage({ unitsPerMeter: 0 });
    assert.throws(step, /unitsPerMeter must be from/);
  });

  test('too many contacts name the table to enlarge', async () => {
    for (const [count, code] of [
      [300, 'TableFull'],
      [600, 'PhysicsFull'],
    ] as const) {
      const { add, step } = await stage();
      for (let i = 0; i < count; i++) add(0, 0);
      assert.throws(step, { code, message: /PhysicsContacts/ });
    }
  });
});

test('a snapshot restores a world that goes on the same', async () => {
  const { runner, add, floor, step, physics } = await stage();
  floor();
  const crates = Array.from({ length: 20 }, (_, i) =>
    add((i % 5) * 3 + i / 50, 0.5 + Math.floor(i / 5) * 1.5),
  );
  physics.addJoint({ type: 'revolute', a: crates[0].id, b: crates[5].id, lower: -1, upper: 1 });
  step(70);
  const snapshot = Snapshot.capture(runner);
  const setup = (other: ECSRunner) => {
    // So that physics has read the shapes that the snapshot replaces.
    other.get(Physics).overlapPoint({ x: 0, y: 0 });
    snapshot.restore(other);
    assert.equal(other.get(Physics).massOf(1).mass, 1);
  };
  const copy = await stage({}, { setup });
  const poses = (of: ECSRunner) => (of.step(100), [...of.get(Transform2d).unsafe.rotation.subarray(0, 21)]);
  assert.deepEqual(poses(copy.runner), poses(runner));
  assert.equal(copy.runner.get(Physics).jointIds().length, 1);
  assert.equal(copy.runner.get(PhysicsSettings).gravityY, -10);
});
