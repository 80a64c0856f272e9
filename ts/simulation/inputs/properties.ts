// Properties are inputs from the server whose last value is kept, and can be changed a field at a time.
import { RetickError } from '../../../bindings/errors.js';
import { valueAt } from '../../../schema/members.js';
import { fieldBytes, type InputSchema, type Schema, varyingFields } from '../../../schema/model.js';
import { type Payload, RecordCodec } from '../payloads/record-codec.js';
import { NO_ENTITIES } from './input-codec.js';
import type { InputClass } from './input.js';

export type PropertyOwner = NonNullable<InputSchema['properties']>;

/** By slot. The room's are under `SERVER_SLOT`. */
export type PropertyPayloads = ReadonlyMap<number, Uint8Array>;

/** A change to some fields, so that two who change different ones do not undo each other. */
export interface PropertyPatch {
  /** Their places in the input. */
  readonly fields: readonly number[];
  /** A whole payload, of which only those fields count. */
  readonly payload: Uint8Array;
}

/** The bytes of a player's properties, or of a room's. Whoever keeps them sanitises them. */
export class PropertyCodec {
  readonly name: string;
  readonly owner: PropertyOwner;
  private readonly record: RecordCodec;

  constructor(
    private readonly input: InputSchema,
    readonly type: number,
  ) {
    this.name = input.name;
    this.owner = input.properties as PropertyOwner;
    this.record = new RecordCodec(input, NO_ENTITIES);
  }

  patchOf(values: object): PropertyPatch {
    if (typeof values !== 'object' || values === null)
      throw new RetickError('BadValue', `${this.name} takes an object of values.`);
    const payload = new Uint8Array(this.record.bytes);
    this.record.write(new DataView(payload.buffer), values as Payload);
    const { fields } = this.input;
    const varying = varyingFields(this.input);
    // An optional struct is given whole, as a list of them is.
    const isGiven = (index: number): boolean => {
      const { name } = fields[index];
      return valueAt(values, varying.includes(fields[index]) ? name.split('.')[0] : name) !== undefined;
    };
    const countsGiven = (index: number): boolean => !!fields[index - 1]?.variable && isGiven(index - 1);
    return { fields: [...fields.keys()].filter((index) => isGiven(index) || countsGiven(index)), payload };
  }

  fits({ fields, payload }: PropertyPatch): boolean {
    return payload.length === this.record.bytes && fields.every((index) => index < this.input.fields.length);
  }

  /** New bytes: those of `current`, or zeros, with the patch applied. */
  apply(current: Uint8Array | undefined, patch: PropertyPatch | undefined, slot: number): Uint8Array {
    const payload = new Uint8Array(this.record.bytes);
    if (current) payload.set(current);
    let start = 0;
    for (const [index, field] of this.input.fields.entries()) {
      const end = start + fieldBytes(field);
      if (patch?.fields.includes(index)) payload.set(patch.payload.subarray(start, end), start);
      start = end;
    }
    if (this.owner === 'player') payload[0] = slot;
    return payload;
  }

  read(payload: Uint8Array): Payload {
    const view = new DataView(payload.buffer, payload.byteOffset, payload.length);
    return this.record.read(view, 0, this.record.blank());
  }
}

/** The properties that a schema declares. */
export class PropertyCodecs {
  readonly player?: PropertyCodec;
  readonly room?: PropertyCodec;

  constructor({ inputs }: Pick<Schema, 'inputs'>) {
    for (const [type, input] of inputs.entries())
      if (input.properties) this[input.properties] = new PropertyCodec(input, type);
  }

  require(owner: PropertyOwner): PropertyCodec {
    const codec = this[owner];
    if (codec) return codec;
    throw new RetickError('NotInSchema', `The schema has no input with \`$properties: ${owner}\`.`);
  }

  of(Kind: InputClass | string): PropertyCodec {
    const name = typeof Kind === 'string' ? Kind : Kind?.schemaName;
    const codec = [this.player, this.room].find((candidate) => candidate && candidate.name === name);
    if (codec) return codec;
    throw new RetickError('NotInSchema', `The schema has no input ${name} that is marked \`$properties\`.`);
  }
}

/** For `emitServerEvent`, whose values would reach the systems and nobody else. */
export function refuseProperties({ name, properties }: InputSchema): void {
  if (properties) throw new RetickError('BadValue', `${name} holds properties. Use setProperties.`);
}
