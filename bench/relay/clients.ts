// The process that holds every client. Each request says how many rooms to fill, and gets the tally so far.
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { Bot, PLAYERS, Tally } from './bot.js';

const url = process.argv[2];
const tally = new Tally();
let clients = 0;

async function connect(index: number): Promise<void> {
  const socket = new WebSocket(url, { perMessageDeflate: false });
  const bot = new Bot((bytes) => socket.send(bytes), index, tally);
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
