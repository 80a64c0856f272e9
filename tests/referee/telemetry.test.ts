import assert from 'node:assert/strict';
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { ECSRunner, EntitiesManager } from 'retick';
import type { RoomSummary, RoomTelemetry } from 'retick/replication';
import type { Inspection } from '../../ts/simulation/inspection/inspection.js';
import { WorldFigures } from '../../ts/simulation/inspection/world-figures.js';
import { until } from '../relay/support/sockets.js';
import { collectErrors, launchChromium } from '../support/chromium.js';
import { screenshot } from '../support/screenshot.js';
import { FaultKind } from './game/faults.js';
import { game } from './game/game.js';
import { Fault } from './game/gen/core.js';
import { openTable, playsOn, sit } from './table.js';

async function read<Body>(url: string): Promise<Body> {
  return (await (await fetch(url)).json()) as Body;
}

async function open(url: string, headers = {}): Promise<IncomingMessage> {
  const [response] = (await once(get(url, { headers }), 'response')) as [IncomingMessage];
  return response;
}

test('telemetry is off unless asked for, and then has a port of its own on loopback', async (t) => {
  assert.equal((await openTable(t)).relay.telemetryUrl, undefined);
  const { port, telemetryUrl: url = '' } = (await openTable(t, { telemetry: true })).relay;
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+$/);
  assert.equal((await fetch(`http://127.0.0.1:${port}/rooms`)).status, 404);
  assert.deepEqual([await read(`${url}/health`), await read(`${url}/rooms`)], [{ status: 'ok' }, []]);
  assert.equal((await fetch(`${url}/rooms/unknown`)).status, 404);
  assert.equal((await fetch(`${url}/rooms`, { method: 'POST' })).status, 405);
  assert.equal((await open(`${url}/rooms`, { host: 'game.example' })).resume().statusCode, 403);
});

test("a room's world, memory, queries and timing come as JSON and as a stream", async (t) => {
  const { relay, rooms, hears } = await openTable(t, { telemetry: true });
  const [player, replica] = [await sit(t, relay.url, game), await sit(t, relay.url)];
  await playsOn(replica, 130);
  const hashes = new Map<number, string>();
  const { Simulation: simulation } = player.runner;
  simulation.onVerified.subscribe((tick) => hashes.set(tick, simulation.hashAt(tick)));
  await playsOn(replica);
  const [summary] = await read<RoomSummary[]>(`${relay.telemetryUrl}/rooms`);
  assert.deepEqual(
    [summary.code, summary.status, summary.players, summary.replicas],
    ['den', 'running', 2, 1],
  );

  const url = `${relay.telemetryUrl}/rooms/${summary.matchId}`;
  const { world, memory, queries, timing } = await read<Required<RoomTelemetry>>(url);
  await until('the player has that tick', () => simulation.verifiedTick >= world.tick);
  assert.deepEqual([world.hash, world.shards], [hashes.get(world.tick), [world.entities]]);
  assert.deepEqual(queries.filters.find(({ name }) => name === 'Bodies')?.count, world.entities);
  assert.deepEqual(memory.columns.find(({ name }) => name === 'Body')?.bytes, 56 * world.entities);
  assert.deepEqual(
    queries.spatial.map(({ name, calls }) => [name, calls]),
    [['relevance: queryCircle', 1]],
  );
  assert.deepEqual(
    queries.replicas.map(({ slot, deltaBytes }) => [slot, deltaBytes >= 32]),
    [[1, true]],
  );
  assert.deepEqual(timing.systems.map(({ name }) => name).slice(0, 2), ['ScoutSystem', 'FieldWriteSystem']);
  assert.ok(timing.maxTickMicros + 1 >= timing.tickMicros && timing.tickMicros > 0, JSON.stringify(timing));
  assert.equal((await read<Inspection>(`${url}/entities?component=Ownership`)).page.length, 2);
  assert.equal((await fetch(`${url}/entities?offset=-1`)).status, 400);

  const lines: string[] = [];
  createInterface({ input: await open(`${url}/stream`) }).on('line', (line) => line && lines.push(line));
  const event = (index: number): RoomTelemetry =>
    JSON.parse(lines.at(index)?.slice('data: '.length) ?? '{}') as RoomTelemetry;
  await until('the stream moves on', () => (event(-1).world?.tick ?? 0) > (event(0).world?.tick ?? Infinity));
  rooms[0].emitServerEvent(Fault, { kind: FaultKind.Throw });
  await hears(/failed/);
  await until('the stream says so', () => event(-1).status === 'failed');
  assert.equal((await fetch(`${url}/entities`)).status, 503);
  rooms[0].close();
  await until('the stream ends', () => lines.includes('event: closed'));
});

test("the page lists rooms by name, and shows hidden fields in the F3 panel's inspector", async (t) => {
  const { relay } = await openTable(t, { telemetry: true });
  const code = '<img src=x onerror=alert(1)>';
  await sit(t, relay.url, undefined, code);
  await playsOn(await sit(t, relay.url, undefined, code), 70);
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const errors = collectErrors(page);
  await page.goto(relay.telemetryUrl ?? '');
  for (const text of [code, 'CritterSystem', 'relevance: queryCircle', 'Slot 1'])
    await page.getByText(text).first().waitFor();
  await page
    .getByText(/Ownership Body/)
    .first()
    .click();
  await page.getByText('serverTag').waitFor();
  await screenshot(page, 'telemetry');
  assert.deepEqual(errors, []);
});

test('shards of 3 entities and of none are counted as such', async () => {
  const runner = await ECSRunner.create({ ...game, config: { shards: [8, 8] } });
  for (let count = 0; count < 3; count++) runner.get(EntitiesManager).createEntity();
  const { entities, shards } = runner.get(WorldFigures).read().world;
  assert.deepEqual([entities, shards], [3, [3, 0]]);
});
