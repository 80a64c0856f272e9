import { type AddressInfo, BlockList, isIP } from 'node:net';
import type { LaneAddress } from '../../../ts/network/protocol/webrtc.js';
import { isLoopback } from '../hosts.js';
import type { DatagramSettings } from './settings.js';

/** Chromium reaches this one from any interface, and ::1 only on a machine with an IPv6 route. */
const LOOPBACK = '127.0.0.1';

const PRIVATE = new BlockList();
for (const range of ['10.0.0.0/8', '100.64.0.0/10', '169.254.0.0/16', '172.16.0.0/12', '192.168.0.0/16']) {
  const [address, prefix] = range.split('/');
  PRIVATE.addSubnet(address, Number(prefix));
}
PRIVATE.addSubnet('fc00::', 7, 'ipv6');
PRIVATE.addSubnet('fe80::', 10, 'ipv6');

/** Who a socket is from, and the address of this machine at which it arrived. */
export interface Arrival {
  readonly client: string;
  readonly local: string;
}

export interface Binding {
  /** `::` stands for every interface, of both families. */
  readonly host: string;
  readonly port: number;
}

/** By default the UDP port lies beside the TCP one, so it is no more public, and relays on one machine differ in it. */
export function bindingOf(
  { host, port, publicAddress }: DatagramSettings,
  listening: Pick<AddressInfo, 'address' | 'port'> = { address: LOOPBACK, port: 0 },
): Binding {
  const isAskedOut = publicAddress !== undefined && !isLoopback(publicAddress.host);
  const beside = listening.address === '::1' ? LOOPBACK : listening.address;
  return { host: host ?? (isAskedOut && isLoopback(beside) ? '::' : beside), port: port ?? listening.port };
}

/**
 * Where a client should send its packets, when the operator has not said. None if it cannot reach the port.
 * `publicHost` is that of the relay's own URL, where the client may have come through a load balancer.
 */
export function addressesFor(
  { host, port }: Binding,
  { client, local }: Arrival,
  publicHost?: string,
): LaneAddress[] {
  if (isLoopback(host)) return reachOf(client) === 'machine' ? [{ host, port }] : [];
  const own = host !== '::' && host !== '0.0.0.0' ? host : reachOf(local) === 'machine' ? LOOPBACK : local;
  // A private address would lead a stranger into its own network, and some browsers would ask the player about that.
  const isInReach = REACHES.indexOf(reachOf(own)) >= REACHES.indexOf(reachOf(client));
  return [...(isInReach ? [{ host: own, port }] : []), { host: publicHost, port }];
}

const REACHES = ['machine', 'network', 'world'] as const;

/** A Unix socket has no address. */
function reachOf(address: string): (typeof REACHES)[number] {
  if (address === '' || isLoopback(address)) return 'machine';
  return PRIVATE.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4') ? 'network' : 'world';
}
