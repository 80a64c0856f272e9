/** What travels on the `replica` channel. A delta that starts from nothing travels as a `state` transfer instead. */
import { ByteReader, ByteWriter, MAX_UINT32, ProtocolError } from './bytes.js';
import type { Extension } from './client-messages.js';
import { blob, type Field, int, oneOf, struct, uint } from './fields.js';

export const REFEREE_STATUSES = ['starting', 'running', 'lagging', 'failed', 'finished'] as const;
export type RefereeStatus = (typeof REFEREE_STATUSES)[number];

/** From a replica, after each `Welcome` and after a delta that it refused: start again from a snapshot. */
export interface SnapshotRequest {
  /** The newest tick whose events it has, or -1. */
  readonly heardTick: number;
}

/** From the relay, for each tick, and with an empty delta when only the status has changed. */
export interface ReplicaUpdate {
  readonly status: RefereeStatus;
  /** The last of the replica's inputs that the relay has dealt with. */
  readonly lastSeq: number;
  readonly tick: number;
  readonly delta: Uint8Array;
}

const writer = new ByteWriter();

function onChannel<T>(body: Field<T>): { encode(message: T): Extension; decode(data: Uint8Array): T } {
  return {
    encode(message) {
      writer.reset();
      body.write(writer, message);
      return { type: 'Extension', channel: 'replica', data: writer.finish() };
    },
    decode(data) {
      const reader = new ByteReader(data);
      const message = body.read(reader);
      if (reader.remaining > 0)
        throw new ProtocolError(`${reader.remaining} stray bytes follow a replica's message`);
      return message;
    },
  };
}

export const snapshotRequest = onChannel(struct<SnapshotRequest>({ heardTick: int }));
export const replicaUpdate = onChannel(
  struct<ReplicaUpdate>({
    status: oneOf(REFEREE_STATUSES),
    lastSeq: uint,
    tick: uint,
    delta: blob(MAX_UINT32),
  }),
);
