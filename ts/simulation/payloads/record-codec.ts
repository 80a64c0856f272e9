// The bytes of an input or a signal that the schema declares.
import { isReference, newArray, type NumberArray, type NumberType } from '../../../bindings/columns.js';
import {
  fieldBytes,
  isTextLength,
  recordBytes,
  TYPE_BYTES,
  type FieldSchema,
  type RecordSchema,
} from '../../../schema/model.js';
import { asList, countFor, noSuchField } from '../world/given-values.js';
import { readText, writeText } from '../world/text.js';

/** Turns rows into the handles that travel, and back. */
export interface Handles {
  writeHandle(view: DataView, at: number, entity: number): void;
  resolveAt(view: DataView, at: number): number;
}

export type Payload = Record<string, unknown>;

interface PlacedField extends FieldSchema {
  readonly offset: number;
  readonly label: string;
}

const NO_VALUES: readonly number[] = [];

function readNumber(view: DataView, at: number, type: NumberType): number {
  switch (type) {
    case 'int8':
      return view.getInt8(at);
    case 'uint8':
    case 'bool':
      return view.getUint8(at);
    case 'int16':
      return view.getInt16(at, true);
    case 'uint16':
      return view.getUint16(at, true);
    case 'int32':
    case 'fix16':
      return view.getInt32(at, true);
    case 'uint32':
      return view.getUint32(at, true);
    case 'float32':
      return view.getFloat32(at, true);
    case 'float64':
      return view.getFloat64(at, true);
  }
}

/** NaN is written by its bits, which engines would otherwise choose for themselves. */
function writeNumber(view: DataView, at: number, type: NumberType, value: number): void {
  if (type === 'float32') {
    if (Number.isNaN(value)) view.setUint32(at, 0x7fc0_0000, true);
    else view.setFloat32(at, value, true);
  } else if (type === 'float64') {
    if (Number.isNaN(value)) view.setBigUint64(at, 0x7ff8_0000_0000_0000n, true);
    else view.setFloat64(at, value, true);
  } else if (TYPE_BYTES[type] === 1) view.setUint8(at, value);
  else if (TYPE_BYTES[type] === 2) view.setUint16(at, value, true);
  else view.setUint32(at, value, true);
}

/** The core clamps what is stored, and by then 300 in a `uint8` would have wrapped round to 44. */
function saturate(value: number, { min = -Infinity, max = Infinity }: FieldSchema): number {
  return Number.isFinite(value) ? Math.min(Math.max(value, min), max) : value;
}

function blankValue({ type, length, variable }: FieldSchema): unknown {
  if (variable?.text) return '';
  if (length !== undefined) return newArray(isReference(type) ? 'int32' : type, length);
  return type === 'bool' ? false : 0;
}

export class RecordCodec {
  readonly bytes: number;
  private readonly fields: readonly PlacedField[];
  private readonly names: ReadonlySet<string>;

  constructor(
    private readonly record: RecordSchema,
    private readonly handles: Handles,
  ) {
    this.bytes = recordBytes(record);
    this.names = new Set(record.fields.map(({ name }) => name));
    let end = 0;
    this.fields = record.fields.map((field) => {
      const { name, type, length, min, max, variable } = field;
      end += fieldBytes(field);
      return {
        name,
        type,
        length,
        min,
        max,
        variable,
        offset: end - fieldBytes(field),
        label: `${record.name}.${name}`,
      };
    });
  }

  /** A field that `data` lacks is zero, or no entity. */
  write(view: DataView, data: Readonly<Payload> | undefined): void {
    if (data !== undefined) this.checkKeys(data);
    for (let index = 0; index < this.fields.length; index++) {
      const field = this.fields[index];
      const value = data?.[field.name];
      if (field.variable?.text ?? (field.variable?.kind === 'string' && typeof value === 'string')) {
        const bytes = writeText(view, field.offset, field.length ?? 0, value ?? '', field.label);
        this.writeElement(view, this.fields[++index], 0, bytes);
        continue;
      }
      if (field.length === undefined) this.writeElement(view, field, 0, value);
      else this.writeList(view, field, field.length, value);
      if (!field.variable || value === undefined || value === null) continue;
      const count = this.fields[++index];
      this.writeElement(view, count, 0, countFor(field, field.label, value, data?.[count.name]));
    }
  }

  /** An object for `read` to fill. */
  blank(): Payload {
    const payload: Payload = {};
    for (const [index, field] of this.fields.entries())
      if (!isTextLength(this.fields, index)) payload[field.name] = blankValue(field);
    return payload;
  }

  read(view: DataView, start: number, into: Payload): Payload {
    for (let index = 0; index < this.fields.length; index++) {
      const field = this.fields[index];
      if (field.length === undefined) {
        const value = this.readElement(view, start, field, 0);
        into[field.name] = field.type === 'bool' ? value !== 0 : value;
        continue;
      }
      if (field.variable?.text) {
        const bytes = Math.min(this.readElement(view, start, this.fields[++index], 0), field.length);
        const last = into[field.name];
        into[field.name] = readText(view, start + field.offset, bytes, typeof last === 'string' ? last : '');
        continue;
      }
      const list = into[field.name] as NumberArray;
      for (let i = 0; i < field.length; i++) list[i] = this.readElement(view, start, field, i);
    }
    return into;
  }

  /** Inherited keys pass, so that a cursor with more fields can be the payload. */
  private checkKeys(data: Readonly<Payload>): void {
    const { fields } = this;
    let index = 0;
    for (const key in data) {
      // Keys mostly come in the schema's order, which saves looking them up.
      if (index < fields.length && key === fields[index++].name) continue;
      if (!this.names.has(key) && Object.hasOwn(data, key)) throw noSuchField(this.record, key);
    }
  }

  private writeList(view: DataView, field: PlacedField, length: number, value: unknown): void {
    const list = asList(value ?? NO_VALUES, length, field.label);
    for (let i = 0; i < length; i++) this.writeElement(view, field, i, list[i]);
  }

  private writeElement(view: DataView, field: PlacedField, element: number, value: unknown): void {
    const at = field.offset + element * TYPE_BYTES[field.type];
    if (field.type === 'bool') view.setUint8(at, value ? 1 : 0);
    else if (!isReference(field.type)) writeNumber(view, at, field.type, saturate(Number(value ?? 0), field));
    else if (typeof value === 'bigint') view.setBigUint64(at, value, true);
    else this.handles.writeHandle(view, at, value as number);
  }

  private readElement(view: DataView, start: number, field: PlacedField, element: number): number {
    const at = start + field.offset + element * TYPE_BYTES[field.type];
    return isReference(field.type) ? this.handles.resolveAt(view, at) : readNumber(view, at, field.type);
  }
}
