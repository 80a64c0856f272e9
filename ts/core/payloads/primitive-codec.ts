// The bytes of a hand-written signal: its primitives in key order, so that equal events have equal bytes.
import { RetickError } from '../../../bindings/errors.js';

const Tag = {
  Undefined: 0,
  Null: 1,
  False: 2,
  True: 3,
  NaN: 4,
  Number: 5,
  String: 6,
  BigInt: 7,
  Object: 8,
} as const;
const CONSTANTS: readonly unknown[] = [undefined, null, false, true, NaN];

function isPlainObject(value: unknown): value is Readonly<Record<string, unknown>> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export class PrimitiveCodec {
  private at = 0;

  constructor(private readonly signalName: string) {}

  /** Returns how many bytes it wrote. */
  write(view: DataView, data: unknown): number {
    this.at = 0;
    if (!isPlainObject(data)) {
      this.writeValue(view, data, 'data');
      return this.at;
    }
    const keys = Object.keys(data).sort();
    view.setUint8(this.reserve(view, 1), Tag.Object);
    view.setUint16(this.reserve(view, 2), keys.length, true);
    for (const key of keys) {
      this.writeText(view, key);
      this.writeValue(view, data[key], key);
    }
    return this.at;
  }

  read(view: DataView, start: number): unknown {
    this.at = start;
    if (view.getUint8(start) !== Tag.Object) return this.readValue(view);
    this.at += 3;
    const length = view.getUint16(start + 1, true);
    return Object.fromEntries(Array.from({ length }, () => [this.readText(view), this.readValue(view)]));
  }

  private writeValue(view: DataView, value: unknown, key: string): void {
    const tagAt = this.reserve(view, 1);
    if (typeof value === 'string' || typeof value === 'bigint') {
      view.setUint8(tagAt, typeof value === 'string' ? Tag.String : Tag.BigInt);
      this.writeText(view, String(value));
    } else if (typeof value === 'number') {
      view.setUint8(tagAt, Number.isNaN(value) ? Tag.NaN : Tag.Number);
      if (!Number.isNaN(value)) view.setFloat64(this.reserve(view, 8), value, true);
    } else if (CONSTANTS.includes(value)) {
      view.setUint8(tagAt, CONSTANTS.indexOf(value));
    } else {
      throw new RetickError(
        'BadValue',
        `A signal's payload is a plain object of primitives, and ${this.signalName}'s ${key} is not one.`,
      );
    }
  }

  private readValue(view: DataView): unknown {
    const tag = view.getUint8(this.at++);
    if (tag === Tag.String) return this.readText(view);
    if (tag === Tag.BigInt) return BigInt(this.readText(view));
    if (tag !== Tag.Number) return CONSTANTS[tag];
    this.at += 8;
    return view.getFloat64(this.at - 8, true);
  }

  /** UTF-16, which keeps every string as it is, a broken one too. */
  private writeText(view: DataView, text: string): void {
    const start = this.reserve(view, 2 + 2 * text.length);
    view.setUint16(start, text.length, true);
    for (let i = 0; i < text.length; i++) view.setUint16(start + 2 + 2 * i, text.charCodeAt(i), true);
  }

  private readText(view: DataView): string {
    const end = this.at + 2 + 2 * view.getUint16(this.at, true);
    let text = '';
    for (this.at += 2; this.at < end; this.at += 2)
      text += String.fromCharCode(view.getUint16(this.at, true));
    return text;
  }

  private reserve(view: DataView, bytes: number): number {
    this.at += bytes;
    if (this.at <= view.byteLength) return this.at - bytes;
    throw new RetickError(
      'SignalLimit',
      `The payload of ${this.signalName} takes more than ${view.byteLength} bytes.`,
    );
  }
}
