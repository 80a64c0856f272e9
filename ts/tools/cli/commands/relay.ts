import { RT_MAX_PLAYERS } from '../../../../bindings/limits.js';
import { createRelay, type Relay } from '../../../../relay-server/create-relay.js';
import type { RelayOptions } from '../../../../relay-server/options.js';
import { expectKind, type QueueSettings, SettingsError } from '../../../../relay-server/settings.js';
import {
  harmless,
  jsonLogger,
  LOG_LEVELS,
  type Logger,
  surviveErrorsOf,
} from '../../../../relay-server/support/logger.js';
import { nearestName } from '../../../../schema/known-keys.js';
import type { Schema } from '../../../../schema/model.js';
import { quote } from '../../../../schema/problems.js';
import { readSchemaFile } from '../../../project/generate.js';
import { loadGame, loadModule, modulePath } from '../../../project/load-game.js';
import { defineCommand, integerOption, UsageError, UserError } from '../command.js';
import { onStopRequest } from '../stop-requests.js';

const DEFAULT_PORT = 7700;
/** How long a stopped relay waits for the reader of its log. */
const FLUSH_MS = 2000;

const OPTIONS = {
  config: { value: 'FILE', help: "A module whose default export is createRelay's options, hooks included" },
  schema: {
    value: 'FILE',
    help: "The game's schema (default: the config module's, the referee's, or ecs.yaml)",
  },
  host: { value: 'HOST', help: 'Where to listen (default: 127.0.0.1)' },
  port: { value: 'N', help: `0 picks a free one (default: ${DEFAULT_PORT})` },
  datagrams: {
    value: 'on|off',
    help: 'Play over UDP too; with on, do not start without it (default: if node-datachannel is installed)',
  },
  'datagram-host': { value: 'IP', help: 'Where to listen for UDP (default: as --host)' },
  'datagram-port': { value: 'N', help: 'The one UDP port (default: as --port)' },
  'datagram-address': {
    value: 'HOST[:N]',
    help: 'Where players reach the UDP port. Opens it beyond loopback, as a relay behind a proxy needs',
  },
  'ice-servers': { value: 'LIST', help: 'stun:HOST:N and turn:USER:PASSWORD@HOST:N servers (default: none)' },
  'max-players': { value: 'N', help: 'Slots in a room (default: 8)' },
  fps: { value: 'N', help: 'Ticks a second (default: 60)' },
  'game-version': { value: 'TEXT', help: 'Refuse clients of any other version' },
  queues: {
    value: 'LIST',
    help: 'Matchmaking queues as MODE:MIN-MAX[:WAIT_SECONDS], such as duel:2-2,arena:2-8:10',
  },
  origins: {
    value: 'LIST',
    help: "The only sites whose pages may connect (default: any, but only this host's with cookies)",
  },
  'trusted-proxies': {
    value: 'LIST',
    help: 'Addresses and ranges whose X-Forwarded-For is believed (default: one proxy on this machine)',
  },
  redis: { value: 'URL', help: 'Share rooms and queues with other relays' },
  'public-url': { value: 'URL', help: 'With --redis, where clients reach this relay and no other' },
  referee: { value: 'FILE', help: "Run this game module on each room's log, and serve replicas" },
  'replicas-only': { help: 'With --referee, refuse clients that simulate, so that no log or seed leaves' },
  telemetry: { value: 'PORT', help: "With --referee, serve each room's world and figures on 127.0.0.1" },
  persistent: {
    help: 'Save each room that is opened by code, and bring it back when its code is next named',
  },
  saves: {
    value: 'DIR',
    help: 'With --persistent, where rooms are kept (default: in --redis, or else in saves)',
  },
  replays: { value: 'DIR', help: 'Record each match' },
  desyncs: { value: 'DIR', help: 'Keep desync reports (default: with the replays)' },
  'drain-seconds': {
    value: 'N',
    help: 'How long SIGTERM waits for rooms (default: 25, or 3600 for one that no other relay can take)',
  },
  'log-level': { value: 'LEVEL', help: `${LOG_LEVELS.join(', ')} (default: info)` },
  metrics: { help: 'Serve /metrics to anyone (default: to this machine alone)' },
  dev: { help: "Serve /dev/rooms, which shows every room's code, to this machine alone" },
} as const;

type Name = keyof typeof OPTIONS;

/** A setting from its flag, or else from the environment. */
class Settings {
  constructor(private readonly flags: Readonly<Record<Name, string | boolean | undefined>>) {}

  text(name: Name): string | undefined {
    const flag = this.flags[name];
    if (flag) return String(flag);
    const variable = process.env[`RETICK_${name.toUpperCase().replaceAll('-', '_')}`];
    return variable === '' ? undefined : variable;
  }

  integer(name: Name, min: number, max: number): number | undefined {
    const text = this.text(name);
    return text === undefined ? undefined : integerOption(name, text, min, max);
  }

  flag(name: Name): boolean | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (!/^(true|false|1|0)$/.test(text))
      throw new UsageError(`--${name} is true or false, not ${quote(text)}.`);
    return text === 'true' || text === '1';
  }

  list(name: Name): string[] | undefined {
    return this.text(name)
      ?.split(',')
      .map((item) => item.trim());
  }
}

export const command = defineCommand({
  operands: [],
  description:
    'Runs a relay, with JSON logs on standard output, /healthz and /metrics. SIGTERM drains it; SIGINT, or a\n' +
    'second signal, stops it at once. Each option is also read from the environment, --public-url as\n' +
    'RETICK_PUBLIC_URL. A flag wins over the environment, and that over the config module. Lists are\n' +
    'separated by commas. Set RETICK_TICKET_SECRET to require join tickets.',
  options: OPTIONS,
  async run(flags) {
    // Hooks and referees write to these too.
    for (const stream of [process.stdout, process.stderr]) surviveErrorsOf(stream);
    const settings = new Settings(flags);
    const drainSeconds = settings.integer('drain-seconds', 0, 86_400);
    const options = await optionsOf(settings).catch(blameUser);
    const relay = await createRelay(options).catch(blameUser);
    const stopped = stopOnRequest(relay, drainSeconds && drainSeconds * 1000, options.log);
    const authenticated = options.ticketSecret !== undefined || options.authenticate !== undefined;
    options.log('info', 'listening', {
      url: relay.url,
      port: relay.port,
      datagramPort: relay.datagramPort,
      schema: options.schema.hash,
      authenticated,
      telemetry: relay.telemetryUrl,
    });
    // Standard output is for the log's readers.
    if (options.requestListener) process.stderr.write(`Open ${pageOf(relay)}\n`);
    await stopped;
    options.log('info', 'stopped', {});
    // Timers that the game's hooks left behind must not keep a stopped relay's process alive.
    process.stdout.write('', () => process.exit());
    setTimeout(() => process.exit(), FLUSH_MS);
  },
});

/** Where a relay that also serves the game's page does so. */
function pageOf({ url }: Relay): string {
  return new URL('/', url.replace(/^ws/, 'http')).href;
}

function blameUser(error: unknown): never {
  throw error instanceof SettingsError ? new UserError(error.message) : error;
}

async function optionsOf(settings: Settings): Promise<RelayOptions & { log: Logger }> {
  const config = await loadConfig(settings.text('config'));
  const referee = settings.text('referee') ?? config.referee;
  const telemetryPort = settings.integer('telemetry', 0, 65_535);
  const queues = settings.list('queues')?.map(parseQueue) ?? [];
  return {
    ...config,
    schema: await findSchema(settings.text('schema'), { ...config, referee }),
    referee,
    telemetry: telemetryPort === undefined ? config.telemetry : { port: telemetryPort },
    host: settings.text('host') ?? config.host,
    port: settings.integer('port', 0, 65_535) ?? config.port ?? DEFAULT_PORT,
    datagrams: datagramsOf(settings, config),
    room: {
      ...config.room,
      maxPlayers: settings.integer('max-players', 1, RT_MAX_PLAYERS) ?? config.room?.maxPlayers,
      fps: settings.integer('fps', 1, 1000) ?? config.room?.fps,
      gameVersion: settings.text('game-version') ?? config.room?.gameVersion,
      replicasOnly: settings.flag('replicas-only') ?? config.room?.replicasOnly,
      persistent: settings.flag('persistent') ?? config.room?.persistent,
    },
    queues: { ...config.queues, ...Object.fromEntries(queues) },
    ...guardsOf(settings, config),
    trustedProxies: settings.list('trusted-proxies') ?? config.trustedProxies,
    redis: settings.text('redis') ?? config.redis,
    publicUrl: settings.text('public-url') ?? config.publicUrl,
    saveDirectory: settings.text('saves') ?? config.saveDirectory,
    replayDirectory: settings.text('replays') ?? config.replayDirectory,
    desyncDirectory: settings.text('desyncs') ?? config.desyncDirectory,
    metrics: settings.flag('metrics') ?? config.metrics ?? 'local',
    devRoutes: settings.flag('dev') ?? config.devRoutes,
    log: loggerOf(settings.text('log-level') ?? 'info', config),
  };
}

function datagramsOf(settings: Settings, { datagrams }: Partial<RelayOptions>): RelayOptions['datagrams'] {
  const choice = settings.text('datagrams');
  if (choice === 'off') return false;
  if (choice !== undefined && choice !== 'on')
    throw new UsageError(`--datagrams is on or off, not ${quote(choice)}.`);
  const given = Object.entries({
    host: settings.text('datagram-host'),
    port: settings.integer('datagram-port', 0, 65_535),
    publicAddress: settings.text('datagram-address'),
    iceServers: settings.list('ice-servers'),
  }).filter(([, value]) => value !== undefined);
  if (choice === undefined && given.length === 0) return datagrams;
  return { ...(typeof datagrams === 'object' && datagrams), ...Object.fromEntries(given) };
}

/** Only those that are given here, so that the relay sees one that the config module names and has no value for. */
function guardsOf(settings: Settings, config: Partial<RelayOptions>): Partial<RelayOptions> {
  // Not a flag, which every user of the machine could read.
  const ticketSecret = process.env.RETICK_TICKET_SECRET;
  const origins = settings.list('origins');
  if (ticketSecret === '' || !(ticketSecret ?? config.ticketSecret ?? config.authenticate))
    checkNotMeant('TICKET_SECRET');
  if (!(origins ?? config.origins)) checkNotMeant('ORIGINS');
  return { ...(ticketSecret && { ticketSecret }), ...(origins && { origins }) };
}

/** For a guard that is off. A variable for it that is empty or misspelt shows that it was meant to be on. */
function checkNotMeant(guard: string): void {
  const variable = `RETICK_${guard}`;
  if (variable in process.env)
    throw new UserError(`${variable} is set, but empty. Give it a value, or unset it to run without.`);
  const misspelt = Object.keys(process.env).find(
    (name) => name.startsWith('RETICK_') && nearestName(name.slice('RETICK_'.length), [guard]),
  );
  if (misspelt) throw new UserError(`The relay does not read ${misspelt}. Did you mean ${variable}?`);
}

async function findSchema(
  path: string | undefined,
  { schema, referee }: Partial<RelayOptions>,
): Promise<Schema> {
  if (path !== undefined) return readSchemaFile(path);
  return schema ?? (referee ? (await loadGame(modulePath(referee))).schema : readSchemaFile('ecs.yaml'));
}

async function loadConfig(path: string | undefined): Promise<Partial<RelayOptions>> {
  if (path === undefined) return {};
  const config = (await loadModule(path)).default;
  if (typeof config === 'object' && config !== null) return config;
  throw new UserError(`${path} has no default export. Add: export default { /* the relay's options */ };`);
}

function parseQueue(text: string): [string, Partial<QueueSettings>] {
  const [, mode, min, max, waitSeconds] = /^([^:]+):(\d+)-(\d+)(?::(\d+))?$/.exec(text) ?? [];
  if (!mode) throw new UsageError(`A queue is MODE:MIN-MAX[:WAIT_SECONDS], not ${quote(text)}.`);
  const waitMs = waitSeconds ? Number(waitSeconds) * 1000 : undefined;
  return [mode, { minPlayers: Number(min), maxPlayers: Number(max), waitMs }];
}

function loggerOf(name: string, { log }: Partial<RelayOptions>): Logger {
  if (log !== undefined) {
    expectKind('log', log, 'a function');
    return harmless(log);
  }
  const level = LOG_LEVELS.find((known) => known === name);
  if (!level) throw new UsageError(`--log-level takes ${LOG_LEVELS.join(', ')}, not ${quote(name)}.`);
  return jsonLogger(level, process.stdout);
}

function stopOnRequest(relay: Relay, drainMs: number | undefined, log: Logger): Promise<void> {
  return new Promise((resolve, reject) => {
    onStopRequest((signal, drains) => {
      log('info', drains ? 'draining' : 'stopping', { signal });
      (drains ? relay.drain(drainMs) : relay.close()).then(resolve, reject);
    });
  });
}
