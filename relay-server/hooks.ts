import type { Init, InputClass } from '../ts/index.js';
import type { Role } from '../ts/network/protocol/index.js';
import type { RefereeStatus } from '../ts/network/protocol/replica-messages.js';
import type { MaybePromise } from './support/task.js';

/** Why a player left. The numbers fit a `uint8`, for a `PlayerLeft` event. */
export const LeaveReason = {
  /** The player chose to. */
  Left: 0,
  /** The grace period passed with no reconnect. */
  TimedOut: 1,
  /** A hook called `kick`. */
  Kicked: 2,
  /** The client flooded the relay or broke the protocol. */
  Misbehaved: 3,
  /** The client's state would not stay right, or a system threw on it and no state started it again. */
  Desynced: 4,
} as const;
export type LeaveReason = (typeof LeaveReason)[keyof typeof LeaveReason];

/** Who a ticket or the `authenticate` hook says a client is. */
export interface Identity {
  /** The game's own name for the player. A second connection under it takes over the first one's slot. */
  readonly subject: string;
  readonly rating?: number;
  /** Any JSON, for the hooks. */
  readonly data?: unknown;
}

export interface Player {
  readonly slot: number;
  /** 16 bytes: the subject if that is a UUID, a hash of any other subject, and random without one. */
  readonly id: Uint8Array;
  readonly identity?: Identity;
  readonly connected: boolean;
  /** For a further player on a page, the one whose connection it shares. */
  readonly sharesWith?: Player;
}

export interface JoinRequest {
  readonly role: Role;
  readonly address: string;
  readonly identity?: Identity;
  /** For a further player on a page, the one whose connection it would share. */
  readonly sharesWith?: Player;
  /**
   * Set if a saved room's only free slots are kept for other players: those slots, the one joined longest ago first.
   * The join is then refused, unless the hook gives one of them away.
   */
  readonly keptSlots?: readonly number[];
}

/** A room that is about to open. */
export interface RoomDataRequest {
  readonly code: string;
  /** The queue that makes the room, if one does. */
  readonly mode?: string;
  /** That of the player who opens it. */
  readonly identity?: Identity;
  /** That player's `roomData`. Its names are among `room.playerData`, but its values may be anything. */
  readonly offered?: Readonly<Record<string, unknown>>;
}

export interface PlayerInput {
  /** The input's name in the schema. */
  readonly name: string;
  /** The tick that it will land on. */
  readonly tick: number;
  /** Decoded and sanitised, as the systems will read it. */
  readonly data: Readonly<Record<string, unknown>>;
}

/** Who gets a message: a group, or the players in some slots. */
export type Audience = 'all' | 'players' | 'spectators' | readonly number[];

/** A room, as its hooks see it. It may be kept and used later, from a timer for instance. */
export interface RoomContext {
  readonly code: string;
  readonly matchId: string;
  /** The queue that made the room, if one did. */
  readonly mode?: string;
  /** Whether the match goes on from a snapshot or a save. A save has brought `data` back too. */
  readonly restored: boolean;
  /** The newest sealed tick. */
  readonly tick: number;
  readonly players: readonly Player[];
  /** The game's own notes. Keep to JSON, and they move with the room to another relay. */
  readonly data: Record<string, unknown>;
  /**
   * Adds an input, by class or by name, from `SERVER_SLOT` and returns its tick: that of the join or leave inside those two hooks,
   * and otherwise the first open one.
   */
  emitServerEvent<Data extends object>(input: InputClass<Data> | string, data?: NoInfer<Init<Data>>): number;
  /** The room's properties, or those of the player in `slot`. Undefined if nobody has that slot. */
  getProperties<Data extends object = Record<string, unknown>>(
    input: InputClass<Data> | string,
    slot?: number,
  ): Data | undefined;
  /** Changes some of the room's properties, or of the player in `values.slot`, at any time. */
  setProperties<Data extends object>(input: InputClass<Data> | string, values: NoInfer<Init<Data>>): void;
  /** Shows the room in `listRooms`, or hides it, whatever its first player asks. */
  setPublic(isPublic: boolean): void;
  /** Sends text outside the log, by default to all. */
  sendMessage(text: string, to?: Audience): void;
  kick(slot: number, message?: string): void;
  /** Ends the match on the tick that an event would land on. `result` goes to the clients as JSON. */
  endMatch(result?: unknown): void;
  /** The match up to `tick`, as a file for `onRoomLoad`. It works in a room that has emptied or closed, too. */
  save(): Uint8Array;
  close(message?: string): void;
}

/** A finished desync report. */
export interface DesyncReportFile {
  /** The first tick that differed. */
  readonly tick: number;
  /** The file that `retick explain` reads. */
  readonly bytes: Uint8Array;
}

/** A signal that the referee's own systems emitted. */
export interface VerifiedSignal {
  /** Its name in the schema, or that of its class. */
  readonly name: string;
  readonly tick: number;
  readonly data: Readonly<Record<string, unknown>>;
}

/** The referee's world on a match's last tick. */
export interface FinalState {
  readonly tick: number;
  readonly hash: string;
  /** All of the world, for `new Snapshot(snapshot)`. */
  readonly snapshot: Uint8Array;
  /** What the game's `referee.result` made of it. */
  readonly result: unknown;
}

/** A hook that throws or rejects is logged, and counts as a refusal where it was asked for an answer. */
export interface RoomHooks {
  /** Gives the room's data items, in place of any that are offered. False, or a sentence for the client, refuses. */
  onRoomData?(request: RoomDataRequest): MaybePromise<object | false | string | undefined>;
  /** Before a room exists. Gives what it starts from: the bytes of a snapshot, or of `ctx.save()`. A persistent room's own save comes first. */
  onRoomLoad?(room: { readonly code: string; readonly mode?: string }): MaybePromise<Uint8Array | undefined>;
  onRoomCreated?(ctx: RoomContext): unknown;
  /** The room has arrived from another relay, and `ctx.data` with it. */
  onRoomResumed?(ctx: RoomContext): unknown;
  /** `moved` is true if the room lives on in another relay. */
  onRoomDisposed?(ctx: RoomContext, moved: boolean): unknown;
  /** False, or a sentence for the client, refuses. `{ slot }` admits to that slot. Not asked again on a reconnect. */
  onJoinRequest?(
    ctx: RoomContext,
    request: JoinRequest,
  ): MaybePromise<boolean | string | { readonly slot: number | undefined } | undefined>;
  /** Without this hook, the relay emits `PlayerJoined` if the schema has it. */
  onPlayerJoin?(ctx: RoomContext, player: Player): unknown;
  /** Without this hook, the relay emits `PlayerLeft` if the schema has it. */
  onPlayerLeave?(ctx: RoomContext, player: Player, reason: LeaveReason): unknown;
  onPlayerDisconnect?(ctx: RoomContext, player: Player): unknown;
  onPlayerReconnect?(ctx: RoomContext, player: Player): unknown;
  /** False refuses. The answer is needed at once, so a promise refuses too. */
  onInput?(ctx: RoomContext, player: Player, input: PlayerInput): boolean | undefined;
  /**
   * May change the message's `text` and `to`. False, or a sentence for the sender, refuses, and so does a promise.
   * A spectator's `slot` is -1.
   */
  onMessage?(
    ctx: RoomContext,
    sender: Player,
    message: { text: string; to: Audience },
  ): boolean | string | undefined;
  /**
   * A player brings or changes properties, its own or the room's. `data` is all of them, as they would be.
   * False, or a sentence for the player, refuses, and so does a promise.
   */
  onProperties?(
    ctx: RoomContext,
    player: Player,
    properties: Omit<PlayerInput, 'tick'>,
  ): boolean | string | undefined;
  /** After each tick is sealed. */
  onTick?(ctx: RoomContext, tick: number): unknown;
  /** With `tie`, nobody knows who is wrong, and `slots` are those who will take the others' state. */
  onDivergence?(ctx: RoomContext, tick: number, slots: readonly number[], tie: boolean): unknown;
  /** Follows a divergence by a few round trips, a few times a room at most. */
  onDesyncReport?(ctx: RoomContext, report: DesyncReportFile): unknown;
  /** A player's client says that a system threw on a verified tick. The text is the client's. */
  onClientFailure?(
    ctx: RoomContext,
    player: Player,
    failure: { readonly tick: number; readonly system: string; readonly message: string },
  ): unknown;
  onMatchStart?(ctx: RoomContext): unknown;
  /** Once for each match that started. `result` is undefined if the room closed without `endMatch`. */
  onMatchEnd?(ctx: RoomContext, result: unknown): unknown;
  /** With a referee: each signal once, in order, a moment after its tick is sealed. */
  onVerifiedSignal?(ctx: RoomContext, signal: VerifiedSignal): unknown;
  /** With a referee that has not failed: follows `onMatchEnd` and the last signal. `onRoomDisposed` waits for it. */
  onFinalState?(ctx: RoomContext, state: FinalState): unknown;
  /** `reason` explains a lag, a failure, or a new start after a crash. */
  onRefereeStatus?(ctx: RoomContext, status: RefereeStatus, reason: string | undefined): unknown;
}
