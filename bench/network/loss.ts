/** What packet loss costs a room of eight, counted on virtual time: the same figures on any machine. */
import assert from 'node:assert/strict';
import { AbstractInputProvider } from '../../ts/index.js';
import {
  type PlayerScript,
  simulateMatch,
  type VirtualClient,
  type VirtualMatch,
} from '../../ts/tools/testing/index.js';
import type { Measurement } from '../harness/suite.js';
import { Move, schema, Walker } from './gen/core.js';

export interface Conditions {
  readonly datagrams: boolean;
  readonly loss: number;
  readonly seconds?: number;
}

const PLAYERS = 8;
const ROUND_TRIP_MS = 100;
const CHANGES_PER_TICK = 4 / 60;
const WARM_UP_MS = 5000;
/** What a player of such a room received before there were datagrams. */
const SOCKET_BYTES_PER_SECOND = 718;

class WalkSystem {
  static readonly inject = [AbstractInputProvider, Walker];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly walker: Walker,
  ) {}

  update(tick: number): void {
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Move))
      this.walker.x[meta.playerSlot] += data.x;
  }
}

/** Numbers each input in its `x`, and times it to each other player. */
class Stopwatch {
  readonly delaysMs: number[] = [];
  readonly madeAtMs: number[] = [];
  running = false;

  constructor(private readonly match: VirtualMatch) {}

  readonly inputs: PlayerScript = (_tick, addRPC, { random }) => {
    if (random() < CHANGES_PER_TICK && this.running)
      addRPC(Move, { x: this.madeAtMs.push(this.match.timeMs), y: 0 });
  };

  listenAt({ provider }: VirtualClient): void {
    const { client } = provider;
    const heard = new Set<number>();
    client.onMessageSeen.subscribe((message) => {
      // A bundle that follows a gap is of no use, so its entries have not arrived.
      if (message.type !== 'Bundle' || message.start > client.received()) return;
      for (const { slot, payload } of message.entries) {
        if (slot === provider.playerSlot || payload.length === 0) continue;
        const number = new DataView(payload.buffer, payload.byteOffset).getFloat32(0, true);
        if (!heard.has(number)) this.delaysMs.push(this.match.timeMs - this.madeAtMs[number - 1]);
        heard.add(number);
      }
    });
  }
}

async function play({
  datagrams,
  loss,
  seconds = 120,
}: Conditions): Promise<Record<'delayMs' | 'ticks' | 'bytes', number>> {
  const figures = { delayMs: 0, ticks: 0, bytes: 0 };
  await simulateMatch({
    game: { schema, systems: [WalkSystem], config: { maxEntities: 16 } },
    roundTripMs: ROUND_TRIP_MS,
    jitterMs: 0,
    datagrams,
    async script(match) {
      const stopwatch = new Stopwatch(match);
      const { clients } = match;
      while (clients.length < PLAYERS) stopwatch.listenAt(await match.join({ inputs: stopwatch.inputs }));
      for (const client of clients) client.setLink({ loss });
      await match.run(WARM_UP_MS);

      const rateOf = (count: (client: VirtualClient) => number): number =>
        clients.reduce((sum, client) => sum + count(client), 0) / PLAYERS / seconds;
      const ticks = (): number => rateOf(({ runner }) => runner.Simulation.stats.resimulatedTicks);
      const bytes = (): number =>
        rateOf(({ link, connection }) =>
          datagrams ? link.downlink.datagramBytes : connection.stats.bytesReceived,
        );
      const before = { ticks: ticks(), bytes: bytes() };
      stopwatch.running = true;
      await match.run(seconds * 1000);
      stopwatch.running = false;
      figures.ticks = ticks() - before.ticks;
      figures.bytes = bytes() - before.bytes;
      for (const { connection } of clients)
        assert.equal(connection.stats.path, datagrams ? 'datagrams' : 'websocket');

      const { delaysMs, madeAtMs } = stopwatch;
      await match.runUntil(() => delaysMs.length === madeAtMs.length * (PLAYERS - 1));
      figures.delayMs = delaysMs.sort((a, b) => a - b)[Math.floor(delaysMs.length * 0.99)];
    },
  });
  return figures;
}

/** The 99th percentile of the time from `addRPC` until another player's client has the input. */
export async function delay(conditions: Conditions): Promise<Measurement> {
  return { value: (await play(conditions)).delayMs };
}

/** Ticks that one player re-simulates in a second. */
export async function resimulation(conditions: Conditions): Promise<Measurement> {
  return { value: (await play(conditions)).ticks };
}

/** Payload that one player receives in a second, on the path that play takes. */
export async function bytes(conditions: Conditions): Promise<Measurement> {
  return { value: (await play(conditions)).bytes };
}

export function socketBytes(): Measurement {
  return { value: SOCKET_BYTES_PER_SECOND };
}
