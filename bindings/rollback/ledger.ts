import { type Pointer, rt_event, rt_stream } from '../../wasm/abi.generated.js';
import { STAGING_BYTES, type Core } from '../core.js';

export const StreamKind = {
  Predicted: rt_stream.predicted,
  Verified: rt_stream.verified,
  Cancelled: rt_stream.cancelled,
} as const;

/** `retick/signals.h`. After `next`, the getters describe the event to deliver. */
export class Ledger {
  /** Where a payload is written before `emit`. */
  readonly outgoing: DataView;
  private event: Pointer<'rt_event'> = 0;

  constructor(private readonly core: Core) {
    this.outgoing = new DataView(core.buffer, core.staging, STAGING_BYTES);
  }

  emit(type: number, payloadBytes: number, identityBytes: number, name: string): void {
    const { exports, world, staging } = this.core;
    const code = exports.rt_signal_emit_identified(world, type, staging, payloadBytes, identityBytes);
    if (code !== 0) throw this.core.error(code, `Cannot emit ${name}`);
  }

  next(): boolean {
    this.event = this.core.exports.rt_signal_next(this.core.world);
    return this.event !== 0;
  }

  get id(): number {
    return this.core.words[(this.event + rt_event.id_u32) >> 2];
  }

  get tick(): number {
    return this.core.words[(this.event + rt_event.tick_u32) >> 2];
  }

  get type(): number {
    return this.core.words[(this.event + rt_event.type_u32) >> 2];
  }

  get stream(): number {
    return this.core.view.getUint16(this.event + rt_event.stream_u16, true);
  }

  get late(): boolean {
    return this.core.view.getUint16(this.event + rt_event.late_u16, true) !== 0;
  }

  readPayload(codec: { read(view: DataView, start: number): unknown }): unknown {
    return codec.read(this.core.view, this.event + rt_event.payload_u8);
  }

  get backlogged(): boolean {
    return this.core.exports.rt_signals_backlogged(this.core.world) !== 0;
  }

  muteBefore(tick: number): void {
    this.core.exports.rt_signals_mute_before(this.core.world, tick);
  }
}
