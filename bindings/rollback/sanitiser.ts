import { recordBytes, type Schema } from '../../schema/model.js';
import type { Core } from '../core.js';
import { descriptionBytes, DescriptionWriter, RECORD_DESC_BYTES } from '../description.js';
import type { CoreExports } from '../exports.js';
import { instantiate, type Instance } from '../module.js';

const MAX_PAYLOAD_BYTES = 1024;

const roomBytes = (schema: Schema): number => MAX_PAYLOAD_BYTES + descriptionBytes(schema, 0);

/** `rt_input_sanitise`, over one payload at a time. */
export class Sanitiser {
  /** The payload, for writing its fields. */
  readonly view: DataView;
  /** The payload, at the length of each input type. */
  readonly payloads: readonly Uint8Array[];
  private readonly exports: CoreExports;
  private readonly inputs: number;

  private constructor(schema: Schema, { exports, buffer, heapStart }: Instance) {
    this.exports = exports;
    this.view = new DataView(buffer, heapStart, MAX_PAYLOAD_BYTES);
    this.payloads = schema.inputs.map((input) => new Uint8Array(buffer, heapStart, recordBytes(input)));
    this.inputs = new DescriptionWriter(buffer, heapStart + MAX_PAYLOAD_BYTES).writeRecords(schema.inputs);
  }

  /** One in the scratch memory of a world. */
  static within(core: Core): Sanitiser {
    const { schema, exports, buffer } = core;
    return new Sanitiser(schema, { exports, buffer, heapStart: core.allocScratch(roomBytes(schema)) });
  }

  /** One in an instance of its own, with no world. */
  static async alone(module: WebAssembly.Module, schema: Schema): Promise<Sanitiser> {
    return new Sanitiser(schema, await instantiate(module, roomBytes(schema)));
  }

  sanitise(type: number): Uint8Array {
    this.exports.rt_input_sanitise(this.inputs + type * RECORD_DESC_BYTES, this.view.byteOffset);
    return this.payloads[type];
  }
}
