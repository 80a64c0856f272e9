// The process that holds every client. Each request says how many rooms to fill, and gets the tally so far.
import { once } from 'node:events';
import { WebSocket } from 'ws';
import '../../tests/support/node-webrtc.js';
import { Bot, PLAYERS, Tally } from './bot.js';
import { DatagramBot } from './datagram-bot.js';
import type { Path, Server } from './load.js';

const [url, server, path] = process.argv.slice(2) as [string, Server, Path];
const tally = new Tally();
let clients = 0;

async function connect(index: number): Promise<void> {
  const socket = new WebSocket(url, { perMessageDeflate: false });
  const send = (bytes: Uint8Array): void => socket.send(bytes);
  const bot =
    path === 'datagrams'
      ? new DatagramBot(send, index, tally, server === 'relay')
      : new Bot(send, index, tally);
  socket.on('message', (data: Buffer) => bot.onMessage(data));
  await once(socket, 'open');
  bot.hello();
}

async function fill(rooms: number): Promise<void> {
  while (clients < rooms * PLAYERS)
    await Promise.all(Array.from({ length: PLAYERS }, () => connect(clients++)));
  process.send?.(tally);
}

process.on('message', (rooms: number) => void fill(rooms));
process.on('disconnect', () => process.exit());
process.send?.(tally);
