import { type InputSchema, recordBytes } from '../../../schema/model.js';
import { Control, type LogEntry, SERVER_SLOT } from '../../simulation/inputs/log-entry.js';
import { payloadFits } from '../../simulation/payloads/payload-layout.js';
import { Damage } from './file-errors.js';
import type { MatchHeader } from './match-header.js';
import { uint32At, uint32Bytes, viewOf } from './record-file.js';

/** Bounds the ticks that a few bytes can ask a reader to simulate. */
export const MAX_SPAN_TICKS = 1024;

const SPAN_BYTES = 8;
const ENTRY_BYTES = 9;
/** Added to an entry's tick if its payload is trimmed. The payload's size then comes before it. */
const TRIMMED = 0x8000;
const SIZE_BYTES = 2;

/** All the inputs of the ticks from `afterTick + 1` to `lastTick`, in tick order. */
export interface LogSpan {
  readonly afterTick: number;
  readonly lastTick: number;
  readonly entries: readonly LogEntry[];
}

/** Converts spans of one match's log to and from record bodies. */
export class LogSpanCodec {
  private readonly payloadBytes: readonly number[];
  private readonly inputs: readonly InputSchema[];
  private readonly maxPlayers: number;

  constructor({ schema, config }: MatchHeader) {
    this.payloadBytes = schema.inputs.map(recordBytes);
    this.inputs = schema.inputs;
    this.maxPlayers = config.maxPlayers;
  }

  fits(type: number, payload: Uint8Array): boolean {
    if (payload.length === this.bytesOf(type)) return true;
    return type in this.inputs && payloadFits(this.inputs[type], payload);
  }

  encode({ afterTick, lastTick, entries }: LogSpan): Uint8Array {
    const size = entries.reduce(
      (bytes, entry) => bytes + this.headBytesOf(entry) + entry.payload.length,
      SPAN_BYTES,
    );
    const body = new Uint8Array(size);
    const view = viewOf(body);
    body.set(uint32Bytes(afterTick, lastTick));
    let offset = SPAN_BYTES;
    for (const entry of entries) {
      const { tick, slot, type, seq, payload } = entry;
      const headBytes = this.headBytesOf(entry);
      view.setUint16(offset, tick - afterTick + (headBytes > ENTRY_BYTES ? TRIMMED : 0), true);
      view.setUint8(offset + 2, slot);
      view.setUint16(offset + 3, type, true);
      view.setUint32(offset + 5, seq, true);
      if (headBytes > ENTRY_BYTES) view.setUint16(offset + ENTRY_BYTES, payload.length, true);
      body.set(payload, offset + headBytes);
      offset += headBytes + payload.length;
    }
    return body;
  }

  decode(body: Uint8Array): LogSpan {
    const afterTick = uint32At(body, 0);
    const lastTick = uint32At(body, 4);
    if (lastTick <= afterTick || lastTick - afterTick > MAX_SPAN_TICKS) {
      throw new Damage(`it must cover 1 to ${MAX_SPAN_TICKS} ticks, not ${afterTick + 1} to ${lastTick}`);
    }
    const view = viewOf(body);
    const entries: LogEntry[] = [];
    let earliestTick = afterTick + 1;
    for (let offset = SPAN_BYTES; offset < body.length;) {
      const isTrimmed = body[offset + 1] << 8 >= TRIMMED;
      const start = offset + ENTRY_BYTES + (isTrimmed ? SIZE_BYTES : 0);
      if (start > body.length) throw new Damage('it ends inside an input');
      const tick = afterTick + (view.getUint16(offset, true) % TRIMMED);
      const slot = view.getUint8(offset + 2);
      const type = view.getUint16(offset + 3, true);
      const seq = view.getUint32(offset + 5, true);
      const bytes = this.bytesOf(type);
      if (bytes === undefined) throw new Damage(`the schema has no input number ${type}`);
      if (tick < earliestTick || tick > lastTick)
        throw new Damage(`an input of tick ${tick} is out of place`);
      if (slot >= this.maxPlayers && slot !== SERVER_SLOT) throw new Damage(`the match has no slot ${slot}`);
      offset = start + (isTrimmed ? view.getUint16(start - SIZE_BYTES, true) : bytes);
      if (offset > body.length) throw new Damage('it ends inside an input');
      const payload = body.subarray(start, offset);
      if (!this.fits(type, payload))
        throw new Damage(`an input of tick ${tick} does not have the size that its lengths give`);
      entries.push({ tick, slot, type, seq, payload });
      earliestTick = tick;
    }
    return { afterTick, lastTick, entries };
  }

  /** The size of a whole payload of this type, or nothing if the schema has no such type. */
  private bytesOf(type: number): number | undefined {
    return type >= Control.Join ? 0 : this.payloadBytes[type];
  }

  private headBytesOf({ type, payload }: LogEntry): number {
    return payload.length === this.bytesOf(type) ? ENTRY_BYTES : ENTRY_BYTES + SIZE_BYTES;
  }
}
