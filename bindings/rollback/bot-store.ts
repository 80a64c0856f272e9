import { type Pointer, rt_bot_input, RT_MAX_BOT_BYTES } from '../../wasm/abi.generated.js';
import type { Core } from '../core.js';

/** The same for every schema and number of slots, so that a snapshot still loads after either has changed. */
export const BOT_INPUT_BYTES = RT_MAX_BOT_BYTES;

const LAYOUT = 0;
const USED = 4;
const FLAGS = 8;
const RECORDS = FLAGS + 256;

export interface InputShape {
  /** Its whole size, at which a held one is kept. */
  readonly bytes: number;
  readonly held: boolean;
  fits(payload: DataView, start: number, bytes: number): boolean;
}

const sizeFor = (payloadBytes: number): number => rt_bot_input.sizeof + ((payloadBytes + 3) & ~3);

function writeHeader(view: DataView, at: number, slot: number, type: number, payloadBytes: number): void {
  view.setUint8(at + rt_bot_input.slot_u8, slot);
  view.setUint8(at + rt_bot_input.type_u8, type);
  view.setUint16(at + rt_bot_input.payload_bytes_u16, payloadBytes, true);
}

/**
 * What bots hold, and have sent for the next tick, in memory that rolls back: a byte of flags for each slot, and
 * `rt_bot_input`s by slot and type. Bytes past the last are zero.
 */
export class BotStore {
  private readonly state: number;
  private readonly first: number;
  /** The current tick's copy, which the core reads. */
  private readonly current: Pointer<'rt_bot_input'>;

  /** `layout` stands for the inputs' declarations. Records that were written under another are dropped. */
  constructor(
    private readonly core: Core,
    private readonly shapes: readonly InputShape[],
    private readonly layout: number,
  ) {
    this.state = core.allocState(RECORDS + BOT_INPUT_BYTES);
    this.first = this.state + RECORDS;
    this.current = core.allocScratch(BOT_INPUT_BYTES);
    core.exports.rt_inputs_supply(core.world, this.current, 0);
  }

  flagsOf(slot: number): number {
    return this.core.bytes[this.state + FLAGS + slot];
  }

  setFlags(slot: number, flags: number): void {
    this.core.bytes[this.state + FLAGS + slot] = flags;
  }

  /** Empties a store that was loaded from another schema, or is damaged. False if it had to. */
  keepIfSound(): boolean {
    const { view, bytes } = this.core;
    const { first, end } = this;
    let at = first;
    if (view.getInt32(this.state + LAYOUT, true) === this.layout && end <= first + BOT_INPUT_BYTES) {
      while (at < end && at + this.sizeAt(at) <= end && this.isSoundAt(at)) at += this.sizeAt(at);
      if (at === end) return true;
    }
    view.setInt32(this.state + LAYOUT, this.layout, true);
    bytes.fill(0, first, first + BOT_INPUT_BYTES);
    this.end = first;
    return false;
  }

  /** Replaces a held value, or adds an input after the slot's others of its type. False if there is no room. */
  put(slot: number, type: number, payload?: Uint8Array): boolean {
    const { view, bytes } = this.core;
    const { end } = this;
    const { held } = this.shapes[type];
    let at = this.first;
    for (; at < end; at += this.sizeAt(at)) {
      const order = this.slotAt(at) - slot || this.typeAt(at) - type;
      if (order > 0) break;
      if (order < 0 || !held) continue;
      if (payload) bytes.set(payload, at + rt_bot_input.sizeof);
      return true;
    }
    const payloadBytes = payload?.length ?? this.shapes[type].bytes;
    const size = sizeFor(payloadBytes);
    if (end + size > this.first + BOT_INPUT_BYTES) return false;
    bytes.copyWithin(at + size, at, end).fill(0, at, at + size);
    writeHeader(view, at, slot, type, payloadBytes);
    if (payload) bytes.set(payload, at + rt_bot_input.sizeof);
    this.end = end + size;
    return true;
  }

  removeSlot(slot: number): void {
    this.remove(slot, false);
  }

  /** Makes these the inputs of the tick that has begun, and keeps only the held ones for the next. */
  supply(): void {
    const { exports, world, bytes } = this.core;
    bytes.copyWithin(this.current, this.first, this.end);
    exports.rt_inputs_supply(world, this.current, this.end - this.first);
    this.remove(-1, true);
  }

  private get end(): number {
    return this.first + this.core.view.getUint32(this.state + USED, true);
  }

  private set end(end: number) {
    this.core.view.setUint32(this.state + USED, end - this.first, true);
  }

  private remove(slot: number, allOrdinary: boolean): void {
    const { bytes } = this.core;
    const { end } = this;
    let kept = this.first;
    for (let at = kept, size; at < end; at += size) {
      const type = this.typeAt(at);
      size = this.sizeAt(at);
      if (this.slotAt(at) === slot || (allOrdinary && !this.shapes[type].held)) continue;
      if (kept < at) bytes.copyWithin(kept, at, at + size);
      kept += size;
    }
    bytes.fill(0, kept, end);
    this.end = kept;
  }

  private isSoundAt(at: number): boolean {
    const shape = this.shapes.at(this.typeAt(at));
    if (!shape || this.slotAt(at) >= this.core.settings.maxPlayers) return false;
    const bytes = this.payloadBytesAt(at);
    return shape.held ? bytes === shape.bytes : shape.fits(this.core.view, at + rt_bot_input.sizeof, bytes);
  }

  private slotAt(at: number): number {
    return this.core.bytes[at + rt_bot_input.slot_u8];
  }

  private typeAt(at: number): number {
    return this.core.bytes[at + rt_bot_input.type_u8];
  }

  private payloadBytesAt(at: number): number {
    return this.core.view.getUint16(at + rt_bot_input.payload_bytes_u16, true);
  }

  private sizeAt(at: number): number {
    return sizeFor(this.payloadBytesAt(at));
  }
}

export interface BotRecord {
  readonly slot: number;
  readonly type: number;
  readonly payload: Uint8Array;
}

/** The alignment of all that is reserved in the state. */
const STATE_ALIGNMENT = 8;

/** A `BotStore` in a world with no systems to say where it is. It is found by its `layout`, which is a digest. */
export class StoredBots {
  private readonly view: DataView;

  private constructor(private readonly bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  static find(heap: Uint8Array, layout: number): StoredBots | undefined {
    const view = new DataView(heap.buffer, heap.byteOffset, heap.length);
    for (let at = 0; at + RECORDS + BOT_INPUT_BYTES <= heap.length; at += STATE_ALIGNMENT) {
      if (view.getInt32(at + LAYOUT, true) === layout && view.getUint32(at + USED, true) <= BOT_INPUT_BYTES)
        return new StoredBots(heap.subarray(at, at + RECORDS + BOT_INPUT_BYTES));
    }
    return undefined;
  }

  flagsOf(slot: number): number {
    return this.bytes[FLAGS + slot];
  }

  /** Copies of the records, or undefined if they are damaged. */
  read(): BotRecord[] | undefined {
    const { view, bytes } = this;
    const end = RECORDS + view.getUint32(USED, true);
    const records: BotRecord[] = [];
    let at = RECORDS;
    while (at + rt_bot_input.sizeof <= end) {
      const start = at + rt_bot_input.sizeof;
      const length = view.getUint16(at + rt_bot_input.payload_bytes_u16, true);
      const payload = bytes.slice(start, start + length);
      records.push({
        slot: bytes[at + rt_bot_input.slot_u8],
        type: bytes[at + rt_bot_input.type_u8],
        payload,
      });
      at += sizeFor(length);
    }
    return at === end ? records : undefined;
  }

  /** Replaces them, unless they would not fit. */
  write(layout: number, records: readonly BotRecord[]): void {
    const { view, bytes } = this;
    const used = records.reduce((sum, { payload }) => sum + sizeFor(payload.length), 0);
    if (used > BOT_INPUT_BYTES) return;
    view.setInt32(LAYOUT, layout, true);
    view.setUint32(USED, used, true);
    bytes.fill(0, RECORDS);
    let at = RECORDS;
    for (const { slot, type, payload } of [...records].sort((a, b) => a.slot - b.slot || a.type - b.type)) {
      writeHeader(view, at, slot, type, payload.length);
      bytes.set(payload, at + rt_bot_input.sizeof);
      at += sizeFor(payload.length);
    }
  }
}
