/** What travels on the `replica` and `referee` channels. docs/formats.md tells the conversation in order. */
import { ByteReader, ByteWriter, MAX_UINT32, ProtocolError } from './bytes.js';
import type { Extension } from './client-messages.js';
import type { Channel } from './constants.js';
import { blobView, bool, type Field, int, list, oneOf, struct, uint } from './fields.js';

export const REFEREE_STATUSES = ['starting', 'running', 'lagging', 'failed', 'finished'] as const;
export type RefereeStatus = (typeof REFEREE_STATUSES)[number];

/** From a replica, after each `Welcome` and whenever it has lost the thread: start again from nothing. */
export interface SnapshotRequest {
  /** Rises with each request, so that the replica can tell the answer from what was already on its way. */
  readonly id: number;
  /** The newest tick whose events it has, or -1 if it wants no past ones. */
  readonly heardTick: number;
}

/** From the relay, for each tick. */
export interface ReplicaUpdate {
  readonly requestId: number;
  /** The last of the replica's inputs that the relay has dealt with. */
  readonly lastSeq: number;
  /** The last of those that the delta includes. */
  readonly includedSeq: number;
  /** The relay has zeroed the replica's held inputs since the last update. */
  readonly released: boolean;
  readonly tick: number;
  /** Empty for a delta that starts from nothing, which follows as a `state` transfer. */
  readonly delta: Uint8Array;
}

/** Some of the stream of a connection's updates. */
export interface ReplicaUpdates {
  /** The position of the first. */
  readonly start: number;
  readonly updates: readonly ReplicaUpdate[];
}

/** More than a datagram holds, and so than are ever repeated. */
const MAX_UPDATES = 1024;

const writer = new ByteWriter();

function onChannel<T>(
  channel: Channel,
  body: Field<T>,
): { encode(message: T): Extension; decode(data: Uint8Array): T } {
  return {
    encode(message) {
      writer.reset();
      body.write(writer, message);
      return { type: 'Extension', channel, data: writer.finish() };
    },
    decode(data) {
      const reader = new ByteReader(data);
      const message = body.read(reader);
      if (reader.remaining > 0)
        throw new ProtocolError(`${reader.remaining} stray bytes follow a ${channel} message`);
      return message;
    },
  };
}

/** To every member of a refereed room, after `Welcome` and on each change. */
export const refereeNotice = onChannel('referee', oneOf(REFEREE_STATUSES));
export const snapshotRequest = onChannel('replica', struct<SnapshotRequest>({ id: uint, heardTick: int }));
const update = struct<ReplicaUpdate>({
  requestId: uint,
  lastSeq: uint,
  includedSeq: uint,
  released: bool,
  tick: uint,
  delta: blobView(MAX_UINT32),
});
export const replicaUpdates = onChannel(
  'replica',
  struct<ReplicaUpdates>({ start: uint, updates: list(update, MAX_UPDATES) }),
);
