import { RetickError } from '../../../bindings/errors.js';
import {
  enumMembers,
  type FieldSchema,
  fieldBytes,
  recordBytes,
  type RecordSchema,
  type ScalarType,
  type Schema,
  stateRecords,
  TYPE_BYTES,
} from '../../../schema/model.js';
import { printable } from '../../../schema/problems.js';
import { Control, type LogEntry } from '../../simulation/inputs/log-entry.js';
import type { PropertyOwner } from '../../simulation/inputs/properties.js';
import { layoutOf } from '../../simulation/payloads/payload-layout.js';

const FIX16_ONE = 65_536;
const NO_FIELD = 0xffff;
const ACCESSORS = {
  int8: 'Int8',
  int16: 'Int16',
  int32: 'Int32',
  uint8: 'Uint8',
  uint16: 'Uint16',
  uint32: 'Uint32',
  float32: 'Float32',
  float64: 'Float64',
  fix16: 'Int32',
  bool: 'Uint8',
} as const;

const isNumeric = (type: ScalarType): type is keyof typeof ACCESSORS => type in ACCESSORS;
const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const scaleOf = (type: ScalarType): number => (type === 'fix16' ? FIX16_ONE : 1);

function isHeirOf(heir: RecordSchema | FieldSchema, { name }: RecordSchema | FieldSchema): boolean {
  return heir.name === name || (heir.renamedFrom?.includes(name) ?? false);
}

function offsetOf({ fields }: RecordSchema, field: FieldSchema): number {
  return fields.slice(0, fields.indexOf(field)).reduce((bytes, earlier) => bytes + fieldBytes(earlier), 0);
}

/** Gives the inputs of one schema to another, by the names of the inputs and their fields. */
export class InputTranslator {
  /** The inputs, and the `Input.field`s, that have lost a value so far. */
  readonly losses = new Set<string>();
  /** The new type of each old one, or -1. */
  readonly types: readonly number[];
  private readonly fieldIds: readonly number[];

  constructor(
    private readonly from: Schema,
    private readonly to: Schema,
  ) {
    this.types = from.inputs.map((old) =>
      to.inputs.findIndex((input) => isHeirOf(input, old) && input.held === old.held),
    );
    const [before, after] = [from, to].map((schema) =>
      stateRecords(schema).flatMap((record) => record.fields.map((field) => ({ record, field }))),
    );
    this.fieldIds = before.map((old) =>
      after.findIndex(({ record, field }) => isHeirOf(record, old.record) && isHeirOf(field, old.field)),
    );
  }

  entries(entries: readonly LogEntry[]): LogEntry[] {
    return entries.flatMap((entry) => {
      if (entry.type >= Control.Join || this.from.hash === this.to.hash) return entry;
      const type = this.types[entry.type];
      if (type >= 0) {
        const whole = this.payload(entry.type, layoutOf(this.from.inputs[entry.type]).expand(entry.payload));
        return { ...entry, type, payload: layoutOf(this.to.inputs[type]).withoutZeros(whole) };
      }
      this.losses.add(this.from.inputs[entry.type].name);
      return [];
    });
  }

  /** Undefined if either schema has no such properties. Throws for a payload that does not fit the old one. */
  properties(owner: PropertyOwner, bytes: Uint8Array): Uint8Array | undefined {
    const type = this.from.inputs.findIndex(({ properties }) => properties === owner);
    if (type < 0) return undefined;
    if (bytes.length !== recordBytes(this.from.inputs[type]))
      throw new RetickError('BadValue', 'The saved properties do not fit their schema.');
    if (this.to.inputs[this.types[type]]?.properties === owner) return this.payload(type, bytes);
    this.losses.add(this.from.inputs[type].name);
    return undefined;
  }

  /** Throws unless all that has been lost is among `dropped`. */
  approve(dropped: readonly string[]): void {
    const lost = [...this.losses].filter((name) => !dropped.includes(name));
    if (lost.length === 0) return;
    const message = `The saved inputs or properties would lose values. To accept that, add ${JSON.stringify(lost)} to dropped.`;
    throw new RetickError('SnapshotLoss', printable(message));
  }

  /** For a whole payload of an old type that has a new one. The result is not sanitised. */
  payload(oldType: number, bytes: Uint8Array): Uint8Array {
    const [old, input] = [this.from.inputs[oldType], this.to.inputs[this.types[oldType]]];
    const payload = new Uint8Array(recordBytes(input));
    for (const field of old.fields) {
      const values = bytes.subarray(offsetOf(old, field)).subarray(0, fieldBytes(field));
      const heir = input.fields.find((candidate) => isHeirOf(candidate, field));
      const place = heir && payload.subarray(offsetOf(input, heir)).subarray(0, fieldBytes(heir));
      const kept = heir && place ? copyValues(field.type, values, heir.type, place) : !values.some(Boolean);
      const isMeant =
        !heir || !place || renumber(place, enumMembers(this.from, field), enumMembers(this.to, heir));
      if (!kept || !isMeant) this.losses.add(`${input.name}.${field.name}`);
      // `FieldWriteSystem` knows a field by its place in the schema.
      if (place && old.name === 'FieldWrite' && field.name === 'field' && place.length === 2) {
        const id = this.fieldIds.at(viewOf(place).getUint16(0, true)) ?? -1;
        viewOf(place).setUint16(0, id < 0 ? NO_FIELD : id, true);
      }
    }
    return payload;
  }
}

/** Gives the values of an enum their new numbers, by name. False if one has gone, which leaves the first member. */
function renumber(values: Uint8Array, before: readonly string[], after: readonly string[]): boolean {
  if (after.length === 0) return true;
  const places = Array.from(values, (value) =>
    before.length > 0 ? after.indexOf(before[value]) : value < after.length ? value : -1,
  );
  values.set(places.map((place) => Math.max(place, 0)));
  return !places.includes(-1);
}

/** False if a value has changed or been cut. */
function copyValues(fromType: ScalarType, from: Uint8Array, toType: ScalarType, to: Uint8Array): boolean {
  const count = Math.min(from.length / TYPE_BYTES[fromType], to.length / TYPE_BYTES[toType]);
  let exact = !from.subarray(count * TYPE_BYTES[fromType]).some(Boolean);
  if (fromType === toType) to.set(from.subarray(0, to.length));
  else if (!isNumeric(fromType) || !isNumeric(toType)) exact = !from.some(Boolean);
  else {
    for (let i = 0; i < count; i++) {
      const stored = viewOf(from)[`get${ACCESSORS[fromType]}`](i * TYPE_BYTES[fromType], true);
      const value = (stored / scaleOf(fromType)) * scaleOf(toType);
      viewOf(to)[`set${ACCESSORS[toType]}`](i * TYPE_BYTES[toType], value, true);
      exact &&= viewOf(to)[`get${ACCESSORS[toType]}`](i * TYPE_BYTES[toType], true) === value;
    }
  }
  return exact;
}
