import { RetickError } from '../../../bindings/errors.js';
import { loadCoreModule } from '../../../bindings/module.js';
import { Sanitiser } from '../../../bindings/rollback/sanitiser.js';
import type { Schema } from '../../../schema/model.js';
import { RecordCodec, type Handles, type Payload } from '../payloads/record-codec.js';
import { placeInSchema } from '../world/world.js';
import type { InputClass } from './input.js';

/** Where there is no world, no row means anything. A handle can still be sent, as a bigint. */
export const NO_ENTITIES: Handles = {
  writeHandle: (view, at) => view.setBigUint64(at, 0n),
  resolveAt: () => -1,
};

/** Turns a schema's inputs into the bytes that travel, and back. A type is an input's place in the schema. */
export class InputCodec {
  private readonly records: readonly RecordCodec[];
  private readonly types = new Map<InputClass, number>();

  /** @internal */
  constructor(
    readonly schema: Schema,
    private readonly sanitiser: Sanitiser,
    handles: Handles,
  ) {
    this.records = schema.inputs.map((input) => new RecordCodec(input, handles));
  }

  /** One that needs no runner. */
  static async create(schema: Schema): Promise<InputCodec> {
    return new InputCodec(schema, await Sanitiser.alone(await loadCoreModule(), schema), NO_ENTITIES);
  }

  typeOf(Kind: InputClass): number {
    let type = this.types.get(Kind);
    if (type === undefined) this.types.set(Kind, (type = placeInSchema(this.schema, 'inputs', Kind)));
    return type;
  }

  /** The size of a whole payload. One that leaves out elements which are not in use is smaller. */
  bytesOf(type: number): number {
    return this.record(type).bytes;
  }

  /** Sanitised bytes, which are the caller's to keep. */
  encode(type: number, data: object | undefined): Uint8Array {
    return this.encodeBriefly(type, data).slice();
  }

  /** @internal For an event that the engine sends by itself: takes those of `facts` that the schema has a field for. */
  encodeDeclared(type: number, facts: Payload): Uint8Array {
    const declared = this.schema.inputs[type].fields
      .filter(({ name }) => Object.hasOwn(facts, name))
      .map(
        ({ name, enum: named }) =>
          [name, named ? Math.min(Number(facts[name]), named.size - 1) : facts[name]] as const,
      );
    return this.encode(type, Object.fromEntries(declared));
  }

  /** @internal What `encode` gives, without allocating. It is valid until this codec is next used. */
  encodeBriefly(type: number, data: object | undefined): Uint8Array {
    return this.sanitiser.take(this.record(type).layout.trim(this.encodeWhole(type, data)));
  }

  /** @internal The same, with the elements that are not in use. */
  encodeWhole(type: number, data: object | undefined): Uint8Array {
    const record = this.record(type);
    record.write(this.sanitiser.view, data as Payload | undefined);
    this.sanitiser.sanitise(type, record.bytes);
    return this.sanitiser.take(record.bytes);
  }

  /** What a system would see of the payload. */
  decode(type: number, payload: Uint8Array): Payload {
    this.sanitisedCopy(type, payload);
    return this.record(type).read(this.sanitiser.view, 0, this.record(type).blank(), payload.length);
  }

  sanitise(type: number, payload: Uint8Array): void {
    payload.set(this.sanitisedCopy(type, payload));
  }

  /** @internal */
  record(type: number): RecordCodec {
    const record: RecordCodec | undefined = this.records[type];
    if (!record) throw new RetickError('BadInput', `The schema has no input number ${type}.`);
    return record;
  }

  private sanitisedCopy(type: number, payload: Uint8Array): Uint8Array {
    const { sanitiser } = this;
    const { length } = payload;
    const bytes = this.bytesOf(type);
    if (length <= bytes) sanitiser.bytes.set(payload);
    if (length <= bytes && sanitiser.sanitise(type, length)) return sanitiser.take(length);
    const { name } = this.schema.inputs[type];
    throw new RetickError(
      'BadInput',
      `${name} takes ${bytes} bytes, less what its lengths leave out, not ${length}.`,
    );
  }
}
