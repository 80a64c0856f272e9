// The bytes of an input or a signal that the schema declares.
import { isReference, newArray, type NumberArray, type NumberType } from '../../../bindings/columns.js';
import { type Member, membersOf } from '../../../schema/members.js';
import {
  fieldBytes,
  isHiddenLength,
  TYPE_BYTES,
  type FieldSchema,
  type RecordSchema,
} from '../../../schema/model.js';
import {
  asList,
  asStruct,
  asStructList,
  checkEnum,
  countFor,
  noSuchField,
  strayKey,
} from '../world/given-values.js';
import { readText, writeText } from '../world/text.js';
import { layoutOf, type PayloadLayout } from './payload-layout.js';
import { asPayloadList, setSize } from './payload-list.js';

/** Turns rows into the handles that travel, and back. */
export interface Handles {
  writeHandle(view: DataView, at: number, entity: number): void;
  resolveAt(view: DataView, at: number): number;
}

export type Payload = Record<string, unknown>;

interface PlacedField extends FieldSchema {
  readonly index: number;
  /** In a whole payload. */
  readonly offset: number;
  readonly label: string;
}

interface PlacedMember extends Member {
  readonly label: string;
  /** Its first flat field. */
  readonly field: PlacedField;
  readonly members: readonly PlacedMember[] | undefined;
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

function writeZeros(view: DataView, start: number, bytes: number): void {
  let at = start;
  for (; at + 4 <= start + bytes; at += 4) view.setUint32(at, 0);
  for (; at < start + bytes; at++) view.setUint8(at, 0);
}

/** The core clamps what is stored, and by then 300 in a `uint8` would have wrapped round to 44. */
function saturate(value: number, { min = -Infinity, max = Infinity }: FieldSchema): number {
  return Number.isFinite(value) ? Math.min(Math.max(value, min), max) : value;
}

/** What a trimmed element reads as: the same as one that was sent as zero. */
function unusedValue(field: FieldSchema): number {
  return isReference(field.type) ? -1 : saturate(0, field);
}

function blankValue(member: PlacedMember): unknown {
  const { variable, label, members, field } = member;
  if (variable?.kind !== 'list') return plainBlank(member);
  return asPayloadList(
    variable.exact ? [] : (plainBlank(member) as NumberArray),
    label,
    !members && field.type === 'bool',
  );
}

function plainBlank({ field: { type }, length, variable, members }: PlacedMember): unknown {
  if (members)
    return length === undefined ? blankOf(members) : Array.from({ length }, () => blankOf(members));
  if (variable?.text) return '';
  if (length !== undefined) return newArray(isReference(type) ? 'int32' : type, length);
  return type === 'bool' ? false : 0;
}

function blankOf(members: readonly PlacedMember[]): Payload {
  const payload: Payload = {};
  for (const member of members) payload[member.name] = blankValue(member);
  return payload;
}

function placeFields({ name: owner, fields }: RecordSchema): PlacedField[] {
  let end = 0;
  return fields.map((field, index) => {
    const { name, type, length, min, max } = field;
    end += fieldBytes(field);
    return {
      name,
      type,
      length,
      min,
      max,
      enum: field.enum,
      index,
      offset: end - fieldBytes(field),
      label: `${owner}.${name}`,
    };
  });
}

function placeMembers(
  members: readonly Member[],
  owner: string,
  fields: readonly PlacedField[],
): PlacedMember[] {
  return members.map(({ name, length, variable, first, last, members: inner }) => {
    const label = `${owner}.${name}`;
    const placed = inner && placeMembers(inner, label, fields);
    return { name, length, variable, first, last, label, field: fields[first], members: placed };
  });
}

/** An array of structs lies as an array for each member, so `place` below says which struct is meant. */
export class RecordCodec {
  /** Of a whole payload. */
  readonly bytes: number;
  readonly layout: PayloadLayout;
  private readonly members: readonly PlacedMember[];
  /** Without the lengths of text. */
  private readonly shown: readonly PlacedMember[];

  constructor(
    private readonly record: RecordSchema,
    private readonly handles: Handles,
  ) {
    this.layout = layoutOf(record);
    this.bytes = this.layout.wholeBytes;
    this.members = placeMembers(membersOf(record.fields), record.name, placeFields(record));
    this.shown = this.members.filter(({ first }) => !isHiddenLength(record.fields, first));
  }

  /** A field that `data` lacks is zero, or no entity. */
  write(view: DataView, data: Readonly<Payload> | undefined): void {
    const { members } = this;
    const stray = data && strayKey(data, members);
    if (typeof stray === 'string') throw noSuchField(this.record, stray);
    for (let index = 0; index < members.length; index++) {
      const member = members[index];
      const value = data?.[member.name];
      if (member.variable?.text ?? (member.variable?.kind === 'string' && typeof value === 'string')) {
        const bytes = writeText(view, member.field.offset, member.length ?? 0, value ?? '', member.label);
        this.writeElement(view, members[++index].field, 0, bytes);
        continue;
      }
      this.writeMember(view, member, 0, value);
      if (!member.variable || value === undefined || value === null) continue;
      const count = members[++index].field;
      this.writeElement(view, count, 0, countFor(member, member.label, value, data?.[count.name]));
    }
  }

  /** An object for `read` to fill. */
  blank(): Payload {
    return blankOf(this.shown);
  }

  read(view: DataView, start: number, into: Payload, bytes = this.bytes): Payload {
    this.layout.measure(view, start, bytes);
    this.readStruct(view, start, this.members, 0, into);
    return into;
  }

  private readStruct(
    view: DataView,
    start: number,
    members: readonly PlacedMember[],
    place: number,
    into: Payload,
  ): void {
    for (let index = 0; index < members.length; index++) {
      const { name, field, length, variable, members: inner } = members[index];
      if (length === undefined && !inner) {
        into[name] = this.readValue(view, start, field, place);
        continue;
      }
      const last = into[name];
      if (length === undefined) {
        this.readStruct(view, start, inner ?? [], place, last as Payload);
      } else if (variable?.kind === 'list') {
        const size = Math.min(this.readElement(view, start, members[index + 1].field, 0), length);
        this.readList(view, start, members[variable.exact ? index++ : index], size, last as unknown[]);
      } else if (variable?.text) {
        const bytes = Math.min(this.readElement(view, start, members[++index].field, 0), length);
        into[name] = readText(
          view,
          start + this.layout.starts[field.index],
          bytes,
          typeof last === 'string' ? last : '',
        );
      } else {
        this.readArray(view, start, members[index], place, last as NumberArray);
      }
    }
  }

  private readList(view: DataView, start: number, member: PlacedMember, size: number, list: unknown[]): void {
    const { field, members, variable } = member;
    setSize(list, size);
    if (!variable?.exact) return this.readArray(view, start, member, 0, list);
    if (list.length > size) list.length = size;
    for (let i = 0; i < size; i++) {
      if (members) this.readStruct(view, start, members, i, (list[i] ??= blankOf(members)) as Payload);
      else list[i] = this.readValue(view, start, field, i);
    }
  }

  private readArray(
    view: DataView,
    start: number,
    member: PlacedMember,
    place: number,
    into: NumberArray | unknown[],
  ): void {
    const { field, members, length = 0 } = member;
    const first = place * length;
    if (members) {
      for (let i = 0; i < length; i++) this.readStruct(view, start, members, first + i, into[i] as Payload);
      return;
    }
    const stored = Math.min(length, this.layout.lengths[field.index]);
    for (let i = 0; i < stored; i++) into[i] = this.readElement(view, start, field, first + i);
    if (stored < length) (into as NumberArray).fill(unusedValue(field), stored);
  }

  private writeMember(view: DataView, member: PlacedMember, place: number, value: unknown): void {
    const { field, length, members, label } = member;
    if (length === undefined) {
      if (members) this.writeStruct(view, members, label, place, value);
      else this.writeElement(view, field, place, value);
    } else if (members) {
      const list = asStructList(value ?? NO_VALUES, length, label);
      for (let i = 0; i < length; i++) this.writeStruct(view, members, label, place * length + i, list[i]);
    } else {
      const list = asList(value ?? NO_VALUES, length, label);
      for (let i = 0; i < list.length; i++) this.writeElement(view, field, place * length + i, list[i]);
      const size = TYPE_BYTES[field.type];
      writeZeros(view, field.offset + (place * length + list.length) * size, (length - list.length) * size);
    }
  }

  private writeStruct(
    view: DataView,
    members: readonly PlacedMember[],
    label: string,
    place: number,
    value: unknown,
  ): void {
    const data = value === undefined || value === null ? undefined : asStruct(value, members, label);
    for (let index = 0; index < members.length; index++)
      this.writeMember(view, members[index], place, data?.[members[index].name]);
  }

  private writeElement(view: DataView, field: PlacedField, element: number, value: unknown): void {
    const at = field.offset + element * TYPE_BYTES[field.type];
    if (field.enum) checkEnum(value ?? 0, field.enum, field.label);
    if (field.type === 'bool') view.setUint8(at, value ? 1 : 0);
    else if (!isReference(field.type)) writeNumber(view, at, field.type, saturate(Number(value ?? 0), field));
    else if (typeof value === 'bigint') view.setBigUint64(at, value, true);
    else this.handles.writeHandle(view, at, value as number);
  }

  private readValue(view: DataView, start: number, field: PlacedField, element: number): number | boolean {
    const value = this.readElement(view, start, field, element);
    return field.type === 'bool' ? value !== 0 : value;
  }

  private readElement(view: DataView, start: number, field: PlacedField, element: number): number {
    const { starts, lengths } = this.layout;
    if (element >= lengths[field.index]) return unusedValue(field);
    const at = start + starts[field.index] + element * TYPE_BYTES[field.type];
    return isReference(field.type) ? this.handles.resolveAt(view, at) : readNumber(view, at, field.type);
  }
}
