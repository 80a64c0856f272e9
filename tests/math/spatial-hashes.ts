// Hashes the results of each method of Vector3 and Quaternion, in whatever engine runs this.
import { MathOps, Quaternion, Vector3 } from 'retick/math';
import { absorb, RandomArguments, toHex } from './result-hashes.js';

const SAMPLES = 3_000;

interface Operands {
  u: Vector3;
  v: Vector3;
  p: Quaternion;
  q: Quaternion;
  t: number;
}

const SUBJECTS: Record<string, (operands: Operands) => number | Vector3 | Quaternion> = {
  'Vector3.add': ({ u, v }) => u.add(v),
  'Vector3.sub': ({ u, v }) => u.sub(v),
  'Vector3.scale': ({ u, t }) => u.scale(t),
  'Vector3.addScaled': ({ u, v, t }) => u.addScaled(v, t),
  'Vector3.lerp': ({ u, v, t }) => u.lerp(v, t),
  'Vector3.moveTowards': ({ u, v, t }) => u.moveTowards(v, t),
  'Vector3.normalize': ({ u }) => u.normalize(),
  'Vector3.clampLength': ({ u, t }) => u.clampLength(t),
  'Vector3.rotate': ({ u, q }) => u.rotate(q),
  'Vector3.reflect': ({ u, v }) => u.reflect(v),
  'Vector3.projectOnPlane': ({ u, v }) => u.projectOnPlane(v),
  'Vector3.cross': ({ u, v }) => u.cross(v),
  'Vector3.dot': ({ u, v }) => u.dot(v),
  'Vector3.length': ({ u }) => u.length(),
  'Vector3.lengthSquared': ({ u }) => u.lengthSquared(),
  'Vector3.distanceTo': ({ u, v }) => u.distanceTo(v),
  'Vector3.distanceSquaredTo': ({ u, v }) => u.distanceSquaredTo(v),
  'Vector3.angleTo': ({ u, v }) => u.angleTo(v),
  'Quaternion.setFromAxisAngle': ({ p, u, t }) => p.setFromAxisAngle(u, t),
  'Quaternion.setFromYawPitchRoll': ({ p, u }) => p.setFromYawPitchRoll(u.x, u.y, u.z),
  'Quaternion.setFromDirections': ({ p, u, v, t }) => p.setFromDirections(u, t < 0 ? v.copy(u).scale(t) : v),
  'Quaternion.multiply': ({ p, q }) => p.multiply(q),
  'Quaternion.premultiply': ({ p, q }) => p.premultiply(q),
  'Quaternion.invert': ({ p }) => p.invert(),
  'Quaternion.normalize': ({ p }) => p.normalize(),
  'Quaternion.slerp': ({ p, q, t }) => p.normalize().slerp(q.normalize(), t),
  'Quaternion.rotateTowards': ({ p, q, t }) => p.normalize().rotateTowards(q.normalize(), t),
  'Quaternion.dot': ({ p, q }) => p.dot(q),
  'Quaternion.angleTo': ({ p, q }) => p.angleTo(q),
};

export async function spatialHashes(): Promise<Record<string, string>> {
  await MathOps.init();
  const hashes: Record<string, string> = {};
  for (const [name, subject] of Object.entries(SUBJECTS)) {
    const random = new RandomArguments();
    let hash = 0;
    for (let sample = 0; sample < SAMPLES; sample++) {
      const next = (): number => random.double(sample);
      const [u, v] = [0, 1].map(() => new Vector3(next(), next(), next()));
      const [p, q] = [0, 1].map(() => new Quaternion(next(), next(), next(), next()));
      const result = subject({ u, v, p, q, t: next() });
      hash = (typeof result === 'number' ? [result] : (Object.values(result) as number[])).reduce(
        absorb,
        hash,
      );
    }
    hashes[name] = toHex(hash);
  }
  return hashes;
}
