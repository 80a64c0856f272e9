import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import { type Clock, MAX_NAME_BYTES, type Transport } from '../protocol/index.js';
import type { TicketSource } from './link/relay-link.js';
import type { NetworkConditions } from './link/socket-context.js';
import type { ResumeStore } from './link/resume-store.js';

export interface RelayConnectionOptions {
  /** The relay's address, or several relays of one cluster, which are tried in turn. */
  readonly serverUrl: string | readonly string[];
  /** The room's code. With neither this nor `quickPlay`, the relay makes a private room and picks its code. */
  readonly room?: string;
  /** Waits in the queue of a game mode, and plays in the room that the relay finds. */
  readonly quickPlay?: { readonly mode: string; readonly rating?: number };
  /** Watches, and holds no slot. */
  readonly spectator?: boolean;
  /** Whether naming a room that does not exist creates it. By default it does for a player. */
  readonly create?: boolean;
  /** Data items for the room, if this client opens it and the relay's `room.playerData` lists them. */
  readonly roomData?: object;
  readonly ticket?: TicketSource;
  /** The player's properties to begin with. */
  readonly properties?: object;
  /** The room's, if this player opens it. */
  readonly roomProperties?: object;
  /** Whether `listRooms` shows the room, if this player opens it. Default false. */
  readonly public?: boolean;
  /** Whether to pass a ready barrier as soon as the game runs (the default), or to wait for `setReady`. */
  readonly autoReady?: boolean;
  /** Where the seat is kept across a refresh; by default in the tab. With `false`, every page is a new player. */
  readonly resume?: ResumeStore | false;
  /** With false, play stays on the socket even if the relay offers datagrams. */
  readonly datagrams?: boolean;
  readonly conditions?: Partial<NetworkConditions>;
  /** How long to try for the first connection. Default 10 s. */
  readonly connectTimeoutMs?: number;
  /** How long to try after losing one. By default for as long as the room may exist. */
  readonly reconnectTimeoutMs?: number;
  /** Replace the real time, network and randomness, as `simulateMatch` does. */
  readonly clock?: Clock;
  readonly transport?: Transport;
  readonly random?: () => number;
}

const CONNECTION_KEYS: KeysOf<RelayConnectionOptions> = {
  serverUrl: true,
  room: true,
  quickPlay: true,
  spectator: true,
  create: true,
  roomData: true,
  ticket: true,
  properties: true,
  roomProperties: true,
  public: true,
  autoReady: true,
  resume: true,
  datagrams: true,
  conditions: true,
  connectTimeoutMs: true,
  reconnectTimeoutMs: true,
  clock: true,
  transport: true,
  random: true,
};

const MAX_ADDED_DELAY_MS = 5000;
/** Beyond this, `setTimeout` fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

function check(holds: boolean, message: string): void {
  if (!holds) throw new RetickError('BadValue', message);
}

export function checkName(what: string, name = ''): void {
  const fits = typeof name === 'string' && new TextEncoder().encode(name).length <= MAX_NAME_BYTES;
  check(fits, `${what} must be a string of at most ${MAX_NAME_BYTES} bytes.`);
}

export function checkDuration(what: string, durationMs: number, maxMs = MAX_TIMER_MS): void {
  check(durationMs >= 0 && durationMs <= maxMs, `${what} must be from 0 to ${maxMs} ms; got ${durationMs}.`);
}

export function checkConditions(conditions: Required<NetworkConditions>): Required<NetworkConditions> {
  checkOptionKeys('conditions', conditions, { latencyMs: true, jitterMs: true, loss: true });
  checkDuration('latencyMs', conditions.latencyMs, MAX_ADDED_DELAY_MS);
  checkDuration('jitterMs', conditions.jitterMs, MAX_ADDED_DELAY_MS);
  check(conditions.loss >= 0 && conditions.loss <= 1, `loss must be from 0 to 1; got ${conditions.loss}.`);
  return conditions;
}

export function checkOptions(options: RelayConnectionOptions): void {
  const { room, quickPlay, spectator } = options;
  checkOptionKeys('A RelayConnection', options, CONNECTION_KEYS);
  if (quickPlay) checkOptionKeys('quickPlay', quickPlay, { mode: true, rating: true });
  checkName('room', room);
  checkName('quickPlay.mode', quickPlay?.mode);
  check(!(room && quickPlay), 'Give either room or quickPlay, not both.');
  check(
    !(options.roomData && quickPlay),
    'The players of a queue open no room, so they cannot give roomData.',
  );
  check(typeof (options.public ?? false) === 'boolean', 'public must be true or false.');
  check(!spectator || Boolean(room), 'A spectator must name the room to watch.');
  check(Number.isFinite(quickPlay?.rating ?? 0), 'quickPlay.rating must be a finite number.');
  for (const name of ['connectTimeoutMs', 'reconnectTimeoutMs'] as const) {
    if (options[name] !== Infinity) checkDuration(name, options[name] ?? 0);
  }
}
