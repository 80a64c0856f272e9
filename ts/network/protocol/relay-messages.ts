/** What a relay sends. docs/formats.md tells the conversation in order. */
import type { Verdict } from '../../simulation/hashing/hash-channel.js';
import type { Chunk, ChunkReceipt, Extension, LaneSignal } from './client-messages.js';
import type { CloseReason, InputRefusal, SyncCause } from './constants.js';
import type { LobbyNotice } from './lobby-messages.js';
import type { Stretch } from './stretch-field.js';

/** Comes before every close by the relay. Its layout is the same in all protocol versions. */
export interface Closing {
  readonly type: 'Closing';
  readonly reason: CloseReason;
  readonly message: string;
}

/** Admits a client. A `Sync` follows at once. */
export interface Welcome {
  readonly type: 'Welcome';
  readonly room: string;
  /** 32 hex digits that tell this match from another under the same room code. */
  readonly matchId: string;
  /** Rises each time the room moves to another relay. A client never goes back to a lower one. */
  readonly epoch: number;
  readonly seed: Uint8Array;
  readonly fps: number;
  readonly maxPlayers: number;
  /** `NO_SLOT` for a spectator. */
  readonly slot: number;
  /** 32 hex digits. */
  readonly playerId: string;
  readonly resumeToken: string;
  /** True if the token named a seat that was still held. If false, earlier inputs are void. */
  readonly resumed: boolean;
  /** The tick of this player's `Join`. Earlier entries in the slot are a previous player's. */
  readonly joinTick: number;
  /** The last input that the relay has dealt with. Those up to it that the log lacks were refused. */
  readonly lastSeq: number;
  /** Whether the room is behind its ready barrier. */
  readonly lobby: boolean;
  /** As in `Start`, and absent until then. */
  readonly firstTick?: number;
  /** As in `Pong`. */
  readonly roomTimeMs?: number;
  /** 0 for no reports. */
  readonly hashIntervalTicks: number;
  /** A player's inputs beyond this many spill to the next tick. */
  readonly inputsPerTick: number;
  /** An input that would land further than this beyond the sealed tick is refused. */
  readonly inputLeadTicks: number;
  /** Past these a client is closed, so it holds back what would exceed them. */
  readonly messagesPerSecond: number;
  readonly bytesPerSecond: number;
  /** Whether the relay's end of the socket can open a lane. */
  readonly offersLane: boolean;
  /** 16 hex digits of the SHA-256 of the room's packed data, if it has any. A `data` transfer brings what the client lacks. */
  readonly dataDigest?: string;
  /** Other relays to try if this one stops answering. */
  readonly relayUrls: readonly string[];
}

/**
 * Sends the log again after `tick`. A `state` transfer follows if `hasState`, then always a `log` transfer with every
 * entry accepted so far for later ticks, open ones included. Bundles go on meanwhile, from `position`. Once it has it
 * all, the client forgets the entries that it held for those ticks.
 *
 * With no state, `tick` is the client's own `position.sealedTick`, or that of the result of `setup`. The causes
 * `repair`, `rerun` and `forked` make the client start afresh from the state, or from the result of `setup` if there
 * is none: its own state was wrong, or in dispute, or from ticks that the room lost with its last relay.
 */
export interface Sync {
  readonly type: 'Sync';
  readonly id: number;
  readonly cause: SyncCause;
  readonly tick: number;
  readonly hasState: boolean;
  readonly position: number;
}

/** One per tick, from the stream of the log's entries in the order that the relay took them. */
export interface Bundle extends Stretch {
  readonly type: 'Bundle';
  /** The position of its first entry. The seal holds only for a client that has all before it. */
  readonly start: number;
}

export interface InputRefused {
  readonly type: 'InputRefused';
  readonly seq: number;
  readonly inputType: number;
  readonly reason: InputRefusal;
}

export interface Pong {
  readonly type: 'Pong';
  readonly clientTimeMs: number;
  /** Tick t is sealed when this reaches t × frameLength. Absent while no match is running. */
  readonly roomTimeMs?: number;
  /** Where a `ReloadRequest` would start; 0 before the first checkpoint. */
  readonly checkpointTick: number;
  /** Too few players stood for that checkpoint, so a client that can compute the state itself should. */
  readonly unvouched?: boolean;
}

export interface HashVerdict extends Verdict {
  readonly type: 'HashVerdict';
}

/**
 * Asks a player to export `tick` once it is verified, send a `Vote`, and keep the bytes until it votes on a later
 * tick. A new call replaces an unanswered one. A call is repeated after a `Sync`: vote again if the bytes are
 * still held, and ignore it if the tick has passed.
 */
export interface VoteCall {
  readonly type: 'VoteCall';
  readonly tick: number;
}

/** Asks for the bytes behind a vote, as a `state` transfer. Ignored if they are gone. */
export interface CheckpointRequest {
  readonly type: 'CheckpointRequest';
  readonly tick: number;
  /** How much of it the relay has from an earlier socket. */
  readonly heldBytes: number;
}

/**
 * Comes before `Welcome` from a relay that is taking a room over. The client answers with a `log` transfer:
 * its newest sealed tick, the proof that came with that, and the sealed entries after `afterTick` in any order.
 * It answers even if it has nothing newer. `Welcome` may take 2 s more.
 */
export interface TailRequest {
  readonly type: 'TailRequest';
  readonly afterTick: number;
}

/** Comes before `Welcome`, and asks for what `Hello.dataOffer` announced, as a `data` transfer. */
export interface DataRequest {
  readonly type: 'DataRequest';
}

/** The room is on another relay: send the same `Hello` there, without waiting. May come mid-match. */
export interface Redirect {
  readonly type: 'Redirect';
  readonly url: string;
}

/** Who is behind the ready barrier. Sent on every change. */
export interface Lobby {
  readonly type: 'Lobby';
  readonly minPlayers: number;
  readonly players: readonly { readonly slot: number; readonly ready: boolean }[];
}

/** The clock is running. During a countdown, `roomTimeMs` is before the time of `firstTick`. */
export interface Start {
  readonly type: 'Start';
  /** The tick that `setup` left. The log goes on from there. */
  readonly firstTick: number;
  readonly roomTimeMs: number;
}

/** Follows the last bundle. The connection stays open for a rematch. */
export interface MatchEnded {
  readonly type: 'MatchEnded';
  readonly tick: number;
  /** What the game passed to `endMatch`, as JSON. */
  readonly resultJson: string;
}

export interface RematchStatus {
  readonly type: 'RematchStatus';
  readonly slots: readonly number[];
  readonly needed: number;
}

export interface Queued {
  readonly type: 'Queued';
  readonly waiting: number;
  readonly minPlayers: number;
  readonly maxPlayers: number;
}

/** Ends a wait in a queue or for a rematch. A seat is held: connect again and send `Hello` with these. */
export interface Matched {
  readonly type: 'Matched';
  readonly room: string;
  readonly resumeToken: string;
}

/** Asks a quiet client for a `Ping`. A hidden tab's timers may sleep for a minute, but its messages arrive. */
export interface Nudge {
  readonly type: 'Nudge';
}

/** Answers `AddPlayer`. `lastSeq` is the last input that the log has of this player. */
export interface PlayerAdded extends Pick<Welcome, 'slot' | 'playerId' | 'joinTick' | 'lastSeq'> {
  readonly type: 'PlayerAdded';
  readonly id: number;
}

/** Refuses an `AddPlayer`, or ends that player's stay. The connection goes on. */
export interface PlayerRemoved extends Omit<Closing, 'type'> {
  readonly type: 'PlayerRemoved';
  readonly id: number;
}

export type RelayMessage =
  | Closing
  | Welcome
  | Sync
  | Bundle
  | InputRefused
  | Pong
  | HashVerdict
  | VoteCall
  | CheckpointRequest
  | TailRequest
  | DataRequest
  | Redirect
  | Lobby
  | Start
  | MatchEnded
  | RematchStatus
  | Queued
  | Matched
  | Nudge
  | PlayerAdded
  | PlayerRemoved
  | LobbyNotice
  | Chunk
  | ChunkReceipt
  | LaneSignal
  | Extension;
