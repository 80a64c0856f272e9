import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { access, constants, mkdir } from 'node:fs/promises';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { resolve } from 'node:path';
import { ECSConfig } from '../ts/index.js';
import { InputCodec } from '../ts/simulation/inputs/input-codec.js';
import { systemClock } from '../ts/network/protocol/index.js';
import { checkOptions } from './check-options.js';
import { RedisDirectory } from './cluster/redis-directory.js';
import type { CarriedRooms } from './core/carried-rooms.js';
import { RelayCore, type RelayCoreOptions } from './core/relay-core.js';
import { digestInBackground } from './core/state-digest.js';
import { DesyncFiles } from './room/desync/desync-files.js';
import { ClientAddresses } from './net/client-address.js';
import { DatagramEndpoint } from './net/datagrams/datagram-endpoint.js';
import { httpRoutes } from './net/http-routes.js';
import { Metrics } from './net/metrics.js';
import { Origins, type ServesHost } from './net/origins.js';
import { ReplayFiles } from './net/replay-files.js';
import { ticketAuthenticator } from './net/tickets.js';
import { WsEndpoint } from './net/ws-endpoint.js';
import type { RelayOptions } from './options.js';
import { RefereeService } from './referee-service.js';
import { FolderStore } from './saves/folder-store.js';
import { RedisStore } from './saves/redis-store.js';
import type { SaveStore } from './saves/save-store.js';
import { harmless, jsonLogger, type Logger } from './support/logger.js';

const HTTP_REQUEST_TIMEOUT_MS = 10_000;

export interface Relay {
  readonly port: number;
  /** A `serverUrl` for clients: the public URL, or else the address listened on. */
  readonly url: string;
  /** The UDP port, if datagrams are on. */
  readonly datagramPort?: number;
  /** Where telemetry is served, if it is on. */
  readonly telemetryUrl?: string;
  /**
   * Opens no more rooms, waits for those it has to end or move to another relay, and then closes.
   * By default it waits 25 s, or an hour for a room that none of the other relays can take.
   */
  drain(timeoutMs?: number): Promise<void>;
  close(): Promise<void>;
}

export function createRelay(options: RelayOptions): Promise<Relay> {
  return startRelay(options);
}

/** What a development server adds to a relay. */
interface Development {
  /** Closes the relay to every other site's pages. */
  readonly servesHost?: ServesHost;
  readonly carried?: CarriedRooms;
}

export async function startRelay(options: RelayOptions, development: Development = {}): Promise<Relay> {
  checkOptions(options);
  const referees = await RefereeService.start(options);
  return openRelay(options, referees, development).catch(async (error: unknown) => {
    await referees?.close();
    throw error;
  });
}

async function openRelay(
  options: RelayOptions,
  referees: RefereeService | undefined,
  { servesHost, carried }: Development,
): Promise<Relay> {
  const { schema, redis, path } = options;
  const log = options.log ? harmless(options.log) : jsonLogger('warn', process.stderr);
  const origins = new Origins(options.origins, log, servesHost);
  const rules = { path, origins, addresses: new ClientAddresses(options.trustedProxies) };
  const metrics = options.metrics ? new Metrics() : undefined;
  const server = options.server ?? createOwnServer();
  const datagrams = DatagramEndpoint.for(options, server, log);
  const recorders = await recordersOf(options, log);
  const coreOptions = {
    ...(await coreOptionsOf(options, origins, referees)),
    log,
    carried,
    onSealed: metrics?.onSealed,
    observeRoom: recorders.map(({ observe }) => observe),
  };

  const directory = redis === undefined ? undefined : await RedisDirectory.connect(redis, schema.hash);
  let saves: SaveStore | undefined;
  const release = async (): Promise<void> => {
    directory?.close();
    saves?.close();
    await datagrams?.close();
    if (!options.server) await closeOwnServer(server);
  };

  let core: RelayCore | undefined;
  const url = (): string => options.publicUrl ?? urlOf(server.address() as AddressInfo) + (path ?? '');
  try {
    saves = await saveStoreOf(options);
    if (!options.server) await listenOnOwnServer(server, options);
    await datagrams?.start();
    core = new RelayCore({ ...coreOptions, saves, cluster: directory && { directory, url: url() } });
    await referees?.show(core.rooms);
  } catch (error) {
    await core?.close();
    await release();
    throw error;
  }
  metrics?.watch(core);
  if (!options.server) answerOnOwnServer(server, httpRoutes(core, metrics, options), log);
  const endpoint = new WsEndpoint(server, core, rules, datagrams);
  await core.started;

  let closing: Promise<void> | undefined;
  const shutDown = async (): Promise<void> => {
    await core.close();
    await Promise.all([endpoint.close(), referees?.close(), ...recorders.map((files) => files.flush())]);
    await release();
  };
  const close = (): Promise<void> => (closing ??= shutDown());
  return {
    get port() {
      return (server.address() as AddressInfo | null)?.port ?? 0;
    },
    get url() {
      return url();
    },
    get datagramPort() {
      return datagrams?.port;
    },
    telemetryUrl: referees?.telemetry && urlOf(referees.telemetry.address, 'http'),
    drain: (timeoutMs) => core.drain(timeoutMs).then(close),
    close,
  };
}

async function coreOptionsOf(
  options: RelayOptions,
  origins: Origins,
  referees?: RefereeService,
): Promise<RelayCoreOptions> {
  const { schema, hooks, limits, queues, room, ticketSecret, authenticate } = options;
  const seed = room?.seed === undefined ? undefined : new ECSConfig({ seed: room.seed }).seed;
  return {
    schema,
    hooks,
    limits,
    queues,
    room: referees?.settle({ ...room, seed }) ?? { ...room, seed },
    referee: referees?.threads,
    authenticate:
      ticketSecret === undefined
        ? authenticate && origins.guard(authenticate)
        : ticketAuthenticator([ticketSecret].flat()),
    codec: await InputCodec.create(schema),
    clock: systemClock,
    randomBytes,
    digestOf: digestInBackground,
  };
}

function createOwnServer(): Server {
  return createServer({
    headersTimeout: HTTP_REQUEST_TIMEOUT_MS,
    connectionsCheckingInterval: HTTP_REQUEST_TIMEOUT_MS / 2,
  });
}

/** The port must be known before the relay can be built, and a request that came meanwhile would wait for good. */
async function listenOnOwnServer(
  server: Server,
  { port = 0, host = '127.0.0.1' }: RelayOptions,
): Promise<void> {
  await once(server.on('connection', turnAway).listen(port, host), 'listening');
}

function answerOnOwnServer(server: Server, routes: RequestListener, log: Logger): void {
  server.off('connection', turnAway).on('request', routes);
  server.on('error', (error) => log('error', 'server failed', { error: error.message }));
}

function turnAway(socket: Socket): void {
  socket.destroy();
}

async function closeOwnServer(server: Server): Promise<void> {
  if (!server.listening) return;
  server.close().closeAllConnections();
  await once(server, 'close');
}

function urlOf({ address, family, port }: AddressInfo, scheme = 'ws'): string {
  const host =
    address === '0.0.0.0' || address === '::' ? '127.0.0.1' : family === 'IPv6' ? `[${address}]` : address;
  return `${scheme}://${host}:${port}`;
}

async function recordersOf(options: RelayOptions, log: Logger): Promise<(ReplayFiles | DesyncFiles)[]> {
  const { replayDirectory, desyncDirectory = replayDirectory } = options;
  const recorders: (ReplayFiles | DesyncFiles)[] = [];
  if (replayDirectory !== undefined) recorders.push(new ReplayFiles(await writable(replayDirectory), log));
  if (desyncDirectory !== undefined) recorders.push(new DesyncFiles(await writable(desyncDirectory), log));
  return recorders;
}

async function saveStoreOf({ room, redis, saveDirectory }: RelayOptions): Promise<SaveStore | undefined> {
  if (!room?.persistent) return undefined;
  if (redis !== undefined && saveDirectory === undefined) return RedisStore.connect(redis);
  return new FolderStore(await writable(resolve(saveDirectory ?? 'saves')));
}

async function writable(directory: string): Promise<string> {
  await mkdir(directory, { recursive: true });
  await access(directory, constants.W_OK);
  return directory;
}
