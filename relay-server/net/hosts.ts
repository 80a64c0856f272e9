import { isIP } from 'node:net';

/** The name or address in a `Host` header, or undefined if it holds none. */
export function hostnameOf(host = ''): string | undefined {
  return URL.canParse(`http://${host}`) ? new URL(`http://${host}`).hostname : undefined;
}

/** Another site can point a name of its own at any server, and so reach it from a visitor's browser. Not these. */
export function cannotBeRebound(hostname = ''): boolean {
  return isIP(hostname.replace(/^\[(.*)\]$/, '$1')) !== 0 || /(^|\.)localhost$/.test(hostname);
}

/** Takes a host's name, or an address. */
export function isLoopback(name: string): boolean {
  return /^(127(\.\d+){3}|\[?::1\]?|localhost)$/.test(name);
}
