import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { test, type TestContext } from 'node:test';
import { setTimeout as nextFrame } from 'node:timers/promises';
import { ECSRunner, type GameModule, Replay, verifyReplay } from 'retick';
import { RelayConnection, type RelayConnectionOptions, RelayInputProvider, type Seat } from 'retick/client';
import { createRelay } from 'retick/server';
import { outputOf, runTypeScript } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';
import { resumedAt } from './game/resumed.js';
import { game, Move, schema, Tally, Tap, Walker } from './game/game.js';

interface Player {
  readonly connection: RelayConnection;
  readonly runner: ECSRunner;
  readonly hashes: Map<number, string>;
  lastFrameMs: number;
}

async function join(
  t: TestContext,
  options: RelayConnectionOptions,
  build: GameModule = game,
): Promise<Player> {
  const connection = new RelayConnection({ room: 'den', ...options });
  let count = 0;
  const runner = await ECSRunner.create({
    ...build,
    inputProvider: new RelayInputProvider(connection),
    drainInputs(tick, addRPC) {
      addRPC(Move, { x: ((tick >> 3) % 3) - 1 });
      addRPC(Tap, { count: ++count });
    },
  });
  t.after(() => runner.dispose());
  const hashes = new Map<number, string>();
  runner.Simulation.onVerified.subscribe((tick) => hashes.set(tick, runner.Simulation.hashAt(tick)));
  runner.start();
  return { connection, runner, hashes, lastFrameMs: performance.now() };
}

async function playUntil(players: readonly Player[], done: () => boolean): Promise<void> {
  while (!done()) {
    await nextFrame(8);
    for (const player of players) {
      if (player.connection.error) throw player.connection.error;
      const nowMs = performance.now();
      player.runner.update(nowMs - player.lastFrameMs);
      player.lastFrameMs = nowMs;
    }
  }
}

/** Plays until all have verified `ticks` more than the foremost has now, and checks that they agree. */
async function playAndAgree(players: readonly Player[], ticks: number): Promise<void> {
  const verified = (): number[] => players.map(({ runner }) => runner.Simulation.verifiedTick);
  const goal = Math.max(...verified()) + ticks;
  await playUntil(
    players,
    () => Math.min(...verified()) >= goal && players.every(({ hashes }) => hashes.size > 0),
  );
  for (const [tick, hash] of players[0].hashes) {
    for (const { hashes } of players) assert.equal(hashes.get(tick) ?? hash, hash, `tick ${tick}`);
  }
}

/** A TCP hop in front of the relay, whose connections can be reset. */
async function startHop(t: TestContext, port: number): Promise<{ url: string; reset: () => void }> {
  const sockets: Socket[] = [];
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const socket of [near, far]) sockets.push(socket.setNoDelay().on('error', () => undefined));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const reset = (): void => sockets.splice(0).forEach((socket) => socket.destroy());
  t.after(() => server.close(reset));
  return { url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}`, reset };
}

test('join, reconnect, refresh and a frozen page work over real sockets', { timeout: 120_000 }, async (t) => {
  const relay = await createRelay({ port: 0, schema, room: { checkpointIntervalTicks: 30 } });
  t.after(() => relay.close());
  const serverUrl = `ws://127.0.0.1:${relay.port}`;
  const hop = await startHop(t, relay.port);
  let seat: Seat | undefined;
  const resume = { take: () => seat, hold: (_keys: unknown, held: Seat) => ((seat = held), () => undefined) };

  const first = await join(t, { serverUrl, conditions: { latencyMs: 80, jitterMs: 20 } });
  await playUntil([first], () => first.runner.Simulation.verifiedTick > 90);
  const second = await join(t, { serverUrl: hop.url, resume });
  await playAndAgree([first, second], 45);
  assert.ok(first.runner.Simulation.stats.rollbacks > 0);

  hop.reset();
  await playUntil([first, second], () => second.connection.stats.reconnects > 0);
  await playAndAgree([first, second], 30);

  await playAndAgree([first], 60);
  await playAndAgree([first, second], 30);
  const { taps, lastTap, outOfOrder } = first.runner.get(Walker);
  assert.deepEqual([taps[1], outOfOrder[1]], [lastTap[1], 0]);

  const refreshed = await join(t, { serverUrl, resume });
  await playUntil([first, refreshed], () => second.connection.state === 'closed');
  await playAndAgree([first, refreshed], 30);
  assert.deepEqual([refreshed.connection.playerSlot, second.connection.error?.reason], [1, 'Replaced']);
  assert.deepEqual([first.runner.get(Tally).joins, first.runner.get(Tally).leaves], [2, 0]);
});

test('a refusal, and a server that hangs up, each reach the game with their cause', async (t) => {
  const relay = await createRelay({ port: 0, schema, room: { gameVersion: '2.0' } });
  const rude = createServer((socket) => socket.destroy());
  await once(rude.listen(0, '127.0.0.1'), 'listening');
  t.after(() => Promise.all([relay.close(), once(rude.close(), 'close')]));

  const refused = join(t, { serverUrl: `ws://127.0.0.1:${relay.port}` });
  await assert.rejects(refused, { reason: 'GameVersionMismatch', message: /2\.0/ });
  const serverUrl = `ws://127.0.0.1:${(rude.address() as AddressInfo).port}`;
  await assert.rejects(join(t, { serverUrl, connectTimeoutMs: 500 }), { reason: 'Unreachable' });
});

test("a refused attempt ends at once with Node's own WebSocket, which fires no close after it", async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  const transport = new URL('../../ts/network/client/link/websocket-transport.ts', import.meta.url).href;
  const script = `const { webSocketTransport } = await import('${transport}');
    webSocketTransport.connect('ws://127.0.0.1:${port}', { onClose: (code) => console.log(code) });`;
  const flags = typeof WebSocket === 'undefined' ? ['--experimental-websocket'] : [];
  assert.equal(await outputOf(runTypeScript([...flags, '--input-type=module', '--eval', script])), '1006\n');
});

test("the relay's replay of a match that went on from a snapshot verifies", async (t) => {
  const replayDirectory = tempDir();
  const relay = await createRelay({ schema, replayDirectory, room: { hashIntervalTicks: 5 } });
  t.after(() => relay.close());
  const resumed = await resumedAt(312);
  const player = await join(t, { serverUrl: relay.url }, resumed);
  await playUntil([player], () => player.hashes.has(360));
  await relay.close();
  const replay = Replay.parse(readFileSync(`${replayDirectory}/${readdirSync(replayDirectory)[0]}`));
  const { ok, hashes } = await verifyReplay(replay, resumed);
  assert.deepEqual([replay.firstTick, ok, hashes > 0], [312, true, true]);
});
