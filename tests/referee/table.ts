import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { ECSRunner, type GameModule } from 'retick';
import { RelayConnection, RelayInputProvider, ReplicaInputProvider } from 'retick/client';
import { createRelay, type Relay, type RelayOptions, type RoomContext } from 'retick/server';
import { until } from '../relay/support/sockets.js';
import { tempDir } from '../support/temp-dir.js';
import { FAULT_FILE_VARIABLE } from './game/faults.js';
import { codecs, game, schema } from './game/game.js';

export const REFEREE_MODULE = new URL('./game/faulty.ts', import.meta.url);
export const faultFile = (process.env[FAULT_FILE_VARIABLE] = join(tempDir(), 'fault'));

export interface Seat {
  readonly runner: ECSRunner;
  readonly connection: RelayConnection;
}

/** Joins over a real socket, as a replica unless given a build to simulate, and runs frames until the test ends. */
export async function sit(
  t: TestContext,
  serverUrl: string,
  lockstep?: GameModule,
  room = 'den',
): Promise<Seat> {
  const connection = new RelayConnection({ serverUrl, room, connectTimeoutMs: 60_000 });
  const inputProvider = lockstep
    ? new RelayInputProvider(connection)
    : new ReplicaInputProvider(connection, { codecs });
  const runner = await ECSRunner.create({ ...(lockstep ?? game), inputProvider });
  let lastMs = performance.now();
  const frames = setInterval(() => runner.update(-lastMs + (lastMs = performance.now())), 10);
  t.after(() => (clearInterval(frames), runner.dispose()));
  runner.start();
  return { runner, connection };
}

export async function playsOn({ runner }: Seat, ticks = 20): Promise<void> {
  const goal = runner.Simulation.verifiedTick + ticks;
  await until(`tick ${goal} is verified`, () => runner.Simulation.verifiedTick >= goal);
}

export interface Table {
  readonly relay: Relay;
  readonly rooms: RoomContext[];
  /** What `onRefereeStatus` was told, as "room status: reason". */
  readonly notices: string[];
  readonly hears: (pattern: RegExp) => Promise<void>;
}

/** A relay whose referee runs in a real worker thread. */
export async function openTable(t: TestContext, options: Partial<RelayOptions> = {}): Promise<Table> {
  writeFileSync(faultFile, '');
  const rooms: RoomContext[] = [];
  const notices: string[] = [];
  const relay = await createRelay({
    schema,
    referee: REFEREE_MODULE,
    log: () => undefined,
    ...options,
    room: { replicasOnly: false, ...options.room },
    // A busy machine must not be taken for a lag.
    limits: { refereeLagMs: 30_000, ...options.limits },
    hooks: {
      ...options.hooks,
      onRoomCreated: (ctx) => rooms.push(ctx),
      onRefereeStatus: ({ code }, status, reason = '') => notices.push(`${code} ${status}: ${reason}`),
    },
  });
  t.after(() => relay.close());
  const hears = (pattern: RegExp): Promise<void> =>
    until(`the hook hears ${pattern}`, () => pattern.test(notices.join('\n')));
  return { relay, rooms, notices, hears };
}
