/** The slot that server events come from. */
export const SERVER_SLOT = 255;

/**
 * Entries that the engine itself puts in the log, numbered above every schema input. They have no payload,
 * and their `slot` is the player concerned. Within a tick, `Join` applies before that player's held inputs
 * and the other two after them.
 */
export const Control = {
  /** The player is present from this tick on. */
  Join: 0xfffd,
  /** The player's held inputs go back to zero. */
  Release: 0xfffe,
  /** The player is absent from this tick on. */
  Leave: 0xffff,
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
