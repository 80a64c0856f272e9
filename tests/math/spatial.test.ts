import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MathOps, Quaternion, Vector3 } from 'retick/math';
import * as three from 'three';
import { RandomArguments } from './result-hashes.js';

await MathOps.init();

const X = Object.freeze({ x: 1, y: 0, z: 0 });
const Y = Object.freeze({ x: 0, y: 1, z: 0 });

function assertNear(actual, expected, label = '', tolerance = 1e-12) {
  const keys = typeof actual === 'number' ? [] : Object.keys(actual);
  const errors = keys.length > 0 ? keys.map((key) => actual[key] - expected[key]) : [actual - expected];
  assert.ok(Math.hypot(...errors) < tolerance, `${label}: ${JSON.stringify([actual, expected])}`);
}

/** Our side and three.js's of one sum, over vectors `u`, `v`, rotations `p`, `q` and a number `t`. */
const AGAINST_THREE = [
  [({ u, v }) => u.add(v).sub(u.clone().scale(3)), ({ u, v }) => u.add(v).multiplyScalar(-2)],
  [({ u, v, t }) => u.addScaled(v, t), ({ u, v, t }) => u.addScaledVector(v, t)],
  [({ u, v, t }) => u.lerp(v, t)],
  [({ u }) => u.normalize()],
  [({ u }) => u.clampLength(1), ({ u }) => u.clampLength(0, 1)],
  [({ u, q }) => u.rotate(q), ({ u, q }) => u.applyQuaternion(q)],
  [({ u, v }) => u.reflect(v.normalize())],
  [({ u, v }) => u.projectOnPlane(v.normalize())],
  [({ u, v }) => u.cross(v)],
  [({ u, v }) => u.dot(v) + u.length() + u.distanceTo(v) + u.angleTo(v)],
  [
    ({ u, v }) => u.lengthSquared() + u.distanceSquaredTo(v),
    ({ u, v }) => u.lengthSq() + u.distanceToSquared(v),
  ],
  [({ p, u, t }) => p.setFromAxisAngle(u, t), ({ p, u, t }) => p.setFromAxisAngle(u.normalize(), t)],
  [
    ({ p, u }) => p.setFromYawPitchRoll(u.y, u.x, u.z),
    ({ p, u }) => p.setFromEuler(new three.Euler(u.x, u.y, u.z, 'YXZ')),
  ],
  [
    ({ p, u, v }) => p.setFromDirections(u, v),
    ({ p, u, v }) => p.setFromUnitVectors(u.normalize(), v.normalize()),
  ],
  [({ p, q }) => p.multiply(q)],
  [({ p, q }) => p.premultiply(q)],
  [({ p }) => p.multiply(p).invert()],
  [({ p, q, t }) => p.slerp(q, Math.abs(t) / 2)],
  [({ p, q }) => p.rotateTowards(q, 0.1)],
  [({ p, q }) => p.dot(q) + p.angleTo(q)],
];

test('results agree with those of three.js, and are made in place', () => {
  const random = new RandomArguments();
  for (let sample = 0; sample < 200; sample++) {
    const n = Array.from({ length: 15 }, () => random.double(2));
    const operands = (Vector, Rotation) => ({
      u: new Vector(...n.slice(0, 3)),
      v: new Vector(...n.slice(3, 6)),
      p: new Rotation(...n.slice(6, 10)).normalize(),
      q: new Rotation(...n.slice(10, 14)).normalize(),
      t: n[14],
    });
    for (const [ours, theirs = ours] of AGAINST_THREE) {
      const given = operands(Vector3, Quaternion);
      const result = ours(given);
      assertNear(result, theirs(operands(three.Vector3, three.Quaternion)), String(ours), 1e-9);
      assert.ok(typeof result === 'number' || result === given.u || result === given.p, String(ours));
    }
  }
});

test('values go to and from columns, and compare by their numbers', () => {
  const [xs, ys, zs, ws] = [0, 1, 2, 3].map(() => new Float32Array(2));
  const rotation = new Quaternion(1, 2, 3, 4).write(xs, ys, zs, ws, 1);
  assert.deepEqual(new Quaternion().read(xs, ys, zs, ws, 1), rotation);
  const vector = new Vector3(5, 6, 7).write(xs, ys, zs, 0);
  assert.deepEqual(new Vector3().read(xs, ys, zs, 0), vector);
  assert.deepEqual([...xs, ...ys, ...zs, ...ws], [5, 1, 6, 2, 7, 3, 0, 4]);
  for (const value of [vector, rotation]) {
    assert.equal(value.equals(value.clone() as never), true);
    for (const key of Object.keys(value)) assert.equal(value.equals({ ...value, [key]: 0 } as never), false);
  }
});

test('moving and turning towards a target arrive exactly', () => {
  assert.deepEqual(new Vector3().moveTowards({ x: 4, y: 8, z: 8 }, 3), new Vector3(1, 2, 2));
  assert.deepEqual(new Vector3(0.1, 0.2, 0.3).moveTowards(X, 2), new Vector3(1, 0, 0));
  const target = new Quaternion().setFromYawPitchRoll(1, 0.3);
  assert.deepEqual(new Quaternion().rotateTowards(target, 2), target);
  assert.deepEqual(target.clone().rotateTowards(target, 0), target);
});

test('degenerate arguments give no NaN', () => {
  const zero = new Vector3();
  assert.deepEqual(zero.clone().normalize().clampLength(0), zero);
  assert.deepEqual(new Vector3(0, 0, 1e-320).normalize(), new Vector3(0, 0, 1));
  assert.equal(zero.angleTo({ x: -1, y: -1, z: -1 }), 0);
  const none = new Quaternion();
  assertNear(new Quaternion(0, 0, 0, 0).normalize(), none);
  assertNear(new Quaternion().setFromDirections(zero, X), none);
  assertNear(new Quaternion().setFromDirections(X, X), none);
  for (const angle of [1, Math.PI, 5])
    assertNear(new Quaternion().setFromAxisAngle(zero, angle).angleTo(none), 0);

  const turned = new Quaternion().setFromAxisAngle({ x: 1, y: 2, z: 3 }, 1);
  const negative = { x: -turned.x, y: -turned.y, z: -turned.z, w: -turned.w };
  assert.equal(turned.angleTo(negative), 0);
  assertNear(turned.clone().slerp(negative, 0.5), turned);
  assertNear(turned.clone().slerp(turned, 0.5), turned);
});

test('opposite directions get half a turn', () => {
  for (const from of [X, Y, { x: 0, y: 0, z: 2 }, { x: 0.3, y: -0.7, z: 0.1 }]) {
    const to = new Vector3().copy(from).scale(-1);
    assertNear(new Vector3().copy(from).rotate(new Quaternion().setFromDirections(from, to)), to);
  }
});

test('slerp goes on at the same speed past its ends', () => {
  const about = (angle: number) => new Quaternion().setFromAxisAngle(Y, angle);
  assertNear(about(0.2).slerp(about(0.5), 3), about(1.1));
  assertNear(about(0.2).slerp(about(0.5), -1), about(-0.1));
});
