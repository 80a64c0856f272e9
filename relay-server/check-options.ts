import { adviseOnKey, findUnknownKey, type KeysOf } from '../schema/known-keys.js';
import type { Schema } from '../schema/model.js';
import { describeBadSecret } from '../ts/network/tickets/format.js';
import { checkHooks } from './check-hooks.js';
import type { RelayOptions, TelemetryOptions } from './options.js';
import { expectKeys, expectKind, type Kind, roomDefaults, SettingsError } from './settings.js';

/** Each option's kind, or undefined for one that is checked on its own. */
const OPTIONS: Record<keyof RelayOptions, Kind | undefined> = {
  schema: undefined,
  host: 'text',
  port: undefined,
  server: 'an object',
  path: 'text',
  requestListener: 'a function',
  datagrams: undefined,
  hooks: 'an object',
  room: 'an object',
  limits: 'an object',
  queues: 'an object',
  referee: undefined,
  telemetry: undefined,
  ticketSecret: undefined,
  authenticate: 'a function',
  origins: 'a list',
  trustedProxies: 'a list',
  redis: 'text',
  publicUrl: 'text',
  saveDirectory: 'text',
  replayDirectory: 'text',
  desyncDirectory: 'text',
  log: 'a function',
  metrics: undefined,
  devRoutes: 'true or false',
};
const TELEMETRY_OPTIONS: KeysOf<TelemetryOptions> = { host: true, port: true };

/** Leaving one of these out opens the relay, so a missing value must not pass for leaving it out. */
const GUARDS = ['ticketSecret', 'authenticate', 'origins'] as const;

/** Runs before anything listens. The numbers in `room`, `limits` and `queues` are judged where they are resolved. */
export function checkOptions(options: RelayOptions): void {
  checkNamesAndKinds(options);
  if (typeof (options.schema as Partial<Schema> | undefined)?.hash !== 'string') {
    throw new SettingsError("The relay needs the game's schema, which gen/core.ts exports.");
  }
  checkHooks(options.hooks);
  expectKeys('room', options.room ?? {}, roomDefaults());
  checkGuards(options);
  checkAddresses(options);
  checkWatching(options);
  checkReferee(options);
  if (options.saveDirectory !== undefined && !options.room?.persistent)
    throw new SettingsError('saveDirectory would stay empty, since room.persistent is not set.');
}

function checkNamesAndKinds(options: RelayOptions): void {
  expectKind("The relay's options", options, 'an object');
  const unknown = findUnknownKey(options, OPTIONS);
  if (unknown !== undefined) {
    const advice = adviseOnKey(unknown, Object.keys(OPTIONS));
    throw new SettingsError(`The relay has no option ${JSON.stringify(unknown)}. ${advice}`);
  }
  for (const [name, kind] of Object.entries(OPTIONS)) {
    const value: unknown = options[name as keyof RelayOptions];
    if (kind === undefined || value === undefined) continue;
    expectKind(name, value, kind);
    if (Array.isArray(value))
      for (const [i, item] of value.entries()) expectKind(`${name}[${i}]`, item, 'text');
  }
}

function checkGuards(options: RelayOptions): void {
  const unset = GUARDS.find((name) => name in options && options[name] === undefined);
  if (unset) {
    throw new SettingsError(
      `${unset} is undefined. Is the environment variable or import that it comes from there? ` +
        'To run a relay without it, leave the option out.',
    );
  }
  const { ticketSecret, authenticate } = options;
  if (ticketSecret === undefined) return;
  if (authenticate) throw new SettingsError('Give either ticketSecret or authenticate, not both.');
  const mistakes = Array.isArray(ticketSecret)
    ? Array.from(ticketSecret, (secret, i) => describeBadSecret(`ticketSecret[${i}]`, secret))
    : [describeBadSecret('ticketSecret', ticketSecret)];
  const mistake = mistakes.length === 0 ? 'ticketSecret is an empty list.' : mistakes.find(Boolean);
  if (mistake) throw new SettingsError(mistake);
}

function checkAddresses({ host, path, publicUrl, redis, server }: RelayOptions): void {
  checkHost('host', host);
  if (path !== undefined && !path.startsWith('/'))
    throw new SettingsError('The path must start with a slash, as /relay does.');
  if (publicUrl !== undefined && !(/^wss?:\/\//.test(publicUrl) && URL.canParse(publicUrl))) {
    throw new SettingsError('The public URL must start with ws:// or wss://.');
  }
  if (redis !== undefined && publicUrl === undefined && (server || host === '0.0.0.0' || host === '::')) {
    throw new SettingsError('With Redis, the relay needs a public URL to which others can send its clients.');
  }
}

/** Node takes an empty host, or null, for every interface. */
function checkHost(name: string, host: string | undefined): void {
  if (host === undefined || host) return;
  throw new SettingsError(
    `${name} is empty. Leave it out for 127.0.0.1, or give 0.0.0.0 for every interface.`,
  );
}

function checkWatching({ metrics = false, telemetry = false }: RelayOptions): void {
  if (metrics !== 'local' && typeof metrics !== 'boolean')
    throw new SettingsError("metrics must be true or false, or 'local'.");
  if (typeof telemetry === 'boolean') return;
  expectKeys('telemetry', telemetry, TELEMETRY_OPTIONS);
  checkHost('telemetry.host', telemetry.host);
}

function checkReferee({ referee, telemetry, room, hooks }: RelayOptions): void {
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
