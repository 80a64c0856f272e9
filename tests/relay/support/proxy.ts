import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { TestContext } from 'node:test';
import { createServer as createTlsServer, type TlsOptions } from 'node:tls';

export interface TcpProxy {
  readonly port: number;
  /** The loopback port that new connections go to. Open ones stay where they are, as when DNS changes. */
  target: number;
}

export async function startProxy(t: TestContext, target: number, tls?: TlsOptions): Promise<TcpProxy> {
  const sockets = new Set<Socket>();
  const forward = (client: Socket): void => {
    const upstream = connect(proxy.target, '127.0.0.1');
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from.on('error', () => undefined).on('close', () => to.destroy());
      from.pipe(to);
    }
  };
  const server = tls ? createTlsServer(tls, forward) : createServer(forward);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = { port: (server.address() as AddressInfo).port, target };
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return proxy;
}
