import type { Schema } from '../../schema/model.js';
import {
  type CoreExports,
  RT_MAX_INPUT_BYTES,
  RT_MAX_PAYLOAD_BYTES,
  rt_record_desc,
} from '../../wasm/abi.generated.js';
import type { Core } from '../core.js';
import { descriptionBytes, DescriptionWriter } from '../description.js';
import { instantiate, type Instance } from '../module.js';

const CACHED_LENGTHS = RT_MAX_PAYLOAD_BYTES + 1;

const roomBytes = (schema: Schema): number => RT_MAX_INPUT_BYTES + descriptionBytes(schema, 0);

/** `rt_input_sanitise`, over one payload at a time. */
export class Sanitiser {
  /** The payload, for writing its fields. */
  readonly view: DataView;
  readonly bytes: Uint8Array;
  /** Its first bytes, at recent lengths, so that a steady tick makes no new view. */
  private readonly starts: Uint8Array[];
  private readonly exports: CoreExports;
  private readonly inputs: number;

  private constructor(schema: Schema, { exports, buffer, heapStart }: Omit<Instance, 'memory'>) {
    this.exports = exports;
    this.view = new DataView(buffer, heapStart, RT_MAX_INPUT_BYTES);
    this.bytes = new Uint8Array(buffer, heapStart, RT_MAX_INPUT_BYTES);
    this.starts = new Array<Uint8Array>(CACHED_LENGTHS).fill(this.bytes);
    this.inputs = new DescriptionWriter(buffer, heapStart + RT_MAX_INPUT_BYTES).writeRecords(schema.inputs);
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

  /** False if `length` does not agree with the payload's counts. */
  sanitise(type: number, length: number): boolean {
    const input = this.inputs + type * rt_record_desc.sizeof;
    return this.exports.rt_input_sanitise(input, this.view.byteOffset, length) !== 0;
  }

  take(length: number): Uint8Array {
    const slot = length % CACHED_LENGTHS;
    if (this.starts[slot].length !== length) this.starts[slot] = this.bytes.subarray(0, length);
    return this.starts[slot];
  }
}
