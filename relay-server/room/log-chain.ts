import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { writeEntry } from '../../ts/network/protocol/stretch-field.js';
import { ByteWriter } from '../../ts/network/protocol/bytes.js';
import { type LogEntry, MAC_BYTES } from '../../ts/network/protocol/index.js';

const writer = new ByteWriter();

/** A running hash of the sealed log. A MAC over its head vouches for every tick so far. */
export class LogChain {
  constructor(
    private readonly key: Uint8Array,
    public head: Uint8Array,
  ) {}

  /** A stored room that has not begun does not know its first tick, so no tail may fit it unless that was 0. */
  beginAt(firstTick: number): void {
    if (firstTick > 0) this.head = createHash('sha256').update(this.head).update(`${firstTick}`).digest();
  }

  /** `entries` are one tick's, in order. */
  extend(entries: readonly LogEntry[]): void {
    if (entries.length === 0) return;
    writer.reset();
    for (const entry of entries) writeEntry(writer, entry, 0);
    this.head = createHash('sha256').update(this.head).update(writer.finish()).digest();
  }

  mac(epoch: number, sealedTick: number): Uint8Array {
    const hmac = createHmac('sha256', this.key).update(this.head).update(`${epoch} ${sealedTick}`);
    return hmac.digest().subarray(0, MAC_BYTES);
  }

  matches(mac: Uint8Array, epoch: number, sealedTick: number): boolean {
    return timingSafeEqual(mac, this.mac(epoch, sealedTick));
  }
}
