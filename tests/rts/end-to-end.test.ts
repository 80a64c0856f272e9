// The game in game/ uses only public names, as a user's would.
import 'retick/register';
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';
import { pathToFileURL } from 'node:url';
import { BotInputs, Replay, verifyReplay } from 'retick';
import { RelayConnection, RelayInputProvider } from 'retick/client';
import { signTicket } from 'retick/tickets';
import { emitTypeScript, parseSchema } from '../../schema/index.js';
import { startRelay } from '../relay/support/processes.js';
import { until } from '../relay/support/sockets.js';
import { tempDir, tempDirInProject } from '../support/temp-dir.js';

const ROOM = 'campaign';
const SECRET = 'a secret that only this test and its relay know';
const [ADA, BEN, CY] = [0, 1, 2];

type Release = Awaited<ReturnType<typeof release>>;
type Player = Awaited<ReturnType<typeof enter>>;

/** A copy of the game, with this edit to its schema. */
async function release(edit: (yaml: string) => string) {
  const source = (name: string): string => readFileSync(join(import.meta.dirname, 'game', name), 'utf8');
  const yaml = edit(source('ecs.yaml'));
  const folder = tempDirInProject({
    'gen/core.ts': emitTypeScript(parseSchema(yaml)),
    'game.ts': source('game.ts'),
    'server.ts': source('server.ts'),
  });
  const load = (name: string): Promise<unknown> => import(pathToFileURL(join(folder, name)).href);
  const core = (await load('gen/core.ts')) as typeof import('./game/gen/core.js');
  return { folder, core, game: (await load('game.ts')) as typeof import('./game/game.js') };
}

async function serve(t: TestContext, { folder }: Release, saves: string) {
  const replays = tempDir();
  const flags = ['--config', join(folder, 'server.ts'), '--saves', saves, '--replays', replays];
  const relay = await startRelay(t, [...flags, '--datagrams', 'off'], { RETICK_TICKET_SECRET: SECRET });
  return { ...relay, replay: () => readFileSync(join(replays, readdirSync(replays)[0])) };
}

async function enter(
  t: TestContext,
  { core, game }: Release,
  serverUrl: string,
  subject: string,
  name?: string,
) {
  const connection = new RelayConnection({
    serverUrl,
    room: ROOM,
    ticket: await signTicket(SECRET, { subject, room: ROOM }),
    properties: name === undefined ? undefined : { name },
    autoReady: false,
    connectTimeoutMs: 60_000,
  });
  const chat: string[] = [];
  connection.onMessage.subscribe(({ slot, text }) =>
    chat.push(`${connection.getProperties(core.Profile, slot)?.name}: ${text}`),
  );
  const provider = new RelayInputProvider(connection);
  const runner = await core.createRunner({ ...game, inputProvider: provider });
  let lastMs = performance.now();
  const frames = setInterval(() => runner.update(-lastMs + (lastMs = performance.now())), 25);
  const leave = (): void => (clearInterval(frames), runner.dispose());
  t.after(leave);
  runner.start();

  const commander = runner.get(core.Commander);
  const armyOf = (slot: number): number[] => commander.army.of(slot).toArray();
  return {
    connection,
    provider,
    runner,
    chat,
    commander,
    leave,
    armyOf,
    order: (units: number[], x: number, y: number) => runner.addRPC(core.Order, { units, to: { x, y } }),
    /** Each different thing that the units of an army are doing. */
    doings: (slot: number): string[] => {
      const describe = (entity: number): string => {
        const { owner, at, orders } = runner.get(core.Unit).getCursor(entity);
        const plan = orders.toArray().map(({ x, y }) => ` to ${x},${y}`);
        return `${owner} at ${Math.floor(at.x)},${Math.floor(at.y)}${plan.join('')}`;
      };
      return [...new Set(armyOf(slot).map(describe))];
    },
  };
}

const untilAll = (players: Player[], what: string, holds: (player: Player) => unknown): Promise<void> =>
  until(what, () => players.every(holds));

/** Two armies are wading through the marsh, Ada's with an order to come, and a bot has taken Cy's to camp. */
const DOINGS = ['0 at 8,0 to 40,0 to 5,5', '1 at 8,10 to 30,10', '2 at 2,60'];
const standsAs = (doings: string[]) => (player: Player) =>
  [ADA, BEN, CY].flatMap(player.doings).join() === doings.join();

async function playUntilKilled(t: TestContext, first: Release, saves: string): Promise<Uint8Array> {
  const { Settings, MapName } = first.core;
  const relay = await serve(t, first, saves);
  const players: Player[] = [];
  for (const name of ['Ada', 'Bén', 'Cy'])
    players.push(await enter(t, first, relay.url, `id of ${name}`, name));
  const [ada, ben, cy] = players;

  ben.connection.sendMessage('<b>marsh?</b>');
  await until('Ada has read it', () => ada.chat.length === 1);
  ada.connection.setProperties(Settings, { map: MapName.Marsh });
  await untilAll(players, 'all see the map', ({ connection }) => connection.getProperties(Settings)?.map);
  for (const { connection } of players) connection.setReady();
  await untilAll(players, 'the armies stand', ({ armyOf }) => armyOf(CY).length === 1000);

  ada.order(ada.armyOf(ADA), 40, 0);
  ada.order(ada.armyOf(ADA), 5, 5);
  ben.order(ben.armyOf(BEN), 30, 10);
  cy.connection.sendMessage('gg');
  await untilAll(players, 'all have read it', ({ chat }) => chat.length === 2);
  assert.deepEqual(ben.chat, ['Bén: <b>marsh?</b>', 'Cy: gg']);
  cy.leave();
  await untilAll([ada, ben], 'the armies have marched', standsAs(DOINGS));
  assert.deepEqual([...ben.commander.ordersGiven], [2, 1, 1]);
  assert.deepEqual([...ben.commander.largestOrder], [1000, 1000, 1000]);
  assert.ok(ben.runner.get(BotInputs).drives(CY));

  const { tick } = ada.runner.Simulation;
  await until('that is saved', () => {
    const name = readdirSync(saves).find((file) => file.endsWith('.save'));
    return name && Replay.parse(readFileSync(join(saves, name))).firstTick > tick;
  });
  await relay.service.stop('SIGKILL');
  for (const player of [ada, ben]) player.leave();
  return relay.replay();
}

test('an RTS outlives its relay and its schema, and each player comes back to its own army', async (t) => {
  const saves = tempDir();
  const first = await release((yaml) => yaml);
  const grown = await release((yaml) =>
    yaml.replace('owner: uint8', 'morale: { type: uint8, default: 5 }\n    $&'),
  );
  assert.notEqual(grown.game.schema.hash, first.game.schema.hash);
  const cutReplay = await playUntilKilled(t, first, saves);

  const orderType = first.game.schema.inputs.findIndex(({ name }) => name === 'Order');
  const orders = [...Replay.parse(cutReplay).inputsAfter(0)].filter(({ type }) => type === orderType);
  assert.deepEqual(orders.map(({ slot }) => slot).sort(), [ADA, ADA, BEN], 'Each order is one input');

  const relay = await serve(t, grown, saves);
  const ben = await enter(t, grown, relay.url, 'id of Bén');
  await assert.rejects(enter(t, first, relay.url, 'id of Ada'), { reason: 'SchemaMismatch' });
  await assert.rejects(enter(t, grown, relay.url, 'a stranger'), { reason: 'RoomFull' });
  const ada = await enter(t, grown, relay.url, 'id of Ada');
  const players = [ben, ada];
  assert.deepEqual([ben.connection.playerSlot, ada.connection.playerSlot], [BEN, ADA]);
  for (const { connection } of players) connection.setReady();
  await untilAll(players, 'the match goes on', ({ runner }) => runner.Simulation.isPresent(ADA));

  ben.order(ben.armyOf(BEN), 1, 2);
  ben.order(ben.armyOf(ADA), 9, 9);
  await untilAll(players, 'the orders are in', ({ commander }) => commander.ordersGiven[BEN] === 3);
  const { Battle, MapName, Terrain, Unit, Units } = grown.core;
  for (const { runner, commander, doings } of players) {
    assert.deepEqual([ADA, BEN, CY].flatMap(doings), DOINGS.with(BEN, `${DOINGS[BEN]} to 1,2`));
    assert.deepEqual(
      [ADA, BEN, CY].map((slot) => commander.name.get(slot)),
      ['Ada', 'Bén', 'Cy'],
    );
    assert.deepEqual([runner.get(Battle).map, runner.get(Terrain).mud.get(8, 63)], [MapName.Marsh, true]);
    assert.deepEqual([runner.get(Units).length, runner.get(Unit).unsafe['morale'][2999]], [3000, 5]);
  }

  const { tick } = ada.runner.Simulation;
  await until(
    'the replay has a later hash',
    () => Math.max(...Replay.parse(relay.replay()).hashes.keys()) > tick,
  );
  assert.deepEqual(
    players.map(({ provider }) => provider.stats.repairs),
    [0, 0],
  );
  for (const player of players) player.leave();
  await relay.service.stop('SIGTERM');
  for (const [replay, { game }] of [
    [cutReplay, first],
    [cutReplay, grown],
    [relay.replay(), grown],
  ] as const) {
    const { ok, hashes, ...rest } = await verifyReplay(replay, game);
    assert.deepEqual([ok, hashes > 0], [true, true], JSON.stringify(rest));
  }
});
