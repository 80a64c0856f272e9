// An input travels trimmed: without the elements of its lists, text and optional values that are not in use. A whole
// payload is valid too, and the size tells which it is. A count follows what it counts, so it is measured from the end.
import { countedFields, recordBytes, type RecordSchema, TYPE_BYTES } from '../../../schema/model.js';

interface Part {
  readonly length: number;
  readonly elementBytes: number;
  /** Where it lies in a whole payload. */
  readonly offset: number;
  readonly isCounted: boolean;
  /** The field that says how much of it is in use: a flag of one byte, or a length of two. */
  countPart?: Part;
}

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function usedOf({ length, countPart }: Part, count: number): number {
  return countPart?.elementBytes === 1 && count !== 0 ? length : count;
}

export class PayloadLayout {
  readonly wholeBytes: number;
  /** For each field of the payload last measured, where it starts and how many elements are there. */
  readonly starts: Int32Array;
  readonly lengths: Int32Array;
  private readonly parts: readonly Part[];
  private readonly varies: boolean;
  private measuredWhole = false;

  constructor(record: RecordSchema) {
    const counted = new Set(countedFields(record));
    let end = 0;
    this.parts = record.fields.map((field) => {
      const { length = 1, type } = field;
      const offset = end;
      end += length * TYPE_BYTES[type];
      return { length, elementBytes: TYPE_BYTES[type], offset, isCounted: counted.has(field) };
    });
    let next: Part | undefined;
    for (const part of [...this.parts].reverse()) {
      if (part.isCounted) part.countPart = next;
      else next = part;
    }
    this.wholeBytes = recordBytes(record);
    this.varies = counted.size > 0;
    this.starts = new Int32Array(this.parts.length);
    this.lengths = new Int32Array(this.parts.length);
  }

  /** Sets `starts` and `lengths`. False if the counts do not add up to `bytes`. */
  measure(view: DataView, start: number, bytes: number): boolean {
    const isWhole = bytes === this.wholeBytes;
    if (isWhole && this.measuredWhole) return true;
    this.measuredWhole = isWhole;
    let left = bytes;
    let count = 0;
    for (let index = this.parts.length - 1; index >= 0; index--) {
      const part = this.parts[index];
      const length = isWhole || !part.countPart ? part.length : usedOf(part, count);
      left -= length * part.elementBytes;
      if (length > part.length || left < 0) return false;
      this.starts[index] = left;
      this.lengths[index] = length;
      if (isWhole || part.countPart) continue;
      count = part.elementBytes === 1 ? view.getUint8(start + left) : view.getUint16(start + left, true);
    }
    return left === 0;
  }

  /** Trims a whole payload in place, and gives its new size. Its counts must be in range. */
  trim(payload: Uint8Array): number {
    if (!this.varies) return this.wholeBytes;
    let end = 0;
    for (let index = 0; index < this.parts.length; index++) {
      const part = this.parts[index];
      const bytes = this.usedIn(payload, part) * part.elementBytes;
      payload.copyWithin(end, part.offset, part.offset + bytes);
      end += bytes;
    }
    return end;
  }

  /** Trims a whole payload only if that loses nothing: a stored one may have values past a length. */
  withoutZeros(whole: Uint8Array): Uint8Array {
    const isLossless = this.parts.every((part) => {
      const { offset, elementBytes, length } = part;
      const used = this.usedIn(whole, part);
      const unused = whole.subarray(offset + used * elementBytes, offset + length * elementBytes);
      return used <= length && !unused.some(Boolean);
    });
    return isLossless && this.varies ? whole.slice(0, this.trim(whole)) : whole;
  }

  /** The whole of a payload that fits, with zeros for what was trimmed. */
  expand(payload: Uint8Array): Uint8Array {
    if (payload.length === this.wholeBytes) return payload;
    const whole = new Uint8Array(this.wholeBytes);
    this.measure(viewOf(payload), 0, payload.length);
    this.parts.forEach(({ offset, elementBytes }, index) => {
      const start = this.starts[index];
      whole.set(payload.subarray(start, start + this.lengths[index] * elementBytes), offset);
    });
    return whole;
  }

  private usedIn(whole: Uint8Array, part: Part): number {
    if (!part.countPart) return part.length;
    const { offset, elementBytes } = part.countPart;
    return usedOf(part, elementBytes === 1 ? whole[offset] : whole[offset] | (whole[offset + 1] << 8));
  }
}

const layouts = new WeakMap<RecordSchema, PayloadLayout>();

export function layoutOf(record: RecordSchema): PayloadLayout {
  let layout = layouts.get(record);
  if (!layout) layouts.set(record, (layout = new PayloadLayout(record)));
  return layout;
}

export function payloadFits(input: RecordSchema, payload: Uint8Array): boolean {
  const layout = layoutOf(input);
  return payload.length === layout.wholeBytes || layout.measure(viewOf(payload), 0, payload.length);
}

/** Rewrites each entity of a payload that fits, in place. */
export function replaceHandles(
  input: RecordSchema,
  payload: Uint8Array,
  replace: (handle: bigint) => bigint,
): void {
  if (!input.fields.some(({ type }) => type === 'entity')) return;
  const [layout, view] = [layoutOf(input), viewOf(payload)];
  layout.measure(view, 0, payload.length);
  input.fields.forEach(({ type }, field) => {
    for (let element = 0; type === 'entity' && element < layout.lengths[field]; element++) {
      const at = layout.starts[field] + element * TYPE_BYTES.entity;
      view.setBigUint64(at, replace(view.getBigUint64(at, true)), true);
    }
  });
}
