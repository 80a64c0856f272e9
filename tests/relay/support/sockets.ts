import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { type ClientOptions, WebSocket } from 'ws';
import type { Hello } from '../../../ts/network/protocol/index.js';
import { Puppet } from './puppet.js';

const PATIENCE_MS = 60_000;

/** Waits for something that other processes or real sockets bring about. */
export async function until(what: string, condition: () => unknown): Promise<void> {
  const deadlineMs = performance.now() + PATIENCE_MS;
  while (!(await condition())) {
    if (performance.now() > deadlineMs) throw new Error(`Gave up waiting until ${what}`);
    await setTimeout(10);
  }
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A puppet on a real WebSocket. */
export class WsPuppet extends Puppet {
  private constructor(readonly ws: WebSocket) {
    super();
    this.socket = { bufferedBytes: 0, send: (bytes) => ws.send(bytes), close: (code) => ws.close(code) };
    ws.on('message', (data: Buffer) => this.onMessage(data));
    ws.on('close', (code) => this.onClose(code));
    ws.on('error', () => undefined);
  }

  static async open(url: string, options?: ClientOptions): Promise<WsPuppet> {
    const puppet = new WsPuppet(new WebSocket(url, options));
    await once(puppet.ws, 'open');
    return puppet;
  }

  /** Resolves once it is in the room or has been turned away. */
  static async join(url: string, hello: Partial<Hello> = {}, options?: ClientOptions): Promise<WsPuppet> {
    const puppet = await WsPuppet.open(url, options);
    puppet.hello(hello);
    await until('the relay answers', () => puppet.last('Sync') ?? puppet.closeCode);
    return puppet;
  }

  async closed(): Promise<string | undefined> {
    await until('the socket closes', () => this.closeCode);
    return this.last('Closing')?.reason;
  }

  async playsOn(ticks = 10): Promise<void> {
    const target = this.tick + ticks;
    await until(`tick ${target} is sealed`, () => this.tick >= target);
  }
}
