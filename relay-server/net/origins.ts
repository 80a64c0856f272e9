import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Authenticate } from '../core/authentication.js';
import { SettingsError } from '../settings.js';
import type { Logger } from '../support/logger.js';
import { Refusal } from '../support/refusal.js';
import { TokenBucket } from '../../ts/network/protocol/index.js';
import { hostnameOf, isLoopback } from './hosts.js';

/** These say nothing of who the player is. Any other header may: a cookie, or what a proxy made of one. */
const IMPERSONAL_HEADER =
  /^(host|origin|user-agent|connection|upgrade|pragma|cache-control|accept(-.+)?|sec-.+|forwarded|x-real-ip|x-forwarded-(for|host|port|proto))$/;
const WARNINGS_PER_MINUTE = 10;
const MAX_LOGGED_LENGTH = 256;

/** Whether a development server serves pages under a name. */
export type ServesHost = (hostname: string) => boolean;

/**
 * Decides what a page may do. Any site's page can open a socket, and the browser adds the player's cookies to it.
 * Programs send no origin and have only their own credentials, so they always get in.
 */
export class Origins {
  private readonly listed: ReadonlySet<string> | undefined;
  /** The headers of the sockets that were let in from other sites' pages. */
  private readonly foreign = new WeakSet<object>();
  private readonly warnings = new TokenBucket(
    WARNINGS_PER_MINUTE / 60,
    WARNINGS_PER_MINUTE,
    performance.now(),
  );

  /** With `servesHost`, the relay takes its development server's pages and the listed ones, and no others. */
  constructor(
    listed: readonly string[] | undefined,
    private readonly log: Logger,
    private readonly servesHost?: ServesHost,
  ) {
    this.listed = listed && new Set(listed.map(originOf));
  }

  admit(request: IncomingMessage, address: string): boolean {
    const { origin } = request.headers;
    if (origin === undefined || this.listed?.has(origin)) return true;
    const isOwn = isOwnPage(origin, request, address);
    if (!this.listed && !this.servesHost) {
      if (!isOwn) this.foreign.add(request.headers);
      return true;
    }
    if (isOwn && this.servesHost?.(new URL(origin).hostname)) return true;
    this.logRefusal(address, origin, "If this page is the game's, add it to origins.");
    return false;
  }

  /**
   * Keeps the player's credentials from `authenticate` when another site's page sent them. If it looked for one, the
   * client is refused whatever the answer, which might else make a guest of every player without a word.
   */
  guard(authenticate: Authenticate): Authenticate {
    return (request) => {
      const { address, headers = {} } = request;
      if (!this.foreign.has(headers)) return authenticate(request);
      let wanted: string | undefined;
      const ask = async (): Promise<Awaited<ReturnType<Authenticate>>> =>
        authenticate({ ...request, headers: withoutCredentials(headers, (name) => (wanted ??= name)) });
      return ask().finally(() => {
        if (wanted === undefined) return;
        const message =
          `authenticate read the ${wanted.slice(0, MAX_LOGGED_LENGTH)} header, which another site's page may not use. ` +
          "If this page is the game's, add it to origins, or have the proxy pass on the Host header.";
        this.logRefusal(address, String(headers.origin), message);
        throw new Refusal('Unauthorized', "This page's site is not among the relay's origins.");
      });
    };
  }

  private logRefusal(address: string, origin: string, message: string): void {
    const level = this.warnings.take(1, performance.now()) ? 'warn' : 'debug';
    this.log(level, 'origin refused', { address, origin: origin.slice(0, MAX_LOGGED_LENGTH), message });
  }
}

function originOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.host && !url.host.includes('*') && /^\/?$/.test(url.pathname))
    return `${url.protocol}//${url.host}`;
  throw new SettingsError(
    `An origin looks like https://game.example, with no path or wildcard, not "${text}".`,
  );
}

/**
 * Whether the page came from the host that its socket asked for. The port may differ, since a cookie goes to every
 * port of its host anyway. A page cannot set a socket's headers, so a proxy's are believed from anyone.
 */
function isOwnPage(origin: string, { headers, socket }: IncomingMessage, address: string): boolean {
  if (!URL.canParse(origin)) return false;
  const { protocol, hostname } = new URL(origin);
  const isSecure = 'encrypted' in socket || /^(https|wss)$/.test(firstOf(headers['x-forwarded-proto']) ?? '');
  if (protocol !== 'https:' && (isSecure || protocol !== 'http:')) return false;
  // For a client on another machine, a loopback host is only what the proxy calls the relay.
  if (isLoopback(hostname) && 'x-forwarded-for' in headers && !isLoopback(address)) return false;
  return hostname === hostnameOf(firstOf(headers['x-forwarded-host']) ?? headers.host);
}

/** The word of the proxy that is nearest to the client. */
function firstOf(header: IncomingHttpHeaders[string]): string | undefined {
  return header === undefined ? undefined : String(header).split(',')[0].trim();
}

function withoutCredentials<Headers extends object>(
  headers: Headers,
  onRead: (name: string) => void,
): Headers {
  const copy = { ...headers };
  for (const name of Object.keys(headers)) {
    if (!IMPERSONAL_HEADER.test(name)) Object.defineProperty(copy, name, { get: () => void onRead(name) });
  }
  return copy;
}
