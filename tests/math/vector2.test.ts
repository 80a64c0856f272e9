import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MathOps, Vector2 } from 'retick/math';

await MathOps.init();

const other = Object.freeze({ x: -1, y: 2 });

test('each change is made in place and returns the vector', () => {
  const cases: [(v: Vector2) => Vector2, number, number][] = [
    [(v) => v.set(7, 8), 7, 8],
    [(v) => v.copy(other), -1, 2],
    [(v) => v.add(other), 2, 6],
    [(v) => v.add(v), 6, 8],
    [(v) => v.sub(other), 4, 2],
    [(v) => v.scale(-2), -6, -8],
    [(v) => v.addScaled(other, 3), 0, 10],
    [(v) => v.lerp(other, 0.25), 2, 3.5],
    [(v) => v.moveTowards({ x: 9, y: 12 }, 5), 6, 8],
    [(v) => v.moveTowards(other, 100), -1, 2],
    [(v) => v.moveTowards(v, -1), 3, 4],
    [(v) => v.normalize(), 0.6, 0.8],
    [(v) => v.clampLength(2.5), 1.5, 2],
    [(v) => v.clampLength(6), 3, 4],
    [(v) => v.perpendicular(), -4, 3],
    [(v) => v.rotate(MathOps.PI_HALF), -4, 3],
    [(v) => v.reflect({ x: 0, y: 1 }), 3, -4],
    [(v) => v.setFromAngle(MathOps.PI / 6, 2), Math.sqrt(3), 1],
    [(v) => v.read([0, 5], Float32Array.of(0, 6), 1), 5, 6],
  ];
  for (const [change, x, y] of cases) {
    const v = new Vector2(3, 4);
    assert.equal(change(v), v);
    assert.ok(Math.hypot(v.x - x, v.y - y) < 1e-15, `${String(change)} gave ${v.x}, ${v.y}`);
  }
});

test('measuring, writing and cloning leave the vector alone', () => {
  const v = Object.freeze(new Vector2(3, 4));
  assert.deepEqual([v.dot(other), v.cross(other), v.length(), v.lengthSquared()], [5, 10, 5, 25]);
  assert.deepEqual([v.distanceTo({ x: 8, y: 16 }), v.distanceSquaredTo(other)], [13, 20]);
  assert.deepEqual([v.angle(), v.angleTo({ x: 4, y: -3 })], [MathOps.atan2(4, 3), -MathOps.PI_HALF]);
  assert.deepEqual(
    [v.equals(v.clone()), v.equals(v.clone().set(3, 5)), v.equals({ x: 0, y: 4 })],
    [true, false, false],
  );

  const [xs, ys] = [new Float32Array(2), new Float32Array(2)];
  v.write(xs, ys, 1);
  assert.deepEqual([...xs, ...ys], [0, 3, 0, 4]);
});

test('normalize copes with the zero vector and with extreme lengths', () => {
  assert.deepEqual(new Vector2().normalize(), new Vector2(0, 0));
  assert.deepEqual(new Vector2(0, 1e-320).normalize(), new Vector2(0, 1));
  assert.deepEqual(new Vector2(-1e300, 0).normalize(), new Vector2(-1, 0));
});
