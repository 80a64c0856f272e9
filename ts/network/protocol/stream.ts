/**
 * Inputs, log entries and deltas each travel as a stream of numbered items. A message says where in the stream it
 * starts, and a datagram says how much of the opposite stream has been received. A socket needs no repeats, so what is
 * given to it counts as received; datagrams repeat what has not been. Either path can take over at any moment.
 */

/** A connection's two ways to the other end. */
export interface Paths {
  /** Whether play should go by datagram now. */
  readonly onDatagrams: boolean;
  /** False, and sends nothing, if the messages are too large for one. */
  sendDatagram(messages: readonly Uint8Array[]): boolean;
  sendEncoded(message: Uint8Array): void;
}

/** The messages that carry a stream's items from a position to its end. */
export type Encoder = (start: number) => readonly Uint8Array[];

/** Most losses are single, so most datagrams repeat only the last one's items. One in this many repeats them all. */
const FULL_REPEAT_INTERVAL = 3;

/** The sender's side of a stream, for one connection. The items themselves are the caller's to keep. */
export class OutgoingStream {
  /** Every item before this position has been received, or is on the socket. */
  settled: number;
  /** Where the stream ended at the last two sends. */
  private sentEnd: number;
  private earlierEnd: number;
  private datagrams = 0;

  constructor(start: number) {
    this.settled = this.sentEnd = this.earlierEnd = start;
  }

  hasUnsent(end: number): boolean {
    return end > this.sentEnd;
  }

  acknowledge(position: number): void {
    if (position > this.settled && position <= this.sentEnd) this.settled = position;
  }

  send(paths: Paths, end: number, encode: Encoder): void {
    if (!paths.onDatagrams) return this.flush(paths, end, encode);
    const repeatsAll = this.datagrams++ % FULL_REPEAT_INTERVAL === 0;
    const start = repeatsAll ? this.settled : Math.max(this.settled, this.earlierEnd);
    if (!paths.sendDatagram(encode(start))) return this.flush(paths, end, encode);
    this.earlierEnd = this.sentEnd;
    this.sentEnd = end;
  }

  /** Sends by the socket, so that what is sent there next finds the stream complete. */
  flush(paths: Paths, end: number, encode: Encoder): void {
    for (const message of encode(this.settled)) paths.sendEncoded(message);
    this.settled = this.sentEnd = this.earlierEnd = end;
  }
}

/** The items that are new to a receiver at `position`. Undefined if some before them are missing: those will be repeated. */
export function newItems<Item>(
  position: number,
  start: number,
  items: readonly Item[],
): readonly Item[] | undefined {
  if (start > position) return undefined;
  return start === position ? items : items.slice(position - start);
}
