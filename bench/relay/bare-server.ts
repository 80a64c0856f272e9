import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { UdpPort } from '../../relay-server/net/datagrams/udp-port.js';
import {
  DatagramChannel,
  decodeClientMessage,
  encodeRelayMessage,
  type Hello,
} from '../../ts/network/protocol/index.js';
import { BareLane } from './bare-lane.js';
import { BUNDLE_TYPE, FPS } from './bot.js';
import { INPUTS_TYPE, PING_TYPE, SIGNAL_TYPE } from './datagram-bot.js';

const FRAME_MS = 1000 / FPS;
const PONG = Buffer.from(
  encodeRelayMessage({ type: 'Pong', clientTimeMs: 0, roomTimeMs: 0, checkpointTick: 0 }),
);
/** As long as the relay's soon is. */
const POSITION = Buffer.of(0x80, 1);
const VERDICT = Buffer.from(
  encodeRelayMessage({
    type: 'HashVerdict',
    tick: 600,
    hash: '0'.repeat(16),
    agreeing: [0, 1, 2, 3, 4, 5, 6, 7],
    tie: false,
    differing: [],
  }),
);

/** Moves the relay's messages and does nothing else: it checks no input, keeps no log and takes no checkpoint. */
class BareRoom {
  readonly sockets: WebSocket[] = [];
  /** Of the sockets whose play has moved to one. */
  readonly lanes = new Map<WebSocket, BareLane>();
  inputs: Buffer[] = [];
  private readonly datagrams = new DatagramChannel();
  private readonly originMs = performance.now();
  private tick = 0;

  constructor(private readonly onSealed?: (latenessMs: number) => void) {
    setTimeout(this.beat, FRAME_MS);
  }

  /** One numbering serves the whole room, so a bundle is sealed once. */
  seal(message: Uint8Array): Uint8Array {
    return this.datagrams.seal({ acknowledged: 0, messages: [message] }) as Uint8Array;
  }

  private readonly beat = (): void => {
    const elapsedMs = performance.now() - this.originMs;
    const firstTick = this.tick + 1;
    this.tick = Math.floor(elapsedMs / FRAME_MS);
    setTimeout(this.beat, Math.ceil((this.tick + 1) * FRAME_MS - elapsedMs));
    if (this.tick < firstTick) return;

    const { tick } = this;
    const header =
      tick < 128 ? Buffer.of(BUNDLE_TYPE, tick, 0) : Buffer.of(BUNDLE_TYPE, tick | 128, tick >> 7, 0);
    const bundle = Buffer.concat([header, ...this.inputs, POSITION]);
    this.inputs = [];
    let datagram: Uint8Array | undefined;
    for (const socket of this.sockets) {
      const lane = this.lanes.get(socket);
      if (lane) lane.channel.sendMessageBinary((datagram ??= this.seal(bundle)));
      else socket.send(bundle);
    }
    for (let sealed = firstTick; sealed <= tick; sealed++) {
      if (sealed % FPS === 0) for (const socket of this.sockets) socket.send(VERDICT);
      this.onSealed?.(performance.now() - this.originMs - sealed * FRAME_MS);
    }
  };
}

function openLane(port: UdpPort, room: BareRoom, socket: WebSocket, signal: Buffer): void {
  let lastInput: Buffer = Buffer.alloc(0);
  const lane: BareLane = new BareLane(port, signal, (message) => {
    if (message[0] === PING_TYPE) lane.channel.sendMessageBinary(room.seal(PONG));
    if (message[0] !== INPUTS_TYPE || message.equals(lastInput)) return;
    room.inputs.push((lastInput = message).subarray(2));
  });
  lane.channel.onOpen(() => room.lanes.set(socket, lane));
  socket.send(lane.answer);
}

/** Runs until the process ends. Its two-byte ticks last four minutes. */
export async function startBareServer(onSealed?: (latenessMs: number) => void): Promise<string> {
  const port = await UdpPort.open({ host: '127.0.0.1', port: 0 });
  const rooms = new Map<string, BareRoom>();
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, perMessageDeflate: false });
  server.on('connection', (socket) => {
    socket.on('error', () => undefined);
    socket.once('message', (hello: Buffer) => {
      const code = (decodeClientMessage(hello) as Hello).room;
      const room = rooms.get(code) ?? new BareRoom(onSealed);
      rooms.set(code, room);
      room.sockets.push(socket);
      socket.on('message', (data: Buffer) => {
        if (data[0] === INPUTS_TYPE) room.inputs.push(data.subarray(2));
        else if (data[0] === PING_TYPE) socket.send(PONG);
        else if (data[0] === SIGNAL_TYPE) openLane(port, room, socket, data);
      });
    });
  });
  await once(server, 'listening');
  return `ws://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
