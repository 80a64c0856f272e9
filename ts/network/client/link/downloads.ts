import {
  type Chunk,
  type Clock,
  type Hello,
  type Transfer,
  type TransferProgress,
  TransferReceiver,
} from '../../protocol/index.js';

const MEBIBYTE = 1024 * 1024;
const LIMITS = { packedBytes: 128 * MEBIBYTE, unpackedBytes: 512 * MEBIBYTE };

/** Joins the relay's chunks. What has come of a state, or of the room's data, outlasts its socket, so that the next can go on from there. */
export class Downloads {
  progress: TransferProgress | undefined;
  /** How long the last state took to come. */
  stateMs = 0;
  heldDataBytes = 0;
  private readonly data = new TransferReceiver(LIMITS);
  private readonly state = new TransferReceiver(LIMITS);
  private readonly other = new TransferReceiver(LIMITS);
  private stateBeganAtMs = 0;

  constructor(private readonly clock: Clock) {}

  get partial(): Hello['partial'] {
    const { tick, heldBytes } = this.state;
    return tick === undefined ? undefined : { tick, heldBytes };
  }

  push(chunk: Chunk): Transfer | undefined {
    const { kind, offset, data, packedBytes } = chunk;
    const receiver = kind === 'state' || kind === 'data' ? this[kind] : this.other;
    const transfer = receiver.push(chunk);
    if (kind === 'data') this.heldDataBytes = receiver.heldBytes;
    this.progress = transfer ? undefined : { doneBytes: offset + data.length, totalBytes: packedBytes };
    if (kind === 'state' && offset === 0) this.stateBeganAtMs = this.clock.now();
    if (kind === 'state') this.stateMs = this.clock.now() - this.stateBeganAtMs;
    else if (transfer) receiver.clear();
    return transfer;
  }

  /** The state has been put to use, or will never be wanted. */
  forgetState(): void {
    this.state.clear();
  }
}
