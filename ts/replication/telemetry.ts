// The JSON that a relay's telemetry serves.
import type { RefereeStatus } from '../protocol/replica-messages.js';

/** Fields as stored. A reference is a row or -1, and a number that JSON lacks is a string. */
export type FieldValues = Record<string, number | string | (number | string)[]>;

export interface RoomSummary {
  readonly code: string;
  readonly matchId: string;
  readonly status: RefereeStatus;
  readonly sealedTick: number;
  readonly refereeTick: number;
  readonly players: number;
  readonly replicas: number;
}

/** Times are means over the last second of ticks. */
export interface RefereeFigures {
  readonly world: {
    readonly tick: number;
    readonly hash: string;
    readonly entities: number;
    readonly maxEntities: number;
    readonly components: readonly { readonly name: string; readonly count: number }[];
    readonly singletons: Record<string, FieldValues>;
    readonly playerResources: Record<string, FieldValues[]>;
  };
  readonly memory: {
    /** Reserved, and mostly never touched. */
    readonly totalBytes: number;
    readonly stateBytes: number;
    readonly historyBytes: number;
    /** The bytes that members of the component use. */
    readonly columns: readonly { readonly name: string; readonly bytes: number }[];
  };
  readonly queries: {
    readonly filters: readonly { readonly name: string; readonly count: number }[];
    readonly relevance: readonly {
      readonly slot: number;
      readonly entities: number;
      readonly micros: number;
      readonly deltaBytes: number;
    }[];
  };
  readonly timing: {
    readonly ticks: number;
    readonly tickMicros: number;
    readonly maxTickMicros: number;
    readonly replicationMicros: number;
    readonly systems: readonly { readonly name: string; readonly micros: number }[];
  };
}

export type RoomTelemetry = RoomSummary & RefereeFigures;

export interface EntityPage {
  readonly tick: number;
  /** How many entities match, on all pages. */
  readonly total: number;
  /** The `from` of the next page. */
  readonly next: number | null;
  readonly entities: readonly {
    readonly entity: number;
    readonly handle: string;
    readonly components: Record<string, FieldValues>;
  }[];
}
