import { isIP } from 'node:net';
import type { KeysOf } from '../../../schema/known-keys.js';
import type { IceServer } from '../../../ts/network/protocol/webrtc.js';
import type { DatagramOptions } from '../../options.js';
import { expectKeys, expectKind, SettingsError } from '../../settings.js';

const OPTIONS: KeysOf<DatagramOptions> = { host: true, port: true, publicAddress: true, iceServers: true };
/** So that they fit in a signal. */
const ICE_SERVERS = { count: 8, length: 512 };
const ADDRESS = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d+))?$/i;
const ICE_SERVER = /^(?:(stun):|(turns?):([^:@]+):([^@]+)@)([^?@]+)(\?transport=(?:udp|tcp))?$/;

export interface DatagramSettings extends Pick<DatagramOptions, 'host' | 'port'> {
  /** Whether the relay must not start without them. */
  readonly required: boolean;
  readonly publicAddress?: HostAndPort;
  readonly iceServers: readonly IceServer[];
}

interface HostAndPort {
  readonly host: string;
  readonly port?: number;
}

/** Checks the `datagrams` option. Undefined if they are off. */
export function datagramSettingsOf(
  option: boolean | DatagramOptions | undefined,
): DatagramSettings | undefined {
  if (option === false) return undefined;
  if (option === true || option === undefined) return { required: option === true, iceServers: [] };
  expectKeys('datagrams', option, OPTIONS);
  const { host, port, publicAddress, iceServers = [] } = option;
  if (host !== undefined && (typeof host !== 'string' || !isIP(host)))
    throw new SettingsError('datagrams.host must be an IP address, such as 0.0.0.0 for every interface.');
  if (port !== undefined && port !== 0 && !isPort(port))
    throw new SettingsError('datagrams.port must be a whole number from 0 to 65535.');
  expectKind('datagrams.iceServers', iceServers, 'a list');
  if (iceServers.length > ICE_SERVERS.count)
    throw new SettingsError(`datagrams.iceServers takes at most ${ICE_SERVERS.count} servers.`);
  return {
    required: true,
    host,
    port,
    publicAddress: publicAddress === undefined ? undefined : publicAddressOf(publicAddress),
    iceServers: Array.from(iceServers, iceServerOf),
  };
}

function isPort(port: number): boolean {
  return Number.isInteger(port) && port >= 1 && port <= 65_535;
}

function hostAndPortOf(text: string): HostAndPort | undefined {
  if (isIP(text)) return { host: text };
  const [, ipv6, name, port] = ADDRESS.exec(text) ?? [];
  if (!name && isIP(ipv6) !== 6) return undefined;
  if (!port) return { host: name ?? ipv6 };
  return isPort(Number(port)) ? { host: name ?? ipv6, port: Number(port) } : undefined;
}

function publicAddressOf(text: string): HostAndPort {
  expectKind('datagrams.publicAddress', text, 'text');
  const address = hostAndPortOf(text);
  if (address && address.host !== '0.0.0.0' && address.host !== '::') return address;
  throw new SettingsError(
    `datagrams.publicAddress is where players reach the relay, such as relay.example or 203.0.113.7:7700, not "${text}".`,
  );
}

/** The message leaves the text out, since it may hold a password. */
function iceServerOf(text: string, index: number): IceServer {
  const name = `datagrams.iceServers[${index}]`;
  expectKind(name, text, 'text');
  const [, stun, turn, username, credential, address = '', transport = ''] = ICE_SERVER.exec(text) ?? [];
  if (text.length <= ICE_SERVERS.length && hostAndPortOf(address) && isIP(address) !== 6) {
    if (stun && !transport) return { urls: text };
    if (turn) return { urls: `${turn}:${address}${transport}`, username, credential };
  }
  throw new SettingsError(
    `${name} must look like stun:host:3478 or turn:user:password@host:3478, in at most ${ICE_SERVERS.length} characters.`,
  );
}
