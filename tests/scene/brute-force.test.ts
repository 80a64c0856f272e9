// Every query against a loop over all bodies. The geometry here shares no method with the engine's: it clamps
// intervals and bisects along paths. Values are multiples of 1/4, so that bodies often touch exactly.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import type { CollisionIndex } from 'retick/scene';
import { body, type BodySpec, hitsOf, pairsOf, stage } from './stage.js';

const quarters = (min: number, max: number): fc.Arbitrary<number> =>
  fc.noBias(fc.integer({ min: min * 4, max: max * 4 })).map((value) => value / 4);
const place = quarters(-20, 20);
const size = fc.oneof({ weight: 6, arbitrary: quarters(0.25, 2) }, { weight: 1, arbitrary: quarters(2, 15) });
const shape = fc.oneof(
  fc.record({ radius: size }),
  fc.record({ halfWidth: size, halfHeight: size }),
  fc.record({ halfWidth: size, radius: size }),
);
const mask = fc.constantFrom(0xffffffff, 0xffffffff, 1, 0x80000002, 0);
const anyBody = fc
  .tuple(fc.record({ x: place, y: place, layer: fc.constantFrom(1, 2, 0x80000000), mask }), shape)
  .map(([common, sizes]) => body({ ...common, ...sizes }));

async function holds<Query>(
  query: fc.Arbitrary<Query>,
  check: (index: CollisionIndex, bodies: BodySpec[], query: Query) => void,
): Promise<void> {
  const world = fc.array(anyBody, { maxLength: 120, size: 'max' });
  const queries = fc.array(query, { minLength: 12, maxLength: 12 });
  const property = fc.asyncProperty(world, queries, async (bodies, asked) => {
    const { runner, index } = await stage(bodies, 8000);
    for (const one of asked) check(index, bodies, one);
    runner.dispose();
  });
  await fc.assert(property, { seed: 5, numRuns: 40, endOnFailure: true });
}

const clamp = (value: number, centre: number, half: number): number =>
  Math.min(Math.max(value, centre - half), centre + half);

/** The distance between two surfaces, or minus the shortest move that parts them. */
function separation(a: BodySpec, b: BodySpec): number {
  const onA = [clamp(b.x, a.x, a.halfWidth), clamp(b.y, a.y, a.halfHeight)];
  const dx = clamp(onA[0], b.x, b.halfWidth) - onA[0];
  const dy = clamp(onA[1], b.y, b.halfHeight) - onA[1];
  const ways = [
    a.x + a.halfWidth - (b.x - b.halfWidth),
    b.x + b.halfWidth - (a.x - a.halfWidth),
    a.y + a.halfHeight - (b.y - b.halfHeight),
    b.y + b.halfHeight - (a.y - a.halfHeight),
  ];
  return (dx || dy ? Math.sqrt(dx * dx + dy * dy) : -Math.min(...ways)) - a.radius - b.radius;
}

function touching(bodies: BodySpec[], probe: BodySpec): number[] {
  return [...bodies.keys()].filter((i) => bodies[i].layer & probe.mask && separation(bodies[i], probe) <= 0);
}

/** The fraction at which `mover` first gets inside `target`. Separation along a line is convex. */
function impact(mover: BodySpec, toX: number, toY: number, target: BodySpec): number {
  const at = (t: number): number =>
    separation(target, { ...mover, x: mover.x + (toX - mover.x) * t, y: mover.y + (toY - mover.y) * t });
  let [low, high] = [0, 1];
  for (let i = 0; i < 70; i++) {
    const third = (high - low) / 3;
    if (at(low + third) < at(high - third)) high -= third;
    else low += third;
  }
  if (at(low) > 1e-9) return Infinity;
  if (at(low) > -1e-9) return NaN; // A graze; the rules for those have tests of their own.
  [low, high] = [0, low];
  for (let i = 0; i < 50; i++) {
    if (at((low + high) / 2) <= 0) high = (low + high) / 2;
    else low = (low + high) / 2;
  }
  return high;
}

function assertNear(actual: number, expected: number, tolerance = 1e-5): void {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}`);
}

test('region queries list exactly the bodies that they touch', () =>
  holds(fc.tuple(place, place, size, size, mask), (index, bodies, [x, y, width, height, layers]) => {
    const probe = body({ x, y, mask: layers });
    assert.deepEqual(hitsOf(index, index.queryPoint(x, y, layers)), touching(bodies, probe));
    assert.deepEqual(
      hitsOf(index, index.queryCircle(x, y, width, layers)),
      touching(bodies, { ...probe, radius: width }),
    );
    assert.deepEqual(
      hitsOf(index, index.queryBox(x - width, y - height, x + width, y + height, layers)),
      touching(bodies, { ...probe, halfWidth: width, halfHeight: height }),
    );
  }));

test('nearest finds the closest surface, and the lowest entity of a tie', () =>
  holds(fc.tuple(place, place, size, mask, fc.nat(9)), (index, bodies, [x, y, reach, layers, ignored]) => {
    const distances = bodies.map((other, entity) =>
      other.layer & layers && entity !== ignored ? Math.max(separation(other, body({ x, y })), 0) : Infinity,
    );
    const least = Math.min(...distances);
    const hit = index.nearest(x, y, reach, layers, ignored);
    assert.equal(hit?.entity, least <= reach ? distances.indexOf(least) : undefined);
    if (!hit) return;
    assert.equal(hit.distance, least);
    assertNear(Math.max(separation(bodies[hit.entity], body({ x: hit.x, y: hit.y })), 0), 0);
    assertNear(Math.hypot(hit.x - x, hit.y - y), least);
  }));

test('rays and sweeps stop at the first body, and list all in order', () =>
  holds(
    fc.tuple(place, place, place, place, fc.oneof(shape, fc.constant({})), mask),
    (index, bodies, query) => {
      const [x, y, toX, toY, sizes, layers] = query;
      const mover = body({ x, y, ...sizes });
      const impacts = bodies.map((other) =>
        other.layer & layers ? impact(mover, toX, toY, other) : Infinity,
      );
      const found = hitsOf(index, index.sweepAll(x, y, toX, toY, mover, layers));
      const fractions = [...index.fractions.subarray(0, found.length)];
      const isClear = (entity: number): boolean => !Number.isNaN(impacts[entity]);
      assert.deepEqual(
        new Set(found.filter(isClear)),
        new Set([...bodies.keys()].filter((i) => impacts[i] <= 1)),
      );
      found.forEach((entity, i) => {
        if (isClear(entity)) assertNear(fractions[i], impacts[entity]);
        assert.ok(i === 0 || (fractions[i] - fractions[i - 1] || entity - found[i - 1]) > 0);
      });

      const hit = index.sweep(x, y, toX, toY, mover, layers);
      assert.equal(hit !== null, found.length > 0);
      if (!hit) return;
      assertNear(hit.fraction, fractions[0]);
      assertNear(hit.distance, Math.hypot(hit.x - x, hit.y - y));
      const gapAt = (step: number): number =>
        separation(bodies[hit.entity], {
          ...mover,
          x: hit.x + hit.normalX * step,
          y: hit.y + hit.normalY * step,
        });
      if (hit.fraction > 0) assertNear(gapAt(0), 0);
      assertNear(gapAt(1), gapAt(0) + 1);
    },
  ));

test('pairs are those that touch and want each other, with the normal and depth that part them', () =>
  holds(fc.constant(null), (index, bodies) => {
    const expected = bodies.flatMap((first, a) =>
      touching(bodies, first)
        .filter((b) => b > a && bodies[b].mask & first.layer)
        .map((b) => [a, b]),
    );
    assert.deepEqual(pairsOf(index), expected);
    const { normalX, normalY, depth } = index.findPairs();
    expected.forEach(([a, b], i) => {
      assertNear(depth[i], -separation(bodies[a], bodies[b]));
      const moved = {
        ...bodies[b],
        x: bodies[b].x + normalX[i] * (depth[i] + 1),
        y: bodies[b].y + normalY[i] * (depth[i] + 1),
      };
      assertNear(separation(bodies[a], moved), 1);
    });
  }));
