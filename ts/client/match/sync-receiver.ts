import {
  type Bundle,
  type Chunk,
  ProtocolError,
  type Sync,
  type Transfer,
  TransferReceiver,
  unpack,
  unpackLog,
} from '../../protocol/index.js';

/** A `Sync` with everything that follows it. */
export interface CompleteSync {
  readonly sync: Sync;
  readonly state?: Uint8Array;
  readonly log: Bundle;
}

const MEBIBYTE = 1024 * 1024;
export const DOWNLOAD_LIMITS = { packedBytes: 128 * MEBIBYTE, unpackedBytes: 512 * MEBIBYTE };

/** Holds a sync back until all of it is here, so that a socket lost half-way changes nothing. */
export class SyncReceiver {
  private readonly transfers = new TransferReceiver(DOWNLOAD_LIMITS);
  private sync?: Sync;
  private state?: Transfer;

  begin(sync: Sync): void {
    this.sync = sync;
    this.state = undefined;
  }

  push(chunk: Chunk): CompleteSync | undefined {
    const transfer = this.transfers.push(chunk);
    if (!transfer) return undefined;
    const { sync, state } = this;
    const expected = sync?.hasState && !state ? 'state' : 'log';
    if (transfer.kind !== expected || transfer.tick !== sync?.tick) {
      throw new ProtocolError(`A ${transfer.kind} transfer for tick ${transfer.tick} came unannounced`);
    }
    if (expected === 'state') {
      this.state = transfer;
      return undefined;
    }
    this.sync = this.state = undefined;
    return { sync, state: state && unpack(state), log: unpackLog(transfer) };
  }
}
