/** What a client sends. docs/formats.md tells the conversation in order. */
import type { DataHash } from '../../simulation/data/game-data.js';
import type { PropertyPatch } from '../../simulation/inputs/properties.js';
import type { Channel, Role, TransferKind } from './constants.js';
import type { ListRooms, LobbyRequest } from './lobby-messages.js';

/** What every client of one room must have in common. */
export interface Build {
  readonly schemaHash: string;
  readonly gameVersion: string;
  /** Names the code of the rules. Absent for a replica, and for a build that cannot tell. */
  readonly rulesId?: string;
  readonly dataHashes?: readonly DataHash[];
  /** A replica runs no rules, so it need have only the items that its view reads. */
  readonly someData?: boolean;
  readonly maxEntities: number;
  readonly shards: readonly number[];
}

/** How much of a match's log a client holds, from its last `Welcome` and `Bundle`. */
export interface LogPosition {
  readonly matchId: string;
  readonly epoch: number;
  readonly sealedTick: number;
}

/** Opens a connection to a room. */
export interface Hello {
  readonly type: 'Hello';
  readonly build: Build;
  /** Empty asks for a private room, whose code comes in `Welcome`. */
  readonly room: string;
  /** False gets `RoomNotFound` instead of a new room. */
  readonly mayCreate: boolean;
  readonly role: Role;
  /** A signed join ticket, or whatever the game's `authenticate` hook reads. */
  readonly ticket?: string;
  /** From the last `Welcome`, or from `Matched`. An unknown one joins as a new player. */
  readonly resumeToken?: string;
  /** Present while the client has a simulation to carry on with; absent after a page refresh. */
  readonly position?: LogPosition;
  /** What it has of a state whose download broke off. */
  readonly partial?: { readonly tick: number; readonly heldBytes: number };
  /** The client has had `MatchEnded`, so a stored copy of the match that is still running is out of date. */
  readonly sawEnd?: boolean;
  /** The client has a `setup`, and will send `SetUp`. Without one, its match begins on tick 0. */
  readonly hasSetup?: boolean;
  /** The items, and their encoded size, that the client has for a room that it opens. `DataRequest` asks for them. */
  readonly dataOffer?: { readonly names: readonly string[]; readonly bytes: number };
  /** How much it has of the room's data, packed. */
  readonly heldDataBytes?: number;
  /** Counts the first time that the client connects to its seat. */
  readonly properties?: PropertyPatch;
  /** Counts if it is the room's first player. */
  readonly roomProperties?: PropertyPatch;
  /** Likewise. */
  readonly public?: boolean;
}

/** Opens a connection that waits for a match. Closing it leaves the queue. */
export interface Enqueue {
  readonly type: 'Enqueue';
  readonly build: Build;
  readonly mode: string;
  readonly rating?: number;
  readonly ticket?: string;
  /** Replicas are matched only with each other. */
  readonly replica?: boolean;
}

/** Allowed at any time after the first message. Keeps the connection alive, but is no heartbeat. */
export interface Ping {
  readonly type: 'Ping';
  readonly clientTimeMs: number;
}

/** Says that the game loop is running, as `Inputs` does. Either asks for datagrams if it comes in one; this on the socket ends that. */
export interface Heartbeat {
  readonly type: 'Heartbeat';
}

export interface ProposedInput {
  /** Its place in the stream, from `Welcome.lastSeq + 1`. Any but the next is ignored: it is old, or will be repeated. */
  readonly seq: number;
  /** The tick asked for. The relay may pick a later one. */
  readonly tick: number;
  readonly type: number;
  readonly payload: Uint8Array;
  /** That of a player from `AddPlayer`. All of a connection's players share one stream. */
  readonly slot?: number;
}

/** Each input comes back in a `Bundle` under the sender's slot and `seq`, or gets an `InputRefused`. */
export interface Inputs {
  readonly type: 'Inputs';
  readonly inputs: readonly ProposedInput[];
}

/** State hashes of verified ticks that are multiples of `Welcome.hashIntervalTicks`, in order. */
export interface HashReport {
  readonly type: 'HashReport';
  /** The `Sync.id` that this state descends from, so that reports from before a repair raise no second alarm. */
  readonly syncId: number;
  readonly hashes: readonly { readonly tick: number; readonly hash: string }[];
}

/** Answers `VoteCall` with the SHA-256 of the tick's exported state, in hex. */
export interface Vote {
  readonly type: 'Vote';
  readonly syncId: number;
  readonly tick: number;
  readonly digest: string;
}

/** Asks for a `Sync` from the newest checkpoint, when that is quicker than catching up. */
export interface ReloadRequest {
  readonly type: 'ReloadRequest';
}

/** A system threw on a verified tick, and this client has stopped until a `Sync` brings a state. */
export interface Failure {
  readonly type: 'Failure';
  readonly tick: number;
  readonly system: string;
  readonly message: string;
}

/** The tick that `setup` has left. A room's clock starts only once that is known. */
export interface SetUp {
  readonly type: 'SetUp';
  readonly firstTick: number;
}

/** Lifts, or with false lowers again, this player's part of the ready barrier. Ignored in a running match. */
export interface Ready {
  readonly type: 'Ready';
  readonly ready: boolean;
}

/** After `MatchEnded`, asks to play again. */
export interface Rematch {
  readonly type: 'Rematch';
}

/** Gives up the slot at once, with no grace period. Closing with the code of `Left` does the same. */
export interface Leave {
  readonly type: 'Leave';
}

/** Asks for the seat of a further player on this connection, and on each new one claims it again. */
export interface AddPlayer {
  readonly type: 'AddPlayer';
  /** The client's own number for the player, which the answer repeats. */
  readonly id: number;
  readonly ticket?: string;
  /** From the last `PlayerAdded`. If that seat is gone, the answer is `RoomNotFound`. */
  readonly playerId?: string;
  readonly properties?: Hello['properties'];
}

/** Gives up a further player's slot, or takes back the request for one. */
export interface RemovePlayer {
  readonly type: 'RemovePlayer';
  readonly id: number;
}

/** Part of a compressed transfer, in either direction. See transfer.ts. */
export interface Chunk {
  readonly type: 'Chunk';
  readonly kind: TransferKind;
  /** A state's tick, or the tick after which a log starts. */
  readonly tick: number;
  readonly unpackedBytes: number;
  readonly packedBytes: number;
  readonly offset: number;
  readonly data: Uint8Array;
}

/** Answers each `Chunk`, in order. */
export interface ChunkReceipt {
  readonly type: 'ChunkReceipt';
  /** The rest of that transfer is not wanted. */
  readonly declined: boolean;
}

/** In either direction, from one end of a lane to the other. A client starts a new lane with a higher number. */
export interface LaneSignal {
  readonly type: 'LaneSignal';
  readonly lane: number;
  readonly text: string;
}

/** In either direction. A side that does not use the channel ignores it. */
export interface Extension {
  readonly type: 'Extension';
  readonly channel: Channel;
  readonly data: Uint8Array;
}

export type ClientMessage =
  | Hello
  | Enqueue
  | ListRooms
  | Ping
  | Heartbeat
  | Inputs
  | HashReport
  | Vote
  | ReloadRequest
  | Failure
  | SetUp
  | Ready
  | Rematch
  | Leave
  | AddPlayer
  | RemovePlayer
  | LobbyRequest
  | Chunk
  | ChunkReceipt
  | LaneSignal
  | Extension;
