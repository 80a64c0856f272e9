// The bytes of a hand-written signal: its primitives in key order, so that equal events have equal bytes. Those
// that identify the event come first.
import { RetickError } from '../../../bindings/errors.js';
import { describeUnknownKey } from '../../../schema/known-keys.js';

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
/** In place of a key's length. No payload has room for such a key. */
const END_OF_OBJECT = 0xffff;

function isPlainObject(value: unknown): value is Readonly<Record<string, unknown>> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export class PrimitiveCodec {
  /** How many of the bytes last written identify the event. */
  identityBytes = 0;
  private at = 0;

  constructor(
    private readonly signalName: string,
    private readonly identity: readonly string[] | undefined,
  ) {
    if (
      identity === undefined ||
      (Array.isArray(identity) && identity.every((key) => typeof key === 'string'))
    )
      return;
    throw new RetickError('BadValue', `${signalName}.identity must be a list of the names of fields.`);
  }

  /** Returns how many bytes it wrote. */
  write(view: DataView, data: unknown): number {
    this.at = this.identityBytes = 0;
    if (isPlainObject(data)) this.writeObject(view, data);
    else if (this.identity?.length) throw this.lacking(this.identity[0], {});
    else this.writeValue(view, data, 'data');
    if (!this.identity) this.identityBytes = this.at;
    return this.at;
  }

  read(view: DataView, start: number): unknown {
    this.at = start;
    if (view.getUint8(start) !== Tag.Object) return this.readValue(view);
    const entries: [string, unknown][] = [];
    for (this.at++; view.getUint16(this.at, true) !== END_OF_OBJECT;)
      entries.push([this.readText(view), this.readValue(view)]);
    return Object.fromEntries(entries);
  }

  private writeObject(view: DataView, data: Readonly<Record<string, unknown>>): void {
    view.setUint8(this.reserve(view, 1), Tag.Object);
    for (const key of this.identity ?? []) {
      if (!Object.hasOwn(data, key)) throw this.lacking(key, data);
      this.writeEntry(view, key, data[key]);
      this.identityBytes = this.at;
    }
    for (const key of Object.keys(data).sort())
      if (!this.identity?.includes(key)) this.writeEntry(view, key, data[key]);
    view.setUint16(this.reserve(view, 2), END_OF_OBJECT, true);
  }

  private writeEntry(view: DataView, key: string, value: unknown): void {
    this.writeText(view, key);
    this.writeValue(view, value, key);
  }

  private lacking(key: string, data: object): RetickError {
    const problem = describeUnknownKey('the payload', { [key]: true }, data);
    return new RetickError('NoSuchField', `${this.signalName}.identity lists a field, but ${problem}`);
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
