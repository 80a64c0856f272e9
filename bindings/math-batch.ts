import { freeMemory, math } from './math.js';

export type FloatArray = Float32Array | Float64Array;

/** The caller's arrays are outside the module's memory, so they pass through it in chunks that fit the L1 cache. */
const CHUNK_VALUES = 1024;

/** Room for a chunk of each argument. The results replace the first. */
interface Staging {
  readonly first: FloatArray;
  readonly second: FloatArray;
}

let stagings: { readonly single: Staging; readonly double: Staging } | undefined;

function stagingFor(single: boolean): Staging {
  if (!stagings) {
    const { buffer, start } = freeMemory();
    const stage = (View: Float32ArrayConstructor | Float64ArrayConstructor): Staging => ({
      first: new View(buffer, start, CHUNK_VALUES),
      second: new View(buffer, start + CHUNK_VALUES * View.BYTES_PER_ELEMENT, CHUNK_VALUES),
    });
    stagings = { single: stage(Float32Array), double: stage(Float64Array) };
  }
  return single ? stagings.single : stagings.double;
}

const KERNELS = {
  sin: { single: 'rt_sin_f32', double: 'rt_sin_f64' },
  cos: { single: 'rt_cos_f32', double: 'rt_cos_f64' },
  atan2: { single: 'rt_atan2_f32', double: 'rt_atan2_f64' },
  length: { single: 'rt_length_f32', double: 'rt_length_f64' },
} as const;

const isSingle = (array: FloatArray): boolean => array.BYTES_PER_ELEMENT === 4;

const part = (array: FloatArray, start: number, count: number): FloatArray =>
  count === array.length ? array : array.subarray(start, start + count);

function checkArray(array: FloatArray | undefined): void {
  // By tag, since instanceof fails on an array from another frame.
  const kind = array?.[Symbol.toStringTag];
  if (kind !== 'Float32Array' && kind !== 'Float64Array') {
    throw new TypeError('MathOps batch functions take Float32Array or Float64Array arguments');
  }
}

function checkInput(input: FloatArray, out: FloatArray): void {
  checkArray(input);
  checkArray(out);
  if (input.length !== out.length) {
    throw new RangeError(`MathOps batch arrays differ in length: ${input.length} in, ${out.length} out`);
  }
  if (input === out || input.buffer !== out.buffer) return;
  const gap = out.byteOffset - input.byteOffset;
  const same = gap === 0 && input.byteLength === out.byteLength;
  if (!same && gap < input.byteLength && -gap < out.byteLength) {
    throw new RangeError('MathOps batch output may be one of the inputs, but must not partly overlap one');
  }
}

export function runUnaryBatch(name: 'sin' | 'cos', out: FloatArray, a: FloatArray): void {
  checkInput(a, out);
  const single = isSingle(out) && isSingle(a);
  const { first } = stagingFor(single);
  const kernel = math[single ? KERNELS[name].single : KERNELS[name].double];
  for (let done = 0; done < out.length; done += CHUNK_VALUES) {
    const count = Math.min(CHUNK_VALUES, out.length - done);
    first.set(part(a, done, count));
    kernel(first.byteOffset, first.byteOffset, count);
    out.set(part(first, 0, count), done);
  }
}

export function runBinaryBatch(
  name: 'atan2' | 'length',
  out: FloatArray,
  a: FloatArray,
  b: FloatArray,
): void {
  checkInput(a, out);
  checkInput(b, out);
  const single = isSingle(out) && isSingle(a) && isSingle(b);
  const { first, second } = stagingFor(single);
  const kernel = math[single ? KERNELS[name].single : KERNELS[name].double];
  for (let done = 0; done < out.length; done += CHUNK_VALUES) {
    const count = Math.min(CHUNK_VALUES, out.length - done);
    first.set(part(a, done, count));
    second.set(part(b, done, count));
    kernel(first.byteOffset, first.byteOffset, second.byteOffset, count);
    out.set(part(first, 0, count), done);
  }
}
