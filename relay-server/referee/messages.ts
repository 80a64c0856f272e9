/** What a room and its referee say to each other. All of it crosses threads, so all of it is plain data. */
import type { ConfigOptions } from '../../ts/index.js';
import type { Inspection, InspectionQuery } from '../../ts/simulation/inspection/inspection.js';
import type { Transfer } from '../../ts/network/protocol/index.js';
import type { RefereeFigures } from '../../ts/network/replication/telemetry.js';
import type { FinalState, VerifiedSignal } from '../hooks.js';

export interface OpenOrder {
  readonly type: 'open';
  readonly config: ConfigOptions;
  readonly roomData?: Transfer;
  /** Those of now, since the log after a checkpoint does not repeat them. */
  readonly properties: ReadonlyMap<number, Uint8Array>;
  /** Where to start, if not from the game's `setup`. */
  readonly checkpoint?: Transfer;
  /** An earlier referee has reported the ticks up to this one. */
  readonly reportedTick: number;
  readonly hashIntervalTicks: number;
  readonly reportsSignals: boolean;
}

export interface TicksOrder {
  readonly type: 'ticks';
  /** An encoded `Stretch` of all the sealed entries since the last order. */
  readonly bundle: Uint8Array;
  /** Asks for the state of its last tick. */
  readonly checkpoint: boolean;
}

export interface SeatOrder {
  readonly type: 'seat';
  readonly slot: number;
  /** What the slot sees before this tick is a previous player's. */
  readonly joinTick: number;
  /** Starts a run of deltas from nothing. Without one, the seat only keeps its reliable events. */
  readonly stream?: { readonly id: number; readonly heardTick: number };
}

export type Question =
  { readonly about: 'figures' } | { readonly about: 'entities'; readonly query: InspectionQuery };

export type Order =
  | OpenOrder
  | TicksOrder
  | SeatOrder
  | { readonly type: 'ask'; readonly id: number; readonly question: Question }
  | { readonly type: 'finish' }
  | { readonly type: 'close' };

export interface StreamDelta {
  readonly streamId: number;
  readonly tick: number;
  /** One that starts from nothing is large, and so is packed. */
  readonly content: Uint8Array | Transfer;
  /** As a `Delta` has them. Absent unless a player's input can name an entity, and the delta has spawns. */
  readonly handles?: BigUint64Array;
}

export interface TickReport {
  readonly type: 'tick';
  readonly tick: number;
  readonly hash?: string;
  readonly checkpoint?: { readonly state: Transfer; readonly digest: string };
  readonly signals: readonly VerifiedSignal[];
  readonly deltas: readonly StreamDelta[];
}

export type Report =
  | TickReport
  | { readonly type: 'opened'; readonly tick: number }
  | { readonly type: 'deltas'; readonly deltas: readonly StreamDelta[] }
  | { readonly type: 'answer'; readonly id: number; readonly answer?: RefereeFigures | Inspection }
  | { readonly type: 'final'; readonly state: FinalState }
  | { readonly type: 'closed' }
  /** The game's code threw, and would again. */
  | { readonly type: 'failed'; readonly reason: string }
  /** The thread is gone. `suspected` is false if that is known to be another room's doing. */
  | { readonly type: 'crashed'; readonly reason: string; readonly suspected: boolean };

/** One room's line to a referee. It is dead after `closed`, `failed` or `crashed`. */
export interface RefereeLine {
  send(order: Order): void;
  /** Drops the match, and hears no more of it. */
  hangUp(): void;
}

/** Where referees run. Neither it nor a line reports before the call returns. */
export interface RefereeHost {
  /** If the game has a `setup`, only running it tells on which tick a match begins. */
  readonly hasSetup: boolean;
  connect(onReport: (report: Report) => void): RefereeLine;
}

export function endsLine({ type }: Report): boolean {
  return type === 'closed' || type === 'failed' || type === 'crashed';
}
