import { STAGING_BYTES, type Core } from '../core.js';

/** `rt_stream`. */
export const StreamKind = { Predicted: 1, Verified: 2, Cancelled: 3 } as const;

/** `RT_EVENT_REACH_TICKS`. */
export const EVENT_REACH_TICKS = 8;

/** `retick/signals.h`. After `next`, the getters describe the event to deliver. */
export class Ledger {
  /** Where a payload is written before `emit`. */
  readonly outgoing: DataView;
  /** Payloads are read from this, at `payload`. */
  readonly view: DataView;
  private event = 0;

  constructor(private readonly core: Core) {
    this.outgoing = new DataView(core.buffer, core.staging, STAGING_BYTES);
    this.view = core.view;
  }

  emit(type: number, payloadBytes: number, identityBytes: number, name: string): void {
    const { exports, world, staging } = this.core;
    const code = exports.rt_signal_emit_identified(world, type, staging, payloadBytes, identityBytes);
    if (code !== 0) throw this.core.error(code, `Cannot emit ${name}`);
  }

  next(): boolean {
    this.event = this.core.exports.rt_signal_next(this.core.world) >> 2;
    return this.event !== 0;
  }

  get id(): number {
    return this.core.words[this.event];
  }

  get tick(): number {
    return this.core.words[this.event + 1];
  }

  get type(): number {
    return this.core.words[this.event + 2];
  }

  get stream(): number {
    return this.core.words[this.event + 3] & 0xffff;
  }

  get late(): boolean {
    return this.core.words[this.event + 3] >>> 16 !== 0;
  }

  get payload(): number {
    return (this.event + 6) * 4;
  }

  get backlogged(): boolean {
    return this.core.exports.rt_signals_backlogged(this.core.world) !== 0;
  }

  muteBefore(tick: number): void {
    this.core.exports.rt_signals_mute_before(this.core.world, tick);
  }
}
