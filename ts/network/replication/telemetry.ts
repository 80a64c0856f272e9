// The JSON that a relay's telemetry serves.
import type { MemoryFigures, NamedCount, WorldTotals } from '../../simulation/inspection/world-figures.js';
import type { RefereeStatus } from '../protocol/replica-messages.js';

export interface RoomSummary {
  readonly code: string;
  readonly matchId: string;
  readonly status: RefereeStatus;
  readonly sealedTick: number;
  readonly refereeTick: number;
  /** Those with a slot, replicas included. */
  readonly players: number;
  readonly replicas: number;
}

export interface SlowQuery {
  readonly tick: number;
  readonly name: string;
  readonly micros: number;
}

/** Times, calls and `deltaBytes` are means for one tick, over the last whole second. */
export interface RefereeFigures {
  readonly world: WorldTotals;
  readonly memory: MemoryFigures;
  readonly queries: {
    readonly filters: readonly NamedCount[];
    /** Queries of collision indexes, by who made them and of what kind. */
    readonly spatial: readonly { readonly name: string; readonly calls: number; readonly micros: number }[];
    /** The last 100 that took over 200 µs, newest first. */
    readonly slow: readonly SlowQuery[];
    /** What the relevance rule chose for each replica, how long it took, and what was sent. */
    readonly replicas: readonly {
      readonly slot: number;
      readonly entities: number;
      readonly micros: number;
      readonly deltaBytes: number;
    }[];
  };
  readonly timing: {
    readonly tickMicros: number;
    readonly maxTickMicros: number;
    readonly replicationMicros: number;
    readonly systems: readonly { readonly name: string; readonly micros: number }[];
  };
}

/** A referee that is starting, or has failed, has no figures. */
export type RoomTelemetry = RoomSummary & Partial<RefereeFigures>;
