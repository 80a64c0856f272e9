import { RetickError } from '../../../bindings/errors.js';
import { type DataPath, describePath, type TypedArray } from './encoding.js';
import { firstDifference } from './game-data.js';

interface Guarded {
  readonly bytes: Uint8Array;
  readonly byteLength: number;
  readonly elementBytes: number;
  readonly path: DataPath;
  /** The encoding that it was copied from, and its place there. */
  readonly source: Uint8Array;
  readonly offset: number;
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

  add(array: TypedArray, path: DataPath, source: Uint8Array, offset: number): void {
    const { buffer, byteLength, BYTES_PER_ELEMENT: elementBytes } = array;
    if (byteLength === 0) return;
    this.arrays.push({
      bytes: new Uint8Array(buffer),
      byteLength,
      elementBytes,
      path: [...path],
      source,
      offset,
    });
    this.roundBytes += byteLength + VISIT_BYTES;
  }

  /** Compares about `budgetBytes` more, from where it left off. A write is undone, and throws `DataChanged`. */
  check(budgetBytes: number, culprit = 'A system or the view'): void {
    if (budgetBytes >= this.roundBytes) this.index = this.position = 0;
    for (let left = Math.min(budgetBytes, this.roundBytes); left > 0;) {
      const guarded = this.arrays[this.index];
      const start = this.position;
      const end = Math.min(guarded.byteLength, start + left);
      left -= end - start + VISIT_BYTES;
      this.position = end % guarded.byteLength;
      if (this.position === 0) this.index = (this.index + 1) % this.arrays.length;
      compare(guarded, start, end, culprit);
    }
  }
}

function compare(guarded: Guarded, start: number, end: number, culprit: string): void {
  const { bytes, byteLength, elementBytes, path, source, offset } = guarded;
  if (bytes.length === 0)
    throw new RetickError('DataChanged', `The buffer of ${describePath(path)} was transferred. Send a copy.`);
  const at = firstDifference(bytes, source, offset, start, end);
  if (at < 0) return;
  bytes.set(source.subarray(offset, offset + byteLength));
  const place = describePath([...path, Math.floor(at / elementBytes)]);
  throw new RetickError(
    'DataChanged',
    `${culprit} wrote ${place}. Data is read-only and is not rolled back: keep what changes in the state.`,
  );
}
