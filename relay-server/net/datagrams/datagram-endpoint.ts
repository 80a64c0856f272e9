import { lookup } from 'node:dns/promises';
import type { Server } from 'node:http';
import { isIP } from 'node:net';
import type { Socket } from '../../../ts/network/protocol/index.js';
import type { LaneAddress } from '../../../ts/network/protocol/webrtc.js';
import type { RelayOptions } from '../../options.js';
import { SettingsError } from '../../settings.js';
import { type Logger, messageOf } from '../../support/logger.js';
import { isLoopback } from '../hosts.js';
import { addressesFor, type Arrival, bindingOf } from './addresses.js';
import { ChannelLane } from './channel-lane.js';
import { type DatagramSettings, datagramSettingsOf } from './settings.js';
import { UdpPort } from './udp-port.js';

/** Gives a relay's sockets their lanes. Until it has a port, and if it gets none, they go without. */
export class DatagramEndpoint {
  private udp: UdpPort | undefined;
  private publicAddresses: LaneAddress[] | undefined;
  private lateStart: Promise<void> | undefined;
  private hasWarnedOfProxy = false;

  private constructor(
    private readonly settings: DatagramSettings,
    private readonly server: Server,
    private readonly publicUrl: string | undefined,
    private readonly log: Logger,
  ) {}

  /** Checks the option, and opens nothing yet. Undefined if datagrams are off. */
  static for(
    { datagrams, publicUrl }: Pick<RelayOptions, 'datagrams' | 'publicUrl'>,
    server: Server,
    log: Logger,
  ): DatagramEndpoint | undefined {
    const settings = datagramSettingsOf(datagrams);
    return settings && new DatagramEndpoint(settings, server, publicUrl, log);
  }

  get port(): number | undefined {
    return this.udp?.binding.port;
  }

  /** A server of the game's own may listen only later, and the port goes beside its port. */
  async start(): Promise<void> {
    const { required, host, port } = this.settings;
    if (this.server.listening || (host !== undefined && port !== undefined))
      return this.open().catch(required ? undefined : this.goWithout);
    if (required) await (await UdpPort.open({ host: '127.0.0.1', port: 0 })).close();
    this.server.once('listening', this.startLate);
  }

  /** The `openLane` for a socket, if its client can reach the port. */
  laneOpenerFor(arrival: Arrival): Socket['openLane'] {
    const { udp: port, settings, publicUrl, log } = this;
    if (!port) return undefined;
    const publicHost = publicUrl && new URL(publicUrl).hostname.replace(/^\[|\]$/g, '');
    const addresses = this.publicAddresses ?? addressesFor(port.binding, arrival, publicHost);
    const { iceServers } = settings;
    if (addresses.length > 0)
      return (listener) => new ChannelLane({ port, addresses, iceServers, log }, listener);
    this.warnOfProxy();
    return undefined;
  }

  /** Resolves once the port is free. The core must have closed the lanes. */
  async close(): Promise<void> {
    this.server.off('listening', this.startLate);
    await this.lateStart;
    await this.udp?.close();
  }

  private async open(): Promise<void> {
    const { settings } = this;
    const listening = this.server.address();
    const hosts = settings.publicAddress && (await hostsOf(settings.publicAddress.host));
    const binding = bindingOf(settings, typeof listening === 'string' ? undefined : (listening ?? undefined));
    const udp = (this.udp = await UdpPort.open(binding));
    const port = settings.publicAddress?.port ?? udp.binding.port;
    this.publicAddresses = hosts?.map((host) => ({ host, port }));
  }

  private readonly startLate = (): void => void (this.lateStart = this.open().catch(this.goWithout));

  private readonly goWithout = (error: unknown): void =>
    this.log('warn', 'no datagrams', { message: `Play stays on WebSocket. ${messageOf(error)}` });

  private warnOfProxy(): void {
    if (this.hasWarnedOfProxy) return;
    this.hasWarnedOfProxy = true;
    const message =
      'Clients that come through a proxy stay on WebSocket, since the UDP port is on loopback. ' +
      "To open it, give this machine's public name in datagrams.publicAddress or --datagram-address.";
    this.log('warn', 'no datagrams', { message });
  }
}

/** Not every browser resolves a name, so its addresses go first. The name follows, in case they change. */
async function hostsOf(host: string): Promise<string[]> {
  if (isIP(host)) return [host];
  const found = await lookup(host, { all: true }).catch((error: unknown) => {
    throw new SettingsError(`datagrams.publicAddress cannot be resolved (${messageOf(error)}).`);
  });
  // A machine's hosts file often gives its own name a loopback address.
  const addresses = found.map(({ address }) => address);
  return [...addresses.filter((address) => isLoopback(address) === isLoopback(host)), host];
}
