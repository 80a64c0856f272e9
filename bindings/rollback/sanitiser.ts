import { recordBytes, type Schema } from '../../schema/model.js';
import { type CoreExports, RT_MAX_PAYLOAD_BYTES, rt_record_desc } from '../../wasm/abi.generated.js';
import type { Core } from '../core.js';
import { descriptionBytes, DescriptionWriter } from '../description.js';
import { instantiate, type Instance } from '../module.js';

const roomBytes = (schema: Schema): number => RT_MAX_PAYLOAD_BYTES + descriptionBytes(schema, 0);

/** `rt_input_sanitise`, over one payload at a time. */
export class Sanitiser {
  /** The payload, for writing its fields. */
  readonly view: DataView;
  /** The payload, at the length of each input type. */
  readonly payloads: readonly Uint8Array[];
  private readonly exports: CoreExports;
  private readonly inputs: number;

  private constructor(schema: Schema, { exports, buffer, heapStart }: Omit<Instance, 'memory'>) {
    this.exports = exports;
    this.view = new DataView(buffer, heapStart, RT_MAX_PAYLOAD_BYTES);
    this.payloads = schema.inputs.map((input) => new Uint8Array(buffer, heapStart, recordBytes(input)));
    this.inputs = new DescriptionWriter(buffer, heapStart + RT_MAX_PAYLOAD_BYTES).writeRecords(schema.inputs);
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
    this.exports.rt_input_sanitise(this.inputs + type * rt_record_desc.sizeof, this.view.byteOffset);
    return this.payloads[type];
  }
}
