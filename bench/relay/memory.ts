import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { RelayCore } from '../../relay-server/core/relay-core.js';
import { InputCodec } from '../../ts/simulation/inputs/input-codec.js';
import { VirtualClock } from '../../ts/tools/testing/network/virtual-clock.js';
import type { Measurement } from '../harness/suite.js';
import { Bot, FPS, PLAYERS, schema, Tally } from './bot.js';

const ROOMS = 10;
/** Just before the next checkpoint, when a room's log is at its longest. */
const LATE_IN_THE_INTERVAL_MS = 9500;

async function liveBytes(): Promise<number> {
  setFlagsFromString('--expose-gc');
  for (let i = 0; i < 3; i++) {
    await setImmediate();
    (runInNewContext('gc') as () => void)();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** KB that closing a room frees after `minutes` of virtual time. Sockets are not counted. */
export async function memoryPerRoom(minutes: number): Promise<Measurement> {
  const clock = new VirtualClock();
  const core = new RelayCore({ schema, codec: await InputCodec.create(schema), clock, randomBytes });
  const tally = new Tally();
  for (let index = 0; index < ROOMS * PLAYERS; index++) connect(core, index, tally);
  clock.advance(minutes * 60_000 + LATE_IN_THE_INTERVAL_MS);
  assert.equal(tally.refusals, 0);
  assert.ok(
    tally.bundles >= ROOMS * PLAYERS * FPS * 60 * minutes &&
      core.env.counters.checkpoints === ROOMS * 6 * minutes,
  );

  const withRooms = await liveBytes();
  await core.close();
  clock.advance(1000);
  return { value: (withRooms - (await liveBytes())) / ROOMS / 1000 };
}

function connect(core: RelayCore, index: number, tally: Tally): void {
  const bot: Bot = new Bot(
    (bytes) => core.env.clock.schedule(() => listener.onMessage(bytes), 1),
    index,
    tally,
  );
  const socket = {
    bufferedBytes: 0,
    send: (bytes: Uint8Array) => bot.onMessage(bytes),
    close: () => undefined,
  };
  const listener = core.accept(socket, { address: `192.0.2.${index}` });
  bot.hello();
}
