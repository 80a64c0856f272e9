import type { IncomingMessage, Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { type ServerOptions, type WebSocket, WebSocketServer } from 'ws';
import { MAX_MESSAGE_BYTES } from '../../ts/network/protocol/index.js';
import { isThisMachine } from '../core/address-limits.js';
import type { RelayCore } from '../core/relay-core.js';
import { type ClientAddresses, plain } from './client-address.js';
import type { DatagramEndpoint } from './datagrams/datagram-endpoint.js';
import type { Origins } from './origins.js';
import { CLOSE_TIMEOUT_MS, WsLink } from './ws-link.js';

const PROBE_INTERVAL_MS = 1000;

export interface EndpointRules {
  /** Upgrades for other paths are left to the server's other listeners. */
  readonly path: string | undefined;
  readonly origins: Origins;
  readonly addresses: ClientAddresses;
}

/** Turns an HTTP server's upgrade requests into connections of the relay core. */
export class WsEndpoint {
  private readonly sockets = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    perMessageDeflate: false,
    maxPayload: MAX_MESSAGE_BYTES,
    maxFragments: 256,
    closeTimeout: CLOSE_TIMEOUT_MS,
  } as ServerOptions);
  private readonly links = new Set<WsLink>();
  private readonly probeTimer = setInterval(() => {
    for (const link of this.links) link.probe(this.core.env.clock.now());
  }, PROBE_INTERVAL_MS);
  private onEmpty: (() => void) | undefined;
  private localLinks = 0;
  private hasWarnedOfProxy = false;

  constructor(
    private readonly server: Server,
    private readonly core: RelayCore,
    private readonly rules: EndpointRules,
    private readonly datagrams: DatagramEndpoint | undefined,
  ) {
    server.on('upgrade', this.onUpgrade);
  }

  /** Resolves once the sockets, which the core must have closed, are gone. */
  async close(): Promise<void> {
    this.server.off('upgrade', this.onUpgrade);
    clearInterval(this.probeTimer);
    if (this.links.size > 0) await new Promise<void>((resolve) => (this.onEmpty = resolve));
  }

  private readonly onUpgrade = (request: IncomingMessage, stream: Duplex, head: Buffer): void => {
    const { path, origins, addresses } = this.rules;
    const { headers } = request;
    if (path !== undefined && request.url?.split('?')[0] !== path) {
      if (this.server.listenerCount('upgrade') === 1) refuse(stream, '404 Not Found');
      return;
    }
    const address = addresses.of(request);
    if (!origins.admit(request, address)) return refuse(stream, '403 Forbidden');
    this.sockets.handleUpgrade(request, stream, head, (socket) => {
      const local = plain(request.socket.localAddress ?? '');
      const openLane = this.datagrams?.laneOpenerFor({ client: address, local });
      const link = new WsLink(socket, stream, this.core, { address, headers }, openLane);
      this.links.add(link);
      if (isThisMachine(address)) this.countLocal(socket);
      socket.on('close', () => {
        this.links.delete(link);
        if (this.links.size === 0) this.onEmpty?.();
      });
    });
  };

  /** More sockets from this machine than one client may hold are probably those of a proxy's clients. */
  private countLocal(socket: WebSocket): void {
    const { limits, log } = this.core.env;
    socket.on('close', () => this.localLinks--);
    if (++this.localLinks <= limits.connectionsPerAddress || this.hasWarnedOfProxy) return;
    this.hasWarnedOfProxy = true;
    const message =
      'Many clients have the address of this machine, so the limits cannot tell them apart. ' +
      'Have the proxy set X-Forwarded-For. If there are several proxies, name them all in trustedProxies.';
    log('warn', 'clients share an address', { message });
  }
}

function refuse(stream: Duplex, status: string): void {
  stream.on('error', () => stream.destroy());
  stream.end(`HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`, () => stream.destroy());
}
