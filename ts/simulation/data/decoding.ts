import { RetickError } from '../../../bindings/errors.js';
import {
  type DataPath,
  describePath,
  findNaN,
  ITEM_NAME,
  MAX_DATA_DEPTH,
  MAX_DATA_ITEMS,
  MAX_DATA_VALUES,
  Tag,
  TYPED_ARRAYS,
  type TypedArray,
} from './encoding.js';

/** Is given each typed array, and the place of its contents in the encoding. It must copy `path` to keep it. */
export type ArrayListener = (array: TypedArray, path: DataPath, offset: number) => void;

class Decoder {
  private readonly view: DataView;
  private readonly path: (string | number)[] = [];
  private offset = 0;
  private values = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly onArray: ArrayListener | undefined,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  items(): Readonly<Record<string, unknown>> {
    const items = this.record();
    const names = Object.keys(items);
    if (names.length > MAX_DATA_ITEMS) this.refuse(`it has over ${MAX_DATA_ITEMS} items`);
    if (!names.every((name) => ITEM_NAME.test(name))) this.refuse("an item's name is not allowed");
    if (this.offset < this.bytes.length) this.refuse('it goes on after its end');
    return items;
  }

  private member(key: string | number): unknown {
    this.path.push(key);
    if (++this.values > MAX_DATA_VALUES) this.refuse(`it has over ${MAX_DATA_VALUES} values`);
    const value = this.value(this.bytes[this.take(1)]);
    if (Number.isNaN(value)) this.refuse('it is NaN');
    this.path.pop();
    return value;
  }

  private value(tag: number): unknown {
    if (tag === Tag.Null) return null;
    if (tag === Tag.False || tag === Tag.True) return tag === Tag.True;
    if (tag === Tag.Number) return this.view.getFloat64(this.take(8), true);
    if (tag === Tag.Text) return this.text();
    if (tag >= Tag.Typed) return this.typed(tag);
    if (this.path.length > MAX_DATA_DEPTH) this.refuse(`it is nested over ${MAX_DATA_DEPTH} deep`);
    return tag === Tag.List ? this.list() : this.record();
  }

  private list(): readonly unknown[] {
    const list: unknown[] = [];
    for (let left = this.count(); left > 0; left--) list.push(this.member(list.length));
    return Object.freeze(list);
  }

  private record(): Readonly<Record<string, unknown>> {
    const entries: [string, unknown][] = [];
    for (let left = this.count(); left > 0; left--) {
      const key = this.text();
      if (entries.length > 0 && key <= entries[entries.length - 1][0])
        this.refuse('its keys are out of order');
      entries.push([key, this.member(key)]);
    }
    // Unlike an assignment, this makes a key named __proto__ a key like any other.
    return Object.freeze(Object.fromEntries(entries));
  }

  private typed(tag: number): TypedArray {
    const Kind = TYPED_ARRAYS.at(tag - Tag.Typed) ?? this.refuse(`there is no kind of value ${tag}`);
    const length = this.count();
    const start = this.take(length * Kind.BYTES_PER_ELEMENT);
    const array = new Kind(length);
    new Uint8Array(array.buffer).set(this.bytes.subarray(start, this.offset));
    if (findNaN(array) >= 0) this.refuse('it holds NaN');
    this.onArray?.(array, this.path, start);
    return array;
  }

  private text(): string {
    let text = '';
    for (let at = this.take(2 * this.count()); at < this.offset; at += 2)
      text += String.fromCharCode(this.view.getUint16(at, true));
    return text;
  }

  private count(): number {
    return this.view.getUint32(this.take(4), true);
  }

  private take(count: number): number {
    if (count > this.bytes.length - this.offset) this.refuse('it is cut short');
    this.offset += count;
    return this.offset - count;
  }

  private refuse(problem: string): never {
    throw new RetickError('BadData', `${describePath(this.path)} is damaged: ${problem}.`);
  }
}

/** A copy that is frozen, but for its typed arrays. Throws `BadData` for bytes that `encodeData` cannot have made. */
export function decodeData(bytes: Uint8Array, onArray?: ArrayListener): Readonly<Record<string, unknown>> {
  return new Decoder(bytes, onArray).items();
}
