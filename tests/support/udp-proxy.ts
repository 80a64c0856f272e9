import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import type { TestContext } from 'node:test';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';

export const LOOPBACK = '127.0.0.1';

/** A UDP socket on loopback, closed with the test at the latest. */
export async function udpSocket(t: TestContext, port = 0): Promise<Socket> {
  const socket = createSocket({ type: 'udp4', signal: t.signal });
  await once(socket.bind(port, LOOPBACK), 'listening');
  return socket;
}

export async function isUdpPortFree(port: number): Promise<boolean> {
  const socket = createSocket('udp4');
  const isFree = await once(socket.bind(port, LOOPBACK), 'listening').then(Boolean, () => false);
  await once(socket.close(), 'close');
  return isFree;
}

/** Forwards each client's packets from a port of its own, as a NAT does, and drops a share of them each way. */
export class UdpProxy {
  readonly port: number;
  /** The loopback port that packets go to. */
  target = 0;
  loss = 0;
  readonly counts = { passed: 0, dropped: 0 };
  private readonly random = new SeededRandom(15);
  private readonly upstreams = new Map<string, Socket>();

  private constructor(
    private readonly front: Socket,
    signal: AbortSignal,
  ) {
    this.port = front.address().port;
    front.on('message', (packet, { address, port }) => {
      const client = `${address}:${port}`;
      let upstream = this.upstreams.get(client);
      if (!upstream) {
        upstream = createSocket({ type: 'udp4', signal }).bind(0, LOOPBACK);
        upstream.on('message', (reply) => this.forward(front, reply, port, address));
        this.upstreams.set(client, upstream);
      }
      this.forward(upstream, packet, this.target, LOOPBACK);
    });
  }

  static async start(t: TestContext): Promise<UdpProxy> {
    return new UdpProxy(await udpSocket(t), t.signal);
  }

  close(): void {
    for (const socket of [this.front, ...this.upstreams.values()]) socket.close();
  }

  private forward(from: Socket, packet: Buffer, port: number, address: string): void {
    const isDropped = this.random.chance(this.loss);
    this.counts[isDropped ? 'dropped' : 'passed']++;
    if (!isDropped) from.send(packet, port, address);
  }
}
