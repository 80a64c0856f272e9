import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { createRelay, type RoomHooks } from '../../relay-server/index.js';
import type { Measurement } from '../harness/suite.js';
import { startBareServer } from './bare-server.js';
import { FPS, PLAYERS, schema, type Tally } from './bot.js';

export type Server = 'relay' | 'bare';
export type Path = 'websocket' | 'datagrams';

const FRAME_MS = 1000 / FPS;
/** A datagram costs both ends more, and the clients share the machine. */
const STEADY_ROOMS: Record<Path, number> = { websocket: 20, datagrams: 6 };
/** Past the first checkpoint, so that the compiler has seen every path. */
const WARM_UP_MS = 12_000;
/** Each room takes one checkpoint in this time. */
const STEADY_MS = 10_000;
const RAMP = { stepRooms: 20, maxRooms: 400, settleMs: 500, windowMs: 2000 };
/** An input is 8 bytes, and 5 to 7 more say whose and when. */
const BYTES_PER_INPUT = { least: 12, most: 16 };
/** Datagrams repeat an input until it is acknowledged, which a bot does within three ticks. */
const MOST_COPIES: Record<Path, number> = { websocket: 1, datagrams: 4 };

interface Window {
  readonly cpuMicrosPerRoomSecond: number;
  readonly latenessP99Ms: number;
  /** Bundles that clients got, over one for each client and tick. */
  readonly delivered: number;
  readonly bytesPerInput: number;
}

async function startRelay(onSealed?: (latenessMs: number) => void): Promise<string> {
  const hooks: RoomHooks | undefined = onSealed && {
    onMatchStart: (ctx) => (ctx.data.originMs = performance.now()),
    onTick: (ctx, tick) => onSealed(performance.now() - (ctx.data.originMs as number) - tick * FRAME_MS),
  };
  const clients = RAMP.maxRooms * PLAYERS;
  const limits = {
    connectionsPerAddress: clients,
    joinsPerAddressPerMinute: clients,
    roomsPerAddressPerMinute: clients,
  };
  // With metrics, as `retick relay` runs.
  return (await createRelay({ schema, hooks, limits, metrics: true })).url;
}

/** Starts a server here and its clients in another process. Lateness runs to the end of a room's sends. */
async function startLoad(
  server: Server,
  timesSeals: boolean,
  path: Path = 'websocket',
): Promise<(rooms: number, settleMs: number, durationMs: number) => Promise<Window>> {
  const lateness: number[] = [];
  const onSealed = timesSeals ? (latenessMs: number): void => void lateness.push(latenessMs) : undefined;
  const url = await (server === 'relay' ? startRelay : startBareServer)(onSealed);
  const clients = fork(new URL('clients.ts', import.meta.url), [url, server, path]);
  clients.on('exit', (code) => assert.fail(`The clients' process ended with code ${code}`));
  await once(clients, 'message');
  const fill = async (rooms: number): Promise<Tally> => {
    clients.send(rooms);
    return ((await once(clients, 'message')) as [Tally])[0];
  };

  return async (rooms, settleMs, durationMs) => {
    await fill(rooms);
    await setTimeout(settleMs);
    const before = await fill(rooms);
    const [startMs, startCpu] = [performance.now(), process.cpuUsage()];
    lateness.length = 0;
    await setTimeout(durationMs);
    const after = await fill(rooms);
    const { user, system } = process.cpuUsage(startCpu);
    const roomSeconds = (rooms * (performance.now() - startMs)) / 1000;
    assert.equal(after.refusals, 0);
    return {
      cpuMicrosPerRoomSecond: (user + system) / roomSeconds,
      latenessP99Ms: lateness.sort((a, b) => a - b)[Math.floor(lateness.length * 0.99)],
      delivered: (after.bundles - before.bundles) / (roomSeconds * FPS * PLAYERS),
      bytesPerInput:
        (after.inputBytesReceived - before.inputBytesReceived) /
        (after.inputsSent - before.inputsSent) /
        PLAYERS,
    };
  };
}

async function steadyWindow(server: Server, timesSeals: boolean, path: Path = 'websocket'): Promise<Window> {
  const measure = await startLoad(server, timesSeals, path);
  const window = await measure(STEADY_ROOMS[path], WARM_UP_MS, STEADY_MS);
  const { delivered, bytesPerInput } = window;
  assert.ok(
    delivered > 0.9,
    `Only ${(delivered * 100).toFixed(0)}% of the ticks got a bundle: the machine is too busy`,
  );
  assert.ok(
    bytesPerInput >= BYTES_PER_INPUT.least && bytesPerInput <= BYTES_PER_INPUT.most * MOST_COPIES[path],
    'Inputs went missing',
  );
  return window;
}

export async function cpu(server: Server): Promise<Measurement> {
  return { value: (await steadyWindow(server, false)).cpuMicrosPerRoomSecond };
}

export async function datagramCpu(server: Server): Promise<Measurement> {
  return { value: (await steadyWindow(server, false, 'datagrams')).cpuMicrosPerRoomSecond };
}

export async function lateness(server: Server): Promise<Measurement> {
  return { value: (await steadyWindow(server, true)).latenessP99Ms };
}

/** Adds rooms until, twice running, over 1% of the ticks are a frame late or over 2% of the bundles do not come. */
export async function roomsHeld(server: Server): Promise<Measurement> {
  const measure = await startLoad(server, true);
  const holds = async (rooms: number): Promise<boolean> => {
    const { latenessP99Ms, delivered } = await measure(rooms, RAMP.settleMs, RAMP.windowMs);
    return latenessP99Ms < FRAME_MS && delivered > 0.98;
  };
  let held = 0;
  while (
    held < RAMP.maxRooms &&
    ((await holds(held + RAMP.stepRooms)) || (await holds(held + RAMP.stepRooms)))
  ) {
    held += RAMP.stepRooms;
  }
  assert.ok(held > 0, `Not even ${RAMP.stepRooms} rooms kept their rate: the machine is too busy`);
  return { value: held };
}
