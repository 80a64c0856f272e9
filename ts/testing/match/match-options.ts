import type { RoomHooks } from '../../../relay-server/hooks.js';
import type { Limits, RoomSettings } from '../../../relay-server/settings.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import { PROVIDER_KEYS, type RelayInputProviderOptions } from '../../client/relay-input-provider.js';
import type { AddRPC, ECSRunner, GameModule } from '../../core/index.js';
import type { Range } from '../network/seeded-random.js';
import type { Fault } from './fault-plan.js';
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
export interface ClientOptions extends RelayInputProviderOptions {
  /** Default: 20 to 200. */
  readonly roundTripMs?: Range;
  /** A round trip takes up to this much longer. Default: 0 to 30. */
  readonly jitterMs?: Range;
  /** How fast the client's clock runs; 0.005 gains half a percent. Default: 0, or ±0.005 with that fault. */
  readonly clockDrift?: Range;
  /** Frames a second. Default: 60, or with `slowFrames` also 30 and 144. */
  readonly frameRate?: Range;
  /** Default: random values for every input that the schema lets a player send. */
  readonly inputs?: PlayerScript;
}

export interface JoinOptions extends ClientOptions {
  readonly spectator?: boolean;
  /** Runs another build of the game on this client. */
  readonly game?: GameModule;
  /** Runs for each of the client's pages, before its first frame. */
  readonly onRunner?: (runner: ECSRunner) => void;
}

export interface MatchOptions extends ClientOptions {
  readonly game: GameModule;
  /** A whole number from 0 to 2^32 - 1, which decides everything. Default 1. */
  readonly seed?: number;
  /** Default 4, or as many as fit. */
  readonly players?: number;
  readonly spectators?: number;
  /** Virtual time of play. Default 30. */
  readonly seconds?: number;
  /** The kinds of fault to mix in. Default: all. */
  readonly faults?: readonly Fault[];
  /** The mean time between two faults of one client. Default 6. */
  readonly secondsBetweenFaults?: number;
  /** Directs the match by hand, in place of `players`, `spectators`, `seconds` and `faults`. */
  readonly script?: (match: VirtualMatch) => Promise<void>;
  readonly hooks?: RoomHooks;
  readonly room?: Partial<RoomSettings>;
  readonly limits?: Partial<Limits>;
  /** With false, a match that fails its checks gives its report and does not throw. */
  readonly throwOnFailure?: boolean;
}

const CLIENT_KEYS: KeysOf<ClientOptions> = {
  ...PROVIDER_KEYS,
  roundTripMs: true,
  jitterMs: true,
  clockDrift: true,
  frameRate: true,
  inputs: true,
};

export const JOIN_KEYS: KeysOf<JoinOptions> = { ...CLIENT_KEYS, spectator: true, game: true, onRunner: true };

export const MATCH_KEYS: KeysOf<MatchOptions> = {
  ...CLIENT_KEYS,
  game: true,
  seed: true,
  players: true,
  spectators: true,
  seconds: true,
  faults: true,
  secondsBetweenFaults: true,
  script: true,
  hooks: true,
  room: true,
  limits: true,
  throwOnFailure: true,
};

export function seatsOf({ players, room, game }: MatchOptions): { players: number; maxPlayers: number } {
  const maxPlayers = room?.maxPlayers ?? game.config?.maxPlayers ?? 8;
  return { players: players ?? Math.min(4, maxPlayers), maxPlayers };
}
