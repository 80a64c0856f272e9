import type { FileFormat } from './record-file.js';

export const REPLAY_FORMAT: FileFormat = { magic: 'RTKR', version: 1, noun: 'replay' };

export const ReplayRecord = {
  Header: 1,
  Log: 2,
  Hashes: 3,
  /** A state to seek to. */
  Checkpoint: 4,
  /** A state from which the log goes on, after ticks that the recorder did not see. */
  Resume: 5,
  End: 6,
  /** What a relay keeps of a room that it saves. */
  Room: 8,
} as const;

/** A tick, and the eight bytes of its hash. */
export const HASH_ENTRY_BYTES = 12;
