// The one encoding of static data: it is hashed, sent and stored. docs/formats.md has its layout.
import { RetickError } from '../../../bindings/errors.js';

export const MAX_DATA_BYTES = 256 * 2 ** 20;
/** The most that a relay can allow. A desync report holds it, and must fit in one transfer. */
export const MAX_ROOM_DATA_BYTES = 16 * 2 ** 20;
export const MAX_DATA_ITEMS = 64;
/** A typed array counts as one. */
export const MAX_DATA_VALUES = 1_000_000;
export const MAX_DATA_DEPTH = 32;
export const ITEM_NAME = /^[A-Za-z_]\w{0,63}$/;

export const Tag = { Null: 0, False: 1, True: 2, Number: 3, Text: 4, List: 5, Record: 6, Typed: 7 } as const;

/** An array's tag is `Tag.Typed` plus its place here, so only append. */
export const TYPED_ARRAYS = [
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
] as const;
export type TypedArray = InstanceType<(typeof TYPED_ARRAYS)[number]>;

/** From an item's name down to a value in it. */
export type DataPath = readonly (string | number)[];

export interface EncodedData {
  readonly bytes: Uint8Array;
  /** Where each item's value is, in the order of their names. */
  readonly spans: readonly { readonly name: string; readonly start: number; readonly end: number }[];
}

/** As in `data.level.spawns[3]["max hp"]`. A key may be a player's text, so it is quoted and cut. */
export function describePath(path: DataPath): string {
  const step = (key: string | number): string => {
    if (typeof key === 'number') return `[${key}]`;
    return ITEM_NAME.test(key) ? `.${key}` : `[${JSON.stringify(key.slice(0, 64))}]`;
  };
  return `data${path.map(step).join('')}`;
}

/** A NaN's bits differ between processors, so one would have no single hash. Gives -1 for none. */
export function findNaN(array: TypedArray): number {
  if (!array[Symbol.toStringTag].startsWith('Float')) return -1;
  for (let i = 0; i < array.length; i++) if (Number.isNaN(array[i])) return i;
  return -1;
}

/** Also true of one from another realm, such as a test runner's sandbox. */
function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function kindOf(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  if (typeof value !== 'object') return `a ${typeof value}`;
  return `an instance of ${(value.constructor as { name?: string } | undefined)?.name || 'a class'}`;
}

class Encoder {
  length = 0;
  bytes = new Uint8Array(1024);
  private view = new DataView(this.bytes.buffer);
  private values = 0;
  private readonly path: (string | number)[] = [];
  private readonly parents: object[] = [];

  items(data: unknown): EncodedData['spans'] {
    if (!isRecord(data)) this.refuse(`must be an object of named items, not ${kindOf(data)}`);
    const names = Object.keys(data).sort();
    if (names.length > MAX_DATA_ITEMS)
      this.refuse(`has ${names.length} items, and the limit is ${MAX_DATA_ITEMS}`);
    this.count(names.length);
    return names.map((name) => {
      if (!ITEM_NAME.test(name))
        this.refuse('needs a name of 1 to 64 letters, digits and underscores, with no digit first', name);
      this.text(name);
      const start = this.length;
      this.member(name, data[name]);
      return { name, start, end: this.length };
    });
  }

  private member(key: string | number, value: unknown): void {
    this.path.push(key);
    if (++this.values > MAX_DATA_VALUES)
      this.refuse(`is past the limit of ${MAX_DATA_VALUES} values. A typed array counts as one`);
    if (value === null) this.tag(Tag.Null);
    else if (typeof value === 'boolean') this.tag(value ? Tag.True : Tag.False);
    else if (typeof value === 'number') this.number(value);
    else if (typeof value === 'string') this.tag(Tag.Text).text(value);
    else if (Array.isArray(value) || isRecord(value)) this.container(value);
    else this.typed(value);
    this.path.pop();
  }

  private number(value: number): void {
    if (Number.isNaN(value)) this.refuse('is NaN');
    const at = this.tag(Tag.Number).reserve(8);
    this.view.setFloat64(at, value, true);
  }

  private container(value: unknown[] | Record<string, unknown>): void {
    if (this.parents.includes(value)) this.refuse('contains itself');
    if (this.parents.push(value) > MAX_DATA_DEPTH) this.refuse(`is nested over ${MAX_DATA_DEPTH} deep`);
    if (Array.isArray(value)) {
      this.tag(Tag.List).count(value.length);
      for (let i = 0; i < value.length; i++) this.member(i, value[i]);
    } else {
      const keys = Object.keys(value).sort();
      this.tag(Tag.Record).count(keys.length);
      for (const key of keys) this.text(key).member(key, value[key]);
    }
    this.parents.pop();
  }

  private typed(value: unknown): void {
    const array = value as TypedArray;
    const name = ArrayBuffer.isView(value) && array[Symbol.toStringTag];
    const kind = TYPED_ARRAYS.findIndex((Kind) => Kind.name === name);
    if (kind < 0)
      this.refuse(
        `is ${kindOf(value)}. Data may hold null, booleans, numbers, strings, arrays, plain objects and typed arrays of numbers`,
      );
    const nan = findNaN(array);
    if (nan >= 0) this.refuse('is NaN', nan);
    this.tag(Tag.Typed + kind).count(array.length);
    const at = this.reserve(array.byteLength);
    this.bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), at);
  }

  /** As UTF-16, which holds every string exactly and needs no decoder from the host. */
  private text(value: string): this {
    this.count(value.length);
    const at = this.reserve(2 * value.length);
    for (let i = 0; i < value.length; i++) this.view.setUint16(at + 2 * i, value.charCodeAt(i), true);
    return this;
  }

  private tag(tag: number): this {
    const at = this.reserve(1);
    this.bytes[at] = tag;
    return this;
  }

  private count(count: number): void {
    const at = this.reserve(4);
    this.view.setUint32(at, count, true);
  }

  /** It may replace `bytes` and `view`. */
  private reserve(count: number): number {
    const at = this.length;
    this.length += count;
    if (this.length > MAX_DATA_BYTES) this.refuse(`takes the data past its limit of ${MAX_DATA_BYTES} bytes`);
    if (this.length <= this.bytes.length) return at;
    const grown = new Uint8Array(Math.min(2 * this.length, MAX_DATA_BYTES));
    grown.set(this.bytes.subarray(0, at));
    this.bytes = grown;
    this.view = new DataView(grown.buffer);
    return at;
  }

  private refuse(problem: string, ...further: DataPath): never {
    throw new RetickError('BadData', `${describePath([...this.path, ...further])} ${problem}.`);
  }
}

/** Equal data gives equal bytes, whatever the order of its keys. Throws `BadData` with the path of what is not data. */
export function encodeData(data: unknown): EncodedData {
  const encoder = new Encoder();
  const spans = encoder.items(data);
  return { bytes: encoder.bytes.slice(0, encoder.length), spans };
}
