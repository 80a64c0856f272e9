import type { RequestListener, Server } from 'node:http';
import type { Schema } from '../schema/model.js';
import type { TicketSecret } from '../ts/network/tickets/format.js';
import type { Authenticate } from './core/authentication.js';
import type { RoomHooks } from './hooks.js';
import type { Limits, QueueSettings, RoomSettings } from './settings.js';
import type { Logger } from './support/logger.js';

export interface RoomOptions extends Partial<Omit<RoomSettings, 'seed' | 'rulesId' | 'dataHashes'>> {
  /** A number or 16 bytes. Random for each match by default. */
  readonly seed?: number | Uint8Array;
}

export interface TelemetryOptions {
  /** `127.0.0.1` by default, wherever the relay listens. Telemetry shows hidden state, and asks for no password. */
  readonly host?: string;
  /** 0, the default, picks a free one. */
  readonly port?: number;
}

export interface DatagramOptions {
  /** The IP address to listen on. By default the relay's own, or every interface in place of loopback if `publicAddress` needs it. */
  readonly host?: string;
  /** The one UDP port for all clients. By default it has the number of the relay's TCP port; 0 picks a free one. */
  readonly port?: number;
  /** Where players reach that port, as `host` or `host:port`. By default, the host that their socket reached. */
  readonly publicAddress?: string;
  /** Such as `stun:host:3478` and `turn:user:password@host:3478`. Every admitted client is told them. None by default. */
  readonly iceServers?: readonly string[];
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
  /** Play over UDP, on by default where `node-datachannel` is installed. Asked for here, the relay does not start without it. */
  readonly datagrams?: boolean | DatagramOptions;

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
  /** The only sites whose pages may connect. Without it any may, but only the relay's own host's with their cookies. */
  readonly origins?: readonly string[];
  /** Addresses and ranges whose `X-Forwarded-For` is believed. By default, one proxy on this machine. */
  readonly trustedProxies?: readonly string[];

  /** Shares rooms and queues with every relay that has the same Redis and schema. */
  readonly redis?: string;
  /** With `redis`, where clients reach this relay and no other. */
  readonly publicUrl?: string;

  /** Where persistent rooms are kept. By default in `redis` if there is one, and otherwise in the folder `saves`. */
  readonly saveDirectory?: string;
  /** Records each match into this folder. */
  readonly replayDirectory?: string;
  /** Keeps desync reports in this folder. Default: `replayDirectory`. */
  readonly desyncDirectory?: string;
  /** Warnings and errors go to standard error by default. */
  readonly log?: Logger;
  /** Serves `/metrics`: to anyone, or with `'local'` to this machine alone. */
  readonly metrics?: boolean | 'local';
  /** Serves `/dev/rooms`, which shows every room's code, to this machine alone. */
  readonly devRoutes?: boolean;
}
