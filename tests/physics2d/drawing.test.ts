import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Shape } from 'retick/physics2d';
import { PhysicsInspector } from '../../ts/simulation/inspection/physics-inspector.js';
import { Kinematic, near, points, stage, Static, UNIT } from './stage.js';

function linesOf({ runner }: Awaited<ReturnType<typeof stage>>) {
  const lines: { stroke: string; from: { x: number; y: number }; to: { x: number; y: number } }[] = [];
  runner.get(PhysicsInspector).draw((stroke, from, to) => lines.push({ stroke, from, to }));
  return lines;
}

const TRIANGLE = points(0, 0, 3, 0, 0, 4);
const OUTLINES = {
  box: [Shape.box(1, 2, { x: 3, rotation: 1 }), 12],
  'circle, with its spoke': [Shape.circle(1), 2 * Math.PI + 1],
  capsule: [Shape.capsule(2, 1), 8 + 2 * Math.PI],
  'rounded polygon': [Shape.polygon(TRIANGLE, { radius: 1 }), 12 + 2 * Math.PI],
  'rounded polygon, clockwise': [Shape.polygon(TRIANGLE.toReversed(), { radius: 1 }), 12 + 2 * Math.PI],
  chain: [Shape.chain(TRIANGLE), 8],
  loop: [Shape.loop(TRIANGLE), 12],
} as const;

for (const [name, [shape, length]] of Object.entries(OUTLINES)) {
  test(`the outline of a ${name} lies on its surface`, async () => {
    const world = await stage();
    world.add(5, -2, [shape], { type: Static, rotation: 0.7 });
    const lines = linesOf(world);
    near(
      lines.reduce((sum, { from, to }) => sum + Math.hypot(to.x - from.x, to.y - from.y), 0),
      length,
      0.05,
    );
    for (const { from } of lines) near(world.physics.overlap(Shape.circle(0.1), from)[0].depth, 0.1, 0.001);
  });
}

test('strokes tell bodies apart, and each contact is drawn once', async () => {
  const world = await stage();
  const count = (wanted: string) => linesOf(world).filter(({ stroke }) => stroke === wanted).length;
  world.floor();
  world.add(0, 0.5);
  world.add(9, 9, [...UNIT, Shape.box(1, 1, { sensor: true })], { type: Kinematic });
  world.step(2);
  assert.deepEqual(
    ['static', 'kinematic', 'sensor', 'awake', 'asleep', 'contact'].map(count),
    [4, 4, 4, 4, 0, 1],
  );
  world.step(60);
  assert.deepEqual(['awake', 'asleep', 'contact', 'joint'].map(count), [0, 4, 1, 0]);
});
