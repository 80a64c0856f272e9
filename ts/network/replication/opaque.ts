import { checkOptionKeys } from '../../../bindings/check-options.js';
import { isReference, newArray, type NumberArray, type NumberType } from '../../../bindings/columns.js';
import { RetickError } from '../../../bindings/errors.js';
import type { CoreReplicator, FieldPlane } from '../../../bindings/replication/replicator.js';
import { closest } from '../../../schema/suggest.js';

/** The game's own encoding of a field. Neither function may keep its argument. */
export interface OpaqueCodec {
  /** Gets the elements in use, and gives at most the field's `maxBytes`. */
  encode(value: NumberArray): Uint8Array;
  /** Gives the elements back, or throws if the bytes are wrong. */
  decode(bytes: Uint8Array): ArrayLike<number>;
}

/** By `Record.field`. */
export type OpaqueCodecs = Readonly<Record<string, OpaqueCodec>>;

export interface OpaqueValue {
  readonly elements: NumberArray;
  readonly count: number;
}

/** A codec may have members of its own, so a misspelling shows as a function that it lacks. */
function checkCodec(field: string, codec: Partial<OpaqueCodec> | undefined): void {
  for (const name of ['encode', 'decode'] as const) {
    if (typeof codec?.[name] === 'function') continue;
    const others = Object.keys(codec ?? {}).filter((key) => key !== 'encode' && key !== 'decode');
    const misspelt = closest(name, others);
    const advice = misspelt === undefined ? '' : ` Is "${misspelt}" meant to be it?`;
    throw new RetickError('BadValue', `The codec of ${field} has no function "${name}".${advice}`);
  }
}

/** Holds the game's codecs to what the schema declares. */
export class OpaqueFields {
  constructor(
    { fields }: CoreReplicator,
    private readonly codecs: OpaqueCodecs = {},
  ) {
    const opaque = fields.filter(({ schema }) => schema.replicate?.encoding === 'opaque');
    const names = Object.fromEntries(opaque.map(({ name }) => [name, true]));
    checkOptionKeys('`codecs`, which is for opaque fields,', codecs, names);
    for (const { name, schema } of opaque) {
      if (isReference(schema.type))
        throw new RetickError('BadValue', `${name} is a reference, which cannot be opaque.`);
      if (!Object.hasOwn(codecs, name))
        throw new RetickError('BadValue', `${name} is opaque, so it needs a codec.`);
      checkCodec(name, codecs[name]);
    }
  }

  readonly encode = ({ name, schema }: FieldPlane, value: NumberArray): Uint8Array => {
    const bytes = this.codecs[name].encode(value);
    const most = schema.replicate?.maxBytes ?? 0;
    if (bytes instanceof Uint8Array && bytes.length <= most) return bytes;
    throw new RetickError(
      'BadValue',
      `The codec of ${name} must give a Uint8Array of at most ${most} bytes.`,
    );
  };

  decode({ name, schema }: FieldPlane, bytes: Uint8Array): OpaqueValue {
    const { length = 1, variable } = schema;
    const elements = newArray(schema.type as NumberType, length);
    try {
      const value = this.codecs[name].decode(bytes);
      const partial = variable && (variable.kind !== 'option' || value.length === 0);
      if (partial ? !(value.length <= length) : value.length !== length)
        throw new RangeError(`it gave ${value.length} elements for a field of ${length}`);
      elements.set(value);
      return { elements, count: variable?.kind === 'option' ? Number(value.length > 0) : value.length };
    } catch (cause) {
      throw new RetickError('DeltaDamaged', `The codec of ${name} refused a value: ${String(cause)}`, {
        cause,
      });
    }
  }
}
