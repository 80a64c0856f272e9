import type { Schema } from '../../schema/model.js';
import type {
  Chunk,
  ClientMessage,
  Clock,
  CloseReason,
  Paths,
  RelayMessage,
  Transfer,
  TransferKind,
  TransferLimits,
  TransferReceiver,
} from '../../ts/network/protocol/index.js';
import type { Identity, Player, RoomHooks } from '../hooks.js';
import type { RefereeHost } from '../referee/messages.js';
import type { Limits, RoomSettings } from '../settings.js';
import type { Logger } from '../support/logger.js';
import type { MaybePromise, Task } from '../support/task.js';
import type { RoomObserver, RoomView } from './observer.js';

/** The part of `InputCodec` that a relay uses. */
export interface PayloadCodec {
  encode(type: number, data: object): Uint8Array;
  decode(type: number, payload: Uint8Array): object;
  sanitise(type: number, payload: Uint8Array): void;
}

/** Running totals, which the metrics read when they are scraped. */
export class Counters {
  ticksSealed = 0;
  inputsAccepted = 0;
  inputsMoved = 0;
  inputsRefused = 0;
  messagesReceived = 0;
  messagesSent = 0;
  bytesReceived = 0;
  bytesSent = 0;
  datagramsReceived = 0;
  datagramsSent = 0;
  /** Of those that clients sent. */
  datagramsLost = 0;
  divergences = 0;
  repairs = 0;
  checkpoints = 0;
  hookErrors = 0;
  matchesMade = 0;
  handOvers = 0;
  takeOvers = 0;
  readonly closes = new Map<CloseReason, number>();
}

/** All that a room needs from the relay around it. */
export interface RoomEnvironment {
  readonly schema: Schema;
  readonly codec: PayloadCodec;
  readonly hooks: RoomHooks;
  readonly settings: RoomSettings;
  readonly limits: Limits;
  readonly clock: Clock;
  readonly log: Logger;
  readonly counters: Counters;
  readonly referee?: RefereeHost;
  /** In development, a player whose game has stopped keeps its seat, since the rules are about to be mended. */
  readonly awaitsEdits?: boolean;
  readonly observers: readonly ((room: RoomView) => RoomObserver)[];
  randomBytes(count: number): Uint8Array;
  /** Unpacks an uploaded state and gives its SHA-256. Throws if it does not unpack to its stated size. */
  digestOf(state: Transfer): MaybePromise<string>;
  onSealed?(latenessMs: number): void;
  /** Is given work that takes real time, for virtual time to wait for. */
  onWork?(work: Promise<unknown>): void;
}

export function uploadLimits(limits: Limits, kind: TransferKind): TransferLimits {
  const { checkpointBytes, unpackedCheckpointBytes, roomDataBytes } = limits;
  // What does not compress grows a little.
  if (kind === 'data') return { packedBytes: 1.05 * roomDataBytes + 64, unpackedBytes: roomDataBytes };
  return { packedBytes: checkpointBytes, unpackedBytes: unpackedCheckpointBytes };
}

/** Gets a connection's messages, except for what the connection deals with itself. */
export interface LinkHandler {
  /** `answer` goes back the way that the message came. */
  onMessage(
    message: Exclude<ClientMessage, { type: 'Chunk' | 'ChunkReceipt' | 'LaneSignal' }>,
    answer: (message: RelayMessage) => void,
  ): void;
  onTransfer?(transfer: Transfer): void;
  /** The first chunk of an upload that was declined for its size. */
  onTooLarge?(chunk: Chunk): void;
  /** The last input that has been dealt with. Only a handler with this gets a lane. */
  lastSeq?(): number;
  /** How much of the stream that it is being sent the client has. */
  onAcknowledged?(position: number): void;
  /** `reason` is undefined if the network closed it. */
  onClose?(reason: CloseReason | undefined): void;
}

export interface TransferOptions {
  /** What the client has of it from an earlier socket. */
  readonly heldBytes?: number;
  /** Counts against the address's downloads, for the making of it. */
  readonly workBytes?: number;
  readonly onDelivered?: () => void;
}

export interface GuestRequest {
  readonly room: string;
  readonly ticket?: string;
  readonly sharesWith: Player;
}

/** A client's connection, as a room sees it. */
export interface Link extends Paths {
  readonly address: string;
  readonly closed: boolean;
  readonly offersLane: boolean;
  /** True while the client has not taken the last transfer, or its address has downloaded too much. */
  readonly congested: boolean;
  handler: LinkHandler;
  /** Says who a further player on this connection is, or throws the refusal. It counts as a join of the address. */
  identify(request: GuestRequest): Task<Identity | undefined>;
  send(message: RelayMessage): void;
  /** Transfers go in turn, in pieces that leave room for play. They count against the address's downloads. */
  sendTransfer(transfer: Transfer, options?: TransferOptions): void;
  cancelTransfers(...kinds: TransferKind[]): void;
  /** Lets one transfer in, outside the rate limit. Chunks that nobody expects are declined. */
  expectTransfer(kind: TransferKind, receiver?: TransferReceiver): void;
  declineTransfer(kind: TransferKind): void;
  /** Calls the handler's `onClose` before it returns. */
  close(reason: CloseReason, message: string): void;
}
