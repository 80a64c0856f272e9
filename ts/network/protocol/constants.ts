import { RT_MAX_TICK } from '../../../bindings/limits.js';

/** "RTCK", the first bytes after the type of a connection's first message. */
export const PROTOCOL_MAGIC = Uint8Array.of(0x52, 0x54, 0x43, 0x4b);
export const PROTOCOL_VERSION = 3;

/** The `slot` of a spectator. */
export const NO_SLOT = -1;

/** How often a running game sends `Heartbeat`, if it has sent no `Inputs` meanwhile. */
export const HEARTBEAT_INTERVAL_MS = 125;
/** After this long without one, the relay logs the player as away, which zeroes its held inputs. */
export const HEARTBEAT_TIMEOUT_MS = 500;

/** The core's last tick. A room that begins there still has as many again before one outgrows its 32 bits. */
export const MAX_TICK: number = RT_MAX_TICK;

/** The largest message that a client may send. */
export const MAX_MESSAGE_BYTES = 64 * 1024;
/** Only a transfer's last chunk may be smaller. */
export const MIN_CHUNK_BYTES = 1024;
export const MAX_CHUNK_BYTES = 16 * 1024;
export const MAX_SIGNAL_BYTES = 8 * 1024;
export const MAX_SIGNALS_PER_LANE = 64;
/** How soon after one lane a client may start another. */
export const MIN_LANE_GAP_MS = 5000;
export const MAX_PAYLOAD_BYTES = 16 * 1024;
export const MAX_INPUTS_PER_MESSAGE = 256;
export const MAX_HASHES_PER_MESSAGE = 256;
export const MAX_NAME_BYTES = 128;
export const MAX_TICKET_BYTES = 4096;
export const MAX_RESULT_BYTES = 32 * 1024;
export const MAC_BYTES = 16;

export const ROLES = ['player', 'spectator', 'replica'] as const;
export type Role = (typeof ROLES)[number];

/** What a chunked transfer holds: an exported state, an encoded `Stretch`, a desync report, or a room's data. */
export const TRANSFER_KINDS = ['state', 'log', 'report', 'data'] as const;
export type TransferKind = (typeof TRANSFER_KINDS)[number];

/** Features that bring their own encoding and travel in `Extension` messages. */
export const CHANNELS = ['desync', 'replica', 'referee'] as const;
export type Channel = (typeof CHANNELS)[number];

export const SYNC_CAUSES = ['join', 'resume', 'reload', 'repair', 'forked', 'rerun'] as const;
export type SyncCause = (typeof SYNC_CAUSES)[number];

export const INPUT_REFUSALS = [
  'UnknownType',
  'ServerOnly',
  'WrongSize',
  'TooFarAhead',
  'Hook',
  'NotPlaying',
  'TooMany',
] as const;
export type InputRefusal = (typeof INPUT_REFUSALS)[number];

/** Why a connection ended. The WebSocket close code is 4000 plus the place in this list, so only append. */
export const CLOSE_REASONS = [
  'Left',
  'Malformed',
  'ProtocolMismatch',
  'SchemaMismatch',
  'GameVersionMismatch',
  'ConfigMismatch',
  'Unauthorized',
  'Refused',
  'RoomFull',
  'RoomNotFound',
  'RoomClosed',
  'Replaced',
  'Kicked',
  'Flooding',
  'TooSlow',
  'Idle',
  'Busy',
  'Unavailable',
  'Redirected',
  'Matched',
  'NoMatch',
  'RulesMismatch',
  'Desynced',
  'SystemFailed',
  'DataMismatch',
  'BadData',
] as const;
export type CloseReason = (typeof CLOSE_REASONS)[number];

const FIRST_CLOSE_CODE = 4000;
const RETRYABLE: readonly CloseReason[] = ['TooSlow', 'Idle', 'Busy', 'Unavailable', 'Redirected'];

export function closeCodeOf(reason: CloseReason): number {
  return FIRST_CLOSE_CODE + CLOSE_REASONS.indexOf(reason);
}

/** Undefined for a close that the network or a proxy caused. */
export function closeReasonOf(code: number): CloseReason | undefined {
  return CLOSE_REASONS[code - FIRST_CLOSE_CODE];
}

/** Whether a client should connect again by itself. */
export function isRetryable(reason: CloseReason | undefined): boolean {
  return reason === undefined || RETRYABLE.includes(reason);
}
