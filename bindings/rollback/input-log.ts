import { type Pointer, rt_input } from '../../wasm/abi.generated.js';
import { asRow } from '../columns.js';
import { STAGING_BYTES, type Core } from '../core.js';

/** `retick/inputs.h`. After `collect` or `findOnTick`, the `…At` methods describe what was found. */
export class InputLog {
  private readonly found: Pointer<'rt_input'>;

  constructor(private readonly core: Core) {
    this.found = core.exports.rt_inputs_found(core.world);
  }

  get room(): number {
    return this.core.exports.rt_input_room(this.core.world);
  }

  add(tick: number, slot: number, type: number, seq: number, payload: Uint8Array): void {
    const { exports, world, staging, bytes } = this.core;
    if (payload.length <= STAGING_BYTES) bytes.set(payload, staging);
    const code = exports.rt_input_add(
      world,
      asRow(tick),
      asRow(slot),
      asRow(type),
      seq,
      staging,
      payload.length,
    );
    if (code !== 0) throw this.core.error(code, `Cannot add input ${type} of slot ${slot} on tick ${tick}`);
  }

  remove(tick: number, slot: number, type: number, seq: number): void {
    const code = this.core.exports.rt_input_remove(
      this.core.world,
      asRow(tick),
      asRow(slot),
      asRow(type),
      seq,
    );
    if (code !== 0)
      throw this.core.error(code, `Cannot remove input ${type} of slot ${slot} on tick ${tick}`);
  }

  isPresent(slot: number): boolean {
    return this.core.exports.rt_player_present(this.core.world, asRow(slot)) !== 0;
  }

  collect(type: number): number {
    return this.core.exports.rt_inputs_collect(this.core.world, type);
  }

  findOnTick(tick: number): number {
    return this.core.exports.rt_inputs_on_tick(this.core.world, asRow(tick));
  }

  slotAt(index: number): number {
    return this.wordOf(index, rt_input.slot_u32);
  }

  typeAt(index: number): number {
    return this.wordOf(index, rt_input.type_u32);
  }

  seqAt(index: number): number {
    return this.wordOf(index, rt_input.seq_u32) >>> 0;
  }

  readPayloadAt<Data>(
    index: number,
    codec: { read(view: DataView, start: number, into: Data, bytes: number): unknown },
    into: Data,
  ): void {
    codec.read(this.core.view, this.wordOf(index, rt_input.payload_ptr), into, this.bytesAt(index));
  }

  copyPayloadAt(index: number): Uint8Array {
    const payload = this.wordOf(index, rt_input.payload_ptr);
    return this.core.bytes.slice(payload, payload + this.bytesAt(index));
  }

  private bytesAt(index: number): number {
    return this.wordOf(index, rt_input.payload_bytes_u32);
  }

  private wordOf(index: number, offset: number): number {
    return this.core.words[(this.found + index * rt_input.sizeof + offset) >> 2];
  }
}
