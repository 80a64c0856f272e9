/** A datagram is its number, an acknowledgement, some messages with their lengths, and a checksum. */
import { ByteReader, ByteWriter } from './bytes.js';

/** Small enough for any path's packets, so that none is cut into fragments. */
export const MAX_DATAGRAM_BYTES = 1200;
const CHECKSUM_BYTES = 4;
/** `loss` follows about this many datagrams. */
const LOSS_MEMORY = 240;

export interface Datagram {
  /** How much of the opposite stream its sender has received. */
  readonly acknowledged: number;
  readonly messages: readonly Uint8Array[];
}

const writer = new ByteWriter();

/** FNV-1a. A lane need not guard its bytes, and one changed input would be a desync. */
function checksumOf(bytes: Uint8Array, length: number): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < length; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  return hash >>> 0;
}

/** Numbers the datagrams that go out on a lane, and lets in only those that are whole and newer than the last. */
export class DatagramChannel {
  /** How many of the other end's never came, or came damaged or too late; and their share of late. */
  lostCount = 0;
  loss = 0;
  private sentNumber = 0;
  private receivedNumber = 0;

  /** Gives the bytes for `Lane.send`, or undefined if they would be too many. */
  seal({ acknowledged, messages }: Datagram): Uint8Array | undefined {
    if (messages.some((message) => message.length > MAX_DATAGRAM_BYTES)) return undefined;
    writer.reset();
    writer.varint(this.sentNumber + 1);
    writer.varint(acknowledged);
    for (const message of messages) {
      writer.varint(message.length);
      writer.bytes(message);
    }
    for (let i = 0; i < CHECKSUM_BYTES; i++) writer.byte(0);
    const bytes = writer.finish();
    if (bytes.length > MAX_DATAGRAM_BYTES) return undefined;
    const length = bytes.length - CHECKSUM_BYTES;
    const checksum = checksumOf(bytes, length);
    for (let i = 0; i < CHECKSUM_BYTES; i++) bytes[length + i] = checksum >>> (8 * i);
    this.sentNumber++;
    return bytes;
  }

  /** Its messages are views of `bytes`. Undefined for one to ignore. Throws a `ProtocolError` if it is whole but makes no sense. */
  open(bytes: Uint8Array): Datagram | undefined {
    const length = bytes.length - CHECKSUM_BYTES;
    if (length <= 0 || bytes.length > MAX_DATAGRAM_BYTES) return undefined;
    const checksum = checksumOf(bytes, length);
    for (let i = 0; i < CHECKSUM_BYTES; i++)
      if (bytes[length + i] !== ((checksum >>> (8 * i)) & 0xff)) return undefined;

    const reader = new ByteReader(bytes.subarray(0, length));
    const number = reader.varint();
    if (number <= this.receivedNumber) return undefined;
    const acknowledged = reader.varint();
    const messages: Uint8Array[] = [];
    while (reader.remaining > 0) messages.push(reader.view(reader.varint()));
    // Those sent while the lane was opening were never on the network.
    if (this.receivedNumber > 0) this.countLost(Math.min(number - this.receivedNumber - 1, LOSS_MEMORY));
    this.receivedNumber = number;
    return { acknowledged, messages };
  }

  private countLost(count: number): void {
    const kept = 1 - 1 / LOSS_MEMORY;
    this.lostCount += count;
    for (let i = 0; i < count; i++) this.loss = 1 - (1 - this.loss) * kept;
    this.loss *= kept;
  }
}
