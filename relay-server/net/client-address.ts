import type { IncomingMessage } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { SettingsError } from '../settings.js';

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** Drops the port or zone that some proxies add, and the prefix that a dual-stack socket puts on IPv4. */
function plain(text: string): string {
  const bracketed = /^\[(.+)\](?::\d+)?$/.exec(text)?.[1];
  const address = (bracketed ?? text.replace(/^([\d.]+):\d+$/, '$1')).replace(/%.*$/, '');
  return address.replace(/^::ffff:(?=\d+\.)/i, '');
}

/** Finds who a request is really from, believing `X-Forwarded-For` only as far as trusted proxies wrote it. */
export class ClientAddresses {
  private readonly trusted = new BlockList();

  constructor(trustedProxies: readonly string[]) {
    for (const proxy of trustedProxies) {
      const [, address = '', prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(proxy) ?? [];
      const bits = familyOf(address) === 'ipv6' ? 128 : 32;
      if (!isIP(address) || Number(prefix) > bits) {
        throw new SettingsError(
          `A trusted proxy is an address or a range such as 10.0.0.0/8, not "${proxy}".`,
        );
      }
      this.trusted.addSubnet(address, prefix ? Number(prefix) : bits, familyOf(address));
    }
  }

  of({ socket, headers }: Pick<IncomingMessage, 'headers'> & { socket: { remoteAddress?: string } }): string {
    const hops = String(headers['x-forwarded-for'] ?? '').split(',');
    let address = plain(socket.remoteAddress ?? '');
    // Each proxy appends the address it saw, so anything left of the first stranger is that stranger's word.
    while (isIP(address) && this.trusted.check(address, familyOf(address))) {
      const hop = plain(hops.pop()?.trim() ?? '');
      if (!isIP(hop)) break;
      address = hop;
    }
    return address;
  }
}
