import type { IncomingMessage } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { isThisMachine } from '../core/address-limits.js';
import { SettingsError } from '../settings.js';
import { cannotBeRebound, hostnameOf } from './hosts.js';

const PROXY_HEADER = /^(forwarded|via|x-real-ip|x-forwarded-.+)$/;

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** Drops the port or zone that some proxies add, and the prefix that a dual-stack socket puts on IPv4. */
export function plain(text: string): string {
  const bracketed = /^\[(.+)\](?::\d+)?$/.exec(text)?.[1];
  const address = (bracketed ?? text.replace(/^([\d.]+):\d+$/, '$1')).replace(/%.*$/, '');
  return address.replace(/^::ffff:(?=\d+\.)/i, '');
}

/** Whether a program on this machine asks for itself: not through a proxy, and not for another site's page. */
export function isLocalRequest({ socket, headers }: IncomingMessage): boolean {
  return (
    socket.remoteAddress !== undefined &&
    isThisMachine(plain(socket.remoteAddress)) &&
    !Object.keys(headers).some((name) => PROXY_HEADER.test(name)) &&
    cannotBeRebound(hostnameOf(headers.host))
  );
}

/** Finds who a request is really from, believing `X-Forwarded-For` only as far as trusted proxies wrote it. */
export class ClientAddresses {
  private readonly trusted: BlockList | undefined;

  constructor(trustedProxies: readonly string[] | undefined) {
    this.trusted = trustedProxies && rangesOf(trustedProxies);
  }

  of({ socket, headers }: Pick<IncomingMessage, 'headers'> & { socket: { remoteAddress?: string } }): string {
    const hops = String(headers['x-forwarded-for'] ?? '').split(',');
    let address = plain(socket.remoteAddress ?? '');
    // Each proxy appends the address it saw, so anything left of the first stranger is that stranger's word.
    for (let depth = 0; this.isProxy(address, depth); depth++) {
      const hop = plain(hops.pop()?.trim() ?? '');
      if (!isIP(hop)) break;
      address = hop;
    }
    return address;
  }

  /** Unless told more, only the nearest hop: a client that reached the proxy through a tunnel looks local too. */
  private isProxy(address: string, depth: number): boolean {
    if (!this.trusted) return depth === 0 && isThisMachine(address);
    return isIP(address) !== 0 && this.trusted.check(address, familyOf(address));
  }
}

function rangesOf(proxies: readonly string[]): BlockList {
  const ranges = new BlockList();
  for (const proxy of proxies) {
    const [, address = '', prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(proxy) ?? [];
    const bits = familyOf(address) === 'ipv6' ? 128 : 32;
    if (!isIP(address) || Number(prefix) > bits)
      throw new SettingsError(`A trusted proxy is an address or a range such as 10.0.0.0/8, not "${proxy}".`);
    ranges.addSubnet(address, prefix ? Number(prefix) : bits, familyOf(address));
  }
  return ranges;
}
