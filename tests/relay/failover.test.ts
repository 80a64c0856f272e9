import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { ECSRunner } from 'retick';
import { RelayConnection, type RelayConnectionOptions, RelayInputProvider } from 'retick/client';
import { rootDir } from '../../scripts/lib/project.js';
import { game, Move, Tally, Tap, Walker } from '../client/game/game.js';
import { type RelayProcess, startRedis, startRelay } from './support/processes.js';
import { freePort, until } from './support/sockets.js';

const MAX_PAUSE_MS = 5000;

/** A real client in a real game loop, who taps 1, 2, 3… and remembers every hash that it verified. */
class Player {
  readonly hashes = new Map<number, string>();
  longestPauseMs = 0;
  tapping = true;
  taps = 0;
  runner!: ECSRunner;

  private constructor(readonly connection: RelayConnection) {}

  static async join(t: TestContext, options: RelayConnectionOptions): Promise<Player> {
    const player = new Player(new RelayConnection({ ...options, resume: false, connectTimeoutMs: 60_000 }));
    player.runner = await ECSRunner.create({
      ...game,
      inputProvider: new RelayInputProvider(player.connection),
      drainInputs(tick, addRPC) {
        addRPC(Move, { x: tick % 40 < 20 ? 1 : -0.5 });
        if (player.tapping && tick % 7 === 0) addRPC(Tap, { count: ++player.taps });
      },
    });
    player.run(t);
    return player;
  }

  get tick(): number {
    return this.runner.Simulation.verifiedTick;
  }

  private run(t: TestContext): void {
    const { runner } = this;
    let verifiedAtMs: number | undefined;
    runner.Simulation.onVerified.subscribe((tick) => {
      const hash = runner.Simulation.hashAt(tick);
      assert.equal(this.hashes.get(tick) ?? hash, hash, `Tick ${tick} changed after it was verified`);
      this.hashes.set(tick, hash);
      this.longestPauseMs = Math.max(this.longestPauseMs, performance.now() - (verifiedAtMs ?? Infinity));
      verifiedAtMs = performance.now();
    });
    runner.start();
    let frameAtMs = performance.now();
    const loop = setInterval(() => {
      const lastFrameAtMs = frameAtMs;
      frameAtMs = performance.now();
      runner.update(frameAtMs - lastFrameAtMs);
    }, 16);
    t.after(() => {
      clearInterval(loop);
      runner.dispose();
    });
  }
}

async function hostOf(relays: readonly RelayProcess[]): Promise<RelayProcess> {
  for (const relay of relays) {
    if (((await (await fetch(`${relay.httpUrl}/dev/rooms`)).json()) as unknown[]).length > 0) return relay;
  }
  return assert.fail('No relay has the room');
}

test('a match outlives a killed relay, a restart of Redis and a drained relay', async (t) => {
  const redisPort = await freePort();
  const redis = await startRedis(t, redisPort);
  const schemaPath = join(rootDir, 'tests/client/game/ecs.yaml');
  const flags = [
    '--schema',
    schemaPath,
    '--redis',
    `redis://127.0.0.1:${redisPort}`,
    '--dev',
    '--queues',
    'trio:3-3',
  ];
  let relays = await Promise.all([1, 2, 3].map(() => startRelay(t, flags)));
  const players = await Promise.all(
    relays.map(({ url }) => Player.join(t, { serverUrl: url, quickPlay: { mode: 'trio' } })),
  );

  const playOn = async (after: string, ticks: number): Promise<void> => {
    const target = Math.max(...players.map((player) => player.tick)) + ticks;
    await until(`all reach tick ${target} after ${after}`, () =>
      players.every((player) => player.tick >= target),
    );
    const pauseMs = Math.round(Math.max(...players.map((player) => player.longestPauseMs)));
    t.diagnostic(`Longest pause after ${after}: ${pauseMs} ms`);
    assert.ok(pauseMs < MAX_PAUSE_MS, `The match paused for ${pauseMs} ms after ${after}`);
    for (const player of players) player.longestPauseMs = 0;
  };
  const stopHost = async (signal: NodeJS.Signals): Promise<number | null> => {
    const host = await hostOf(relays);
    relays = relays.filter((relay) => relay !== host);
    return host.service.stop(signal);
  };

  await playOn('the start', 200);
  await stopHost('SIGKILL');
  await playOn('a kill', 60);
  await redis.stop('SIGKILL');
  await playOn('Redis went down', 120);
  await startRedis(t, redisPort);
  await playOn('Redis came back empty', 180);
  assert.equal(await stopHost('SIGTERM'), 0);
  await playOn('a drain', 60);

  for (const player of players) player.tapping = false;
  players.push(
    await Player.join(t, { serverUrl: relays[0].url, room: players[0].connection.room, spectator: true }),
  );
  players[3].tapping = false;
  await playOn('a spectator came', 90);
  for (const player of players) {
    for (const [tick, hash] of player.hashes)
      assert.equal(hash, players[0].hashes.get(tick) ?? hash, `Tick ${tick}`);
  }
  const [{ taps, outOfOrder }, { joins, leaves }] = [
    players[3].runner.get(Walker),
    players[3].runner.get(Tally),
  ];
  assert.deepEqual([joins, leaves], [3, 0]);
  for (const { connection, taps: sent } of players.slice(0, 3)) {
    assert.deepEqual([taps[connection.playerSlot], outOfOrder[connection.playerSlot]], [sent, 0]);
  }
  assert.match(relays[0].service.lines.join('\n'), /"room resumed".*"epoch":3/);
});
