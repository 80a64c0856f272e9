// Hashes each function's results in whatever engine runs this. tests/c/math_pinned_test.c does the same natively.
import { Fix16, MathOps } from 'retick/math';

const SAMPLES = 30_000;

type Subject = (a: number, b: number, c: number) => number;

const pick = <Name extends string>(
  owner: string,
  from: Record<Name, Subject>,
  names: Name[],
): Record<string, Subject> => Object.fromEntries(names.map((name) => [`${owner}.${name}`, from[name]]));

const FLOAT_SUBJECTS: Record<string, Subject> = {
  ...pick('MathOps', MathOps, ['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'exp', 'log', 'log2']),
  ...pick('MathOps', MathOps, ['pow', 'sqrt', 'repeat', 'normalizeAngle', 'lerpAngle', 'smoothRotate']),
  'MathOps.hypot': (x, y) => MathOps.hypot(x, y),
  'MathOps.hypot3': MathOps.hypot,
  'Fix16.fromFloat': Fix16.fromFloat,
  'Fix16.toFloat': (x) => Fix16.toFloat(Fix16.fromFloat(x)),
};

const FIXED_SUBJECTS: Record<string, Subject> = {
  ...pick('Fix16', Fix16, ['fromInt', 'toInt', 'add', 'sub', 'mul', 'div', 'mod', 'abs', 'floor', 'ceil']),
  ...pick('Fix16', Fix16, ['lerp', 'sqrt', 'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2']),
  ...pick('Fix16', Fix16, ['exp', 'log', 'log2']),
};

const bits = new DataView(new ArrayBuffer(8));

export class RandomArguments {
  private state = 1;

  /** By turns: any bits at all, a magnitude from 2^-8 to 2^24, and one from 1/8 to 2. */
  double(sample: number): number {
    let high = this.word();
    if (sample % 3 === 1) high = (high & 0x81ffffff) + (1015 << 20);
    if (sample % 3 === 2) high = (high & 0x803fffff) + (1020 << 20);
    bits.setInt32(0, high);
    bits.setInt32(4, this.word());
    return bits.getFloat64(0);
  }

  fix16(): number {
    const word = this.word();
    return word >> (word & 31);
  }

  private word(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return this.state;
  }
}

function absorbWord(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

export function absorb(hash: number, x: number): number {
  // An engine may store any NaN it likes, so this one is spelled out.
  if (Number.isNaN(x)) return absorbWord(absorbWord(hash, 0x7ff80000), 0);
  bits.setFloat64(0, x);
  return absorbWord(absorbWord(hash, bits.getInt32(0)), bits.getInt32(4));
}

export const toHex = (hash: number): string => (hash >>> 0).toString(16).padStart(8, '0');

function hashResults(subject: Subject, fixed: boolean): string {
  const random = new RandomArguments();
  let hash = 0;
  for (let sample = 0; sample < SAMPLES; sample++) {
    const doubles = [random.double(sample), random.double(sample), random.double(sample)];
    const counts = [random.fix16(), random.fix16(), random.fix16()];
    const [a, b, c] = fixed ? counts : doubles;
    hash = absorb(hash, subject(a, b, c));
  }
  return toHex(hash);
}

export async function resultHashes(): Promise<Record<string, string>> {
  await MathOps.init();
  const hashes: Record<string, string> = {};
  for (const [name, subject] of Object.entries(FLOAT_SUBJECTS)) hashes[name] = hashResults(subject, false);
  for (const [name, subject] of Object.entries(FIXED_SUBJECTS)) hashes[name] = hashResults(subject, true);
  return hashes;
}
