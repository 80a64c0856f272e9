import type { RoomHooks } from '../../../../relay-server/hooks.js';
import type { RefereedGame } from '../../../../relay-server/referee/thread/match.js';
import type { Limits, RoomSettings } from '../../../../relay-server/settings.js';
import type { KeysOf } from '../../../../schema/known-keys.js';
import {
  PROVIDER_KEYS,
  type RelayInputProviderOptions,
} from '../../../network/client/relay-input-provider.js';
import type { AddRPC, ECSRunner, GameModule } from '../../../index.js';
import type { Range } from '../network/seeded-random.js';
import type { Fault } from './fault-plan.js';
import { LINK_KEYS, type LinkOptions } from './link-options.js';
import type { VirtualMatch } from './virtual-match.js';

/** What a simulated player has to go on. */
export interface PlayerView {
  /** The client's place in the order of joining. */
  readonly index: number;
  readonly slot: number;
  readonly runner: ECSRunner;
  /** Seeded, in [0, 1). */
  readonly random: () => number;
}

/** Stands for `drainInputs`. */
export type PlayerScript = (tick: number, addRPC: AddRPC, player: PlayerView) => void;

/** One client's machine, link and player. Each range is rolled once for each client. */
export interface ClientOptions extends RelayInputProviderOptions, LinkOptions {
  /** With false, the client has only its socket. */
  readonly datagrams?: boolean;
  /** As for a `RelayConnection`: data for the room, if this client opens it. */
  readonly roomData?: object;
  /** The virtual time that the machine needs to simulate a tick. Default: 0, or up to 20 with `slowMachines`. */
  readonly tickMs?: Range;
  /** How fast the client's clock runs; 0.005 gains half a percent. Default: 0, or ±0.005 with that fault. */
  readonly clockDrift?: Range;
  /** Frames a second. Default: 60, or with `slowFrames` also 30 and 144. */
  readonly frameRate?: Range;
  /** How many play on the page, through `addPlayer`. Default 1, which is all that a spectator or a replica has. */
  readonly playersPerPage?: number;
  /** Default: random values for every input that the schema lets a player send. */
  readonly inputs?: PlayerScript;
  /** As a `RelayConnection` takes them. Default: random values. */
  readonly properties?: object;
  readonly roomProperties?: object;
}

export interface JoinOptions extends ClientOptions {
  readonly spectator?: boolean;
  /** Plays without simulating, in a match with a `referee`. */
  readonly replica?: boolean;
  /** Runs another build of the game on this client. */
  readonly game?: GameModule;
  /** Runs for each of the client's pages, before its first frame. */
  readonly onRunner?: (runner: ECSRunner) => void;
}

export interface MatchOptions extends ClientOptions {
  readonly game: RefereedGame;
  /** A whole number from 0 to 2^32 - 1, which decides everything. Default 1. */
  readonly seed?: number;
  /** Pages that play. Default 4, or as many as fit. */
  readonly players?: number;
  readonly spectators?: number;
  /** How many of the players are replicas. */
  readonly replicas?: number;
  /** Whether the relay runs the game too. Default: only with `replicas`. */
  readonly referee?: boolean;
  /** How many times a client's state is made wrong on purpose. It must be repaired. */
  readonly divergences?: number;
  /** Virtual time of play. Default 30. */
  readonly seconds?: number;
  /** The kinds of fault to mix in. Default: all. */
  readonly faults?: readonly Fault[];
  /** The mean time between two faults of one client. Default 6. */
  readonly secondsBetweenFaults?: number;
  /** Directs the match by hand, in place of the options that say who plays, for how long, and what befalls them. */
  readonly script?: (match: VirtualMatch) => Promise<void>;
  readonly hooks?: RoomHooks;
  readonly room?: Partial<RoomSettings>;
  readonly limits?: Partial<Limits>;
  /** With false, a match that fails its checks gives its report and does not throw. */
  readonly throwOnFailure?: boolean;
}

const CLIENT_KEYS: KeysOf<ClientOptions> = {
  ...PROVIDER_KEYS,
  ...LINK_KEYS,
  datagrams: true,
  roomData: true,
  tickMs: true,
  clockDrift: true,
  frameRate: true,
  playersPerPage: true,
  inputs: true,
  properties: true,
  roomProperties: true,
};

export const JOIN_KEYS: KeysOf<JoinOptions> = {
  ...CLIENT_KEYS,
  spectator: true,
  replica: true,
  game: true,
  onRunner: true,
};

export const MATCH_KEYS: KeysOf<MatchOptions> = {
  ...CLIENT_KEYS,
  game: true,
  seed: true,
  players: true,
  spectators: true,
  replicas: true,
  referee: true,
  divergences: true,
  seconds: true,
  faults: true,
  secondsBetweenFaults: true,
  script: true,
  hooks: true,
  room: true,
  limits: true,
  throwOnFailure: true,
};

export function seatsOf({ players, room, game, playersPerPage = 1 }: MatchOptions): {
  players: number;
  maxPlayers: number;
} {
  const maxPlayers = room?.maxPlayers ?? game.config?.maxPlayers ?? 8;
  return { players: players ?? Math.min(4, Math.floor(maxPlayers / playersPerPage)), maxPlayers };
}
