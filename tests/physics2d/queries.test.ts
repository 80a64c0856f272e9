import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { type Hit, Physics, Shape } from 'retick/physics2d';
import { Transform2d } from './gen/core.js';
import { near, points, stage, Static, UNIT } from './stage.js';

const at = (x: number, y: number) => ({ x, y });
const entitiesOf = (hits: readonly Hit[]) => hits.map(({ entity }) => entity);

test('a ray gives the nearest hit, or all in order', async () => {
  const { add, physics } = await stage();
  add(9, 0, [Shape.circle(1, { layer: 2 })]);
  add(5, 0, [Shape.circle(0.1, { y: 5 }), Shape.box(1, 1)]);
  add(2, 0, [Shape.box(0.5, 0.5, { sensor: true })]);
  add(0, 0);
  add(0, 0, [Shape.chain(points(12, -1, 12, 1, 13, -1))]);
  const [from, to] = [at(0, 0), at(20, 0)];
  assert.deepEqual(physics.raycast(from, to), {
    entity: 1,
    shape: 1,
    point: at(4, 0),
    normal: at(-1, -0),
    fraction: Math.fround(0.2),
    depth: 0,
  });
  assert.deepEqual(entitiesOf(physics.raycastAll(from, to)), [1, 0, 4]);
  assert.deepEqual(entitiesOf(physics.raycastAll(from, to, { sensors: true, ignore: 1, mask: 1 })), [2, 4]);
  assert.equal(physics.raycast(from, at(3.9, 0)), undefined);
  assert.throws(() => physics.raycast(from, at(NaN, 0)), { code: 'BadQuery' });
  assert.throws(() => physics.raycast(from, to, { layers: 1 } as object), /no "layers"/);
});

test('a cast shape stops at the surface, and may slide along or leave what it starts on', async () => {
  const { add, floor, physics } = await stage();
  floor();
  add(5, 0.5);
  const hit = physics.castShape(Shape.circle(0.25), at(0, 0.25), at(10, 0.25))!;
  assert.equal(hit.entity, 1);
  near(hit.fraction, 0.425, 1e-4);
  near(hit.point.x, 4.5);
  assert.equal(physics.castShape(UNIT[0], at(0, 0.5), at(0, 3)), undefined);
  assert.equal(physics.castShape(UNIT[0], at(0, 0.5), at(0, -3))?.fraction, 0);
  assert.throws(() => physics.overlap(Shape.chain(points(0, 0, 1, 1)), at(0, 0)), /convex shape/);
});

test('rays, casts, overlaps and points agree with each other on any shape', async () => {
  const { add, physics } = await stage();
  const { body, pose } = add(0, 0);
  const number = (min: number, max: number) =>
    fc.integer({ min: min * 1000, max: max * 1000 }).map((n) => n / 1000);
  const shapes = fc
    .tuple(fc.integer({ min: 1, max: 8 }), number(0.2, 1), number(0, 0.5), fc.boolean())
    .map(([count, squash, radius, sharp]) => {
      const corners = Array.from({ length: count }, (_, i) =>
        at(Math.cos((i * 2 * Math.PI) / count), squash * Math.sin((i * 2 * Math.PI) / count)),
      );
      return Shape.polygon(corners, { radius: sharp && count > 2 ? 0 : radius + 0.1 });
    });
  const property = fc.property(shapes, shapes, number(-3, 3), number(-2, 2), (target, probe, rotation, y) => {
    body.shapes = [target];
    pose.rotation = rotation;
    const along = (x: number) => at(x, y);
    const samples = Array.from({ length: 201 }, (_, i) => i / 20 - 5);
    const cases = [
      [physics.raycast(along(-5), along(5)), samples.find((x) => physics.overlapPoint(along(x)).length > 0)],
      [
        physics.castShape(probe, along(-5), along(5)),
        samples.find((x) => physics.overlap(probe, along(x)).length > 0),
      ],
    ] as const;
    for (const [hit, firstInside] of cases) {
      if (firstInside !== undefined) assert.ok(hit && hit.fraction * 10 - 5 <= firstInside + 1e-4);
      if (!hit) continue;
      assert.equal(physics.overlap(Shape.circle(0.002), hit.point).length, 1);
      assert.equal(
        physics.overlapPoint(at(hit.point.x + hit.normal.x / 500, hit.point.y + hit.normal.y / 500)).length,
        0,
      );
    }
  });
  fc.assert(property, { seed: 18, numRuns: 150 });
});

test('an overlap gives each shape once, by entity, with its depth', async () => {
  const { add, physics } = await stage();
  add(0, 0, [Shape.chain(points(-3, 0, 0, 0, 3, 0))], { type: Static });
  add(1.25, 1);
  add(9, 9);
  const hits = physics.overlap(Shape.circle(1), at(0, 0.6));
  assert.deepEqual(entitiesOf(hits), [0, 1]);
  near(hits[0].depth, 0.4, 1e-5);
  near(hits[1].depth, 0.25, 1e-5);
  assert.deepEqual(entitiesOf(physics.overlapPoint(at(9.4, 9))), [2]);
});

test("a body's contacts are there awake and asleep", async () => {
  const { add, floor, physics, step } = await stage();
  floor();
  const [low] = [add(0, 0.5), add(0, 1.5), add(1.015, 0.5)];
  for (const ticks of [2, 100]) {
    step(ticks);
    assert.deepEqual(
      physics.contactsOf(low.id).map(({ entity, normal }) => [entity, Math.round(normal.y)]),
      [
        [0, 1],
        [2, -1],
      ],
    );
  }
});

test('a query sees what earlier systems wrote, and its results outlast the next query', async () => {
  const seen: unknown[] = [];
  const system = (x: number) =>
    class {
      static readonly inject = [Physics, Transform2d];
      constructor(
        private readonly physics: Physics,
        private readonly transform: Transform2d,
      ) {}
      update() {
        const ray = () => this.physics.raycast(at(0, 0), at(10, 0))!;
        const first = ray();
        this.transform.unsafe.positionX[0] = x;
        const stale = ray();
        if (x === 7) this.physics.refresh();
        const last = ray();
        seen.push([first, stale, last].map(({ point }) => point.x + 0.5));
      }
    };
  const { add, step } = await stage({}, { systems: [system(5), system(7)] });
  add(3, 0, UNIT, { type: Static });
  step();
  assert.deepEqual(seen, [
    [3, 3, 3],
    [5, 5, 7],
  ]);
});
