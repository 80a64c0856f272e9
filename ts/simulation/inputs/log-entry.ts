import { RT_INPUT_JOIN, RT_INPUT_LEAVE, RT_INPUT_RELEASE, RT_SERVER_SLOT } from '../../../bindings/limits.js';

/** The slot that server events come from. */
export const SERVER_SLOT = RT_SERVER_SLOT;

/**
 * Entries that the engine itself puts in the log, numbered above every schema input. They have no payload,
 * and their `slot` is the player concerned. Within a tick, `Join` applies before that player's held inputs
 * and the other two after them.
 */
export const Control = {
  /** The player is present from this tick on, or is back after a `Release`. */
  Join: RT_INPUT_JOIN,
  /** The player is away, and its held inputs go back to zero. */
  Release: RT_INPUT_RELEASE,
  /** The player is absent from this tick on. */
  Leave: RT_INPUT_LEAVE,
} as const;

/** One input in a match's log. Tick, slot, type and sequence number identify it, and order it. */
export interface LogEntry {
  readonly tick: number;
  readonly slot: number;
  /** The input's place in the schema, or a `Control`. */
  readonly type: number;
  readonly seq: number;
  readonly payload: Uint8Array;
}

export function compareEntries(a: LogEntry, b: LogEntry): number {
  return a.tick - b.tick || a.slot - b.slot || a.type - b.type || a.seq - b.seq;
}
