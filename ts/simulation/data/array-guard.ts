import { RetickError } from '../../../bindings/errors.js';
import type { TypedArray } from './encoding.js';
import { firstDifference } from './game-data.js';

/** A typed array of the data. */
export interface DecodedArray {
  /** Its path, as in `level.layers[0].tiles`. */
  readonly name: string;
  readonly values: TypedArray;
  /** The part of the encoding that it was copied from. */
  readonly original: Uint8Array;
}

interface Guarded extends DecodedArray {
  readonly bytes: Uint8Array;
}

/** What looking at an array costs, however short it is, as a number of bytes compared. */
const VISIT_BYTES = 256;

/** JavaScript cannot freeze a typed array, and a proxy would slow every read, so writes are found by comparing. */
export class ArrayGuard {
  /** What a whole round of checking costs. */
  roundBytes = 0;
  private readonly arrays: Guarded[] = [];
  private index = 0;
  private position = 0;

  /** `bytes` are those of the array itself, or of a further copy. */
  add(array: DecodedArray, bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    this.arrays.push({ ...array, bytes });
    this.roundBytes += bytes.length + VISIT_BYTES;
  }

  /** Compares about `budgetBytes` more, from where it left off. A write is undone, and throws `DataChanged`. */
  check(budgetBytes: number, culprit = 'A system or the view'): void {
    if (budgetBytes >= this.roundBytes) this.index = this.position = 0;
    for (let left = Math.min(budgetBytes, this.roundBytes); left > 0;) {
      const guarded = this.arrays[this.index];
      const start = this.position;
      const end = Math.min(guarded.original.length, start + left);
      left -= end - start + VISIT_BYTES;
      this.position = end % guarded.original.length;
      if (this.position === 0) this.index = (this.index + 1) % this.arrays.length;
      compare(guarded, start, end, culprit);
    }
  }
}

function compare(guarded: Guarded, start: number, end: number, culprit: string): void {
  const { bytes, name, values, original } = guarded;
  if (bytes.length === 0)
    throw new RetickError('DataChanged', `The buffer of data.${name} was transferred. Send a copy.`);
  const at = firstDifference(bytes, original, start, end);
  if (at < 0) return;
  bytes.set(original);
  const place = `data.${name}[${Math.floor(at / values.BYTES_PER_ELEMENT)}]`;
  throw new RetickError(
    'DataChanged',
    `${culprit} wrote ${place}. Data is read-only and is not rolled back: keep what changes in the state.`,
  );
}
