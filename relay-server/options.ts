import type { RequestListener, Server } from 'node:http';
import type { Schema } from '../schema/model.js';
import type { Authenticate } from './core/authentication.js';
import type { RoomHooks } from './hooks.js';
import type { TicketSecret } from './net/tickets.js';
import { type Limits, type QueueSettings, type RoomSettings, SettingsError } from './settings.js';
import type { Logger } from './support/logger.js';

export interface RoomOptions extends Partial<Omit<RoomSettings, 'seed' | 'rulesId'>> {
  /** A number or 16 bytes. Random for each match by default. */
  readonly seed?: number | Uint8Array;
}

export interface TelemetryOptions {
  /** `127.0.0.1` by default, wherever the relay listens. Telemetry shows hidden state, and asks for no password. */
  readonly host?: string;
  /** 0, the default, picks a free one. */
  readonly port?: number;
}

export interface RelayOptions {
  readonly schema: Schema;
  /** `127.0.0.1` by default, which other machines cannot reach. */
  readonly host?: string;
  /** 0, the default, picks a free one. */
  readonly port?: number;
  /** A server of your own, in place of `host` and `port`. The relay handles only its WebSocket upgrades. */
  readonly server?: Server;
  /** Takes WebSockets on this path alone. */
  readonly path?: string;
  /** Gets the HTTP requests that are not the relay's, so that one port can serve the game's page too. */
  readonly requestListener?: RequestListener;

  readonly hooks?: RoomHooks;
  readonly room?: RoomOptions;
  readonly limits?: Partial<Limits>;
  /** Matchmaking queues, by game mode. */
  readonly queues?: Readonly<Record<string, Partial<QueueSettings>>>;

  /** The path or `file:` URL of the game's module, to run on each room's log in a worker thread. */
  readonly referee?: string | URL;
  /** Serves the referees' worlds and figures, on a port of its own. */
  readonly telemetry?: boolean | TelemetryOptions;

  /** Requires a join ticket signed with this, or with any of these. */
  readonly ticketSecret?: TicketSecret | readonly TicketSecret[];
  /** In place of tickets, the game's own check. */
  readonly authenticate?: Authenticate;
  /** The sites whose pages may connect. Any, by default. */
  readonly origins?: readonly string[];
  /** Addresses and ranges whose `X-Forwarded-For` is believed. */
  readonly trustedProxies?: readonly string[];

  /** Shares rooms and queues with every relay that has the same Redis and schema. */
  readonly redis?: string;
  /** With `redis`, where clients reach this relay and no other. */
  readonly publicUrl?: string;

  /** Records each match into this folder. */
  readonly replayDirectory?: string;
  /** Keeps desync reports in this folder. Default: `replayDirectory`. */
  readonly desyncDirectory?: string;
  /** Warnings and errors go to standard error by default. */
  readonly log?: Logger;
  /** Serves `/metrics`. */
  readonly metrics?: boolean;
  /** Serves `/dev/rooms`, which shows every room's code. */
  readonly devRoutes?: boolean;
}

const OPTION_NAMES: Record<keyof RelayOptions, true> = {
  schema: true,
  host: true,
  port: true,
  server: true,
  path: true,
  requestListener: true,
  hooks: true,
  room: true,
  limits: true,
  queues: true,
  referee: true,
  telemetry: true,
  ticketSecret: true,
  authenticate: true,
  origins: true,
  trustedProxies: true,
  redis: true,
  publicUrl: true,
  replayDirectory: true,
  desyncDirectory: true,
  log: true,
  metrics: true,
  devRoutes: true,
};

/** A misspelt `ticketSecret` would leave a relay open, so unknown names are refused. */
export function checkOptions(options: RelayOptions): void {
  const { schema, ticketSecret, authenticate, publicUrl, redis, host, server } = options;
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(OPTION_NAMES, name));
  if (unknown) {
    throw new SettingsError(
      `The relay has no option "${unknown}". It has ${Object.keys(OPTION_NAMES).join(', ')}.`,
    );
  }
  if (typeof (schema as Partial<Schema> | undefined)?.hash !== 'string') {
    throw new SettingsError("The relay needs the game's schema, which gen/core.ts exports.");
  }
  checkRefereeOptions(options);
  if (ticketSecret !== undefined && authenticate) {
    throw new SettingsError('Give either ticketSecret or authenticate, not both.');
  }
  if (publicUrl !== undefined && !(/^wss?:\/\//.test(publicUrl) && URL.canParse(publicUrl))) {
    throw new SettingsError('The public URL must start with ws:// or wss://.');
  }
  if (redis !== undefined && publicUrl === undefined && (server || host === '0.0.0.0' || host === '::')) {
    throw new SettingsError('With Redis, the relay needs a public URL to which others can send its clients.');
  }
}

function checkRefereeOptions({ referee, telemetry, room, hooks }: RelayOptions): void {
  if (referee !== undefined) {
    if (typeof referee === 'string' || (referee instanceof URL && referee.protocol === 'file:')) return;
    throw new SettingsError(
      "The referee is the path or file: URL of the game's module, since a thread loads it.",
    );
  }
  const wanted = {
    telemetry,
    'room.replicasOnly': room?.replicasOnly,
    'hooks.onVerifiedSignal': hooks && 'onVerifiedSignal' in hooks,
    'hooks.onFinalState': hooks && 'onFinalState' in hooks,
  };
  const [name] = Object.entries(wanted).find(([, isWanted]) => isWanted) ?? [];
  if (name) throw new SettingsError(`${name} needs a referee: the path of the game's module.`);
}
