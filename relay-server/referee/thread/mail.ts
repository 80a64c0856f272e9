/** The envelopes in which orders and reports cross to a worker thread and back. */
import type { ConfigOptions } from '../../../ts/index.js';
import type { DataHash } from '../../../ts/simulation/data/game-data.js';
import type { Order, Report } from '../messages.js';

export const NO_LINE = 0;

export interface ThreadData {
  /** The game's module. */
  readonly path: string;
  readonly schemaHash: string;
  /** Whether telemetry is on. */
  readonly measures: boolean;
  /** Shared memory that holds the line being served, which names the culprit of a hang or a crash. */
  readonly busyWith: Int32Array;
}

/** What the relay needs to know of the game's module. */
export interface GameFacts {
  readonly hasSetup: boolean;
  readonly room: RoomDefaults;
}

/** The settings that the game's module gives its rooms. */
interface RoomDefaults extends Pick<ConfigOptions, 'fps' | 'maxPlayers'> {
  readonly rulesId: string | undefined;
  readonly dataHashes: readonly DataHash[];
  readonly replicasOnly: boolean;
  readonly gameVersion: string;
  readonly maxEntities: number;
  readonly shards: readonly number[];
}

export type ToThread =
  | { readonly type: 'order'; readonly line: number; readonly order: Order }
  | { readonly type: 'hangUp'; readonly line: number }
  | { readonly type: 'ping' };

export type FromThread =
  | { readonly type: 'loaded'; readonly game: GameFacts }
  | { readonly type: 'unusable'; readonly reason: string }
  | { readonly type: 'report'; readonly line: number; readonly report: Report }
  | { readonly type: 'pong' };
