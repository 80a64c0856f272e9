import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  computeStateHash,
  ECSRunner,
  EntitiesManager,
  LocalInputProvider,
  splitHandle,
  type Init,
} from 'retick';
import 'retick/register';
import {
  Bullets,
  Controls,
  Dash,
  Destroyed,
  Driver,
  Health,
  Item,
  Match,
  Pad,
  Pads,
  Phase,
  PickedUp,
  Pilot,
  Pilots,
  PlayerLeft,
  Portal,
  Portals,
  Score,
  Ship,
  Ships,
  Transform,
} from '../../examples/arena/game/gen/core.js';
import { HALF_HEIGHT, HALF_WIDTH, OBSTACLES } from '../../examples/arena/game/level.js';
import { ITEM, ItemKind, MATCH, PORTAL, SHIP, shardOf } from '../../examples/arena/game/rules.js';

const game = await import('../../examples/arena/game/index.js');
const { Seats } = await import('../../examples/arena/game/seats.js');
const { nameAt } = await import('../../examples/arena/view/names.js');

/** A local match. With four players there are no bots, and only slot 0 ever acts. */
async function createMatch(players: number, seed = 1, maxPlayers = 8) {
  const provider = new LocalInputProvider();
  const hands = {
    controls: {} as Init<{ moveX: number; moveY: number; aim: number; fire: boolean }>,
    dash: false,
  };
  const runner = await ECSRunner.create({
    ...game,
    config: { ...game.config, seed, maxPlayers },
    inputProvider: provider,
    development: true,
    drainInputs: (_tick, addRPC) => {
      addRPC(Controls, hands.controls);
      if (hands.dash) addRPC(Dash, {});
      hands.dash = false;
    },
  });
  runner.start();
  for (let slot = 1; slot < players; slot++) provider.addPlayer();
  runner.step(players < 4 ? 4 : MATCH.crownDelayTicks);

  const seats = runner.get(Seats);
  const { x, y } = runner.get(Transform).unsafe;
  const place = (seat: number, atX: number, atY: number): number => {
    const ship = seats.shipOf(seat);
    x[ship] = atX;
    y[ship] = atY;
    return ship;
  };
  const points = (seat: number): number => runner.get(Score).unsafe.points[seats.pilotOf(seat)];
  return { runner, provider, hands, seats, x, y, place, points };
}

test('bots make up the numbers, and give way to players', async () => {
  const { runner, provider, seats } = await createMatch(1);
  const field = (): number[] => [
    runner.get(Pilots).length,
    [0, 1, 2, 3, 4, 5, 6, 7].filter((seat) => seats.driverOf(seat) === Driver.Bot).length,
    runner.get(Ships).length,
  ];
  assert.deepEqual(field(), [4, 3, 4]);
  const guests = Array.from({ length: 7 }, () => provider.addPlayer());
  runner.step(4);
  assert.deepEqual(field(), [8, 0, 8]);
  for (const guest of guests.slice(1)) guest.leave();
  runner.step(4);
  assert.deepEqual(field(), [4, 2, 4]);
});

test('bots keep to the slots of a small room', async () => {
  const { runner } = await createMatch(1, 1, 2);
  assert.equal(runner.get(Ships).length, 2);
});

test("a newcomer takes a bot's seat, but not its points or its inputs", async () => {
  const { runner, provider, seats, points } = await createMatch(1);
  runner.get(Score).unsafe.points[seats.pilotOf(1)] = 9;
  const tilt = (): number => {
    const { moveX, moveY } = runner.get(Pilot).unsafe;
    return Math.hypot(moveX[seats.pilotOf(1)], moveY[seats.pilotOf(1)]);
  };
  assert.ok(tilt() > 0.5, 'the bot should steer');
  provider.addPlayer();
  runner.step(3);
  assert.deepEqual([seats.driverOf(1), points(1), tilt()], [Driver.Player, 0, 0]);
});

test('shots from a seat fill its shard, kill, score, and are followed by a respawn', async () => {
  const { runner, hands, seats, place, points } = await createMatch(4);
  const kills: number[][] = [];
  runner.get(Destroyed).Verified.subscribe(({ data }) => kills.push([data.killerSeat, data.seat]));
  place(0, 100, 0);
  place(1, 200, 0);
  hands.controls = { fire: true };
  runner.step(1);
  assert.equal(
    splitHandle(runner.get(EntitiesManager).handle(runner.get(Bullets).entities[0])).shard,
    shardOf(0),
  );
  runner.step(100);
  assert.deepEqual(kills, [[0, 1]]);
  assert.deepEqual([seats.shipOf(1), points(0)], [-1, MATCH.pointsPerKill]);
  runner.step(SHIP.respawnTicks);
  assert.equal(runner.get(Health).unsafe.points[seats.shipOf(1)], SHIP.health);
});

test('a wall stops bullets and dashes', async () => {
  const { runner, hands, x, place } = await createMatch(4);
  const ship = place(0, 380, 0);
  const sheltered = place(1, 480, 0);
  hands.controls = { fire: true, moveX: 16 };
  hands.dash = true;
  runner.step(100);
  assert.ok(Math.abs(x[ship] - (430 - 16 - SHIP.radius)) < 0.01, `the ship is at ${x[ship]}`);
  assert.equal(runner.get(Health).unsafe.points[sheltered], SHIP.health);
});

test('the crown pays its bearer, drops where they fall, and returns when they leave', async () => {
  const { runner, provider, hands, x, place, points } = await createMatch(4);
  const match = runner.get(Match);
  const crown = match.crown;
  const bearer = place(1, 0, 0);
  runner.step(3 * ITEM.crownTicksPerPoint);
  assert.deepEqual([runner.get(Ship).refs.crown.get(bearer), points(1)], [crown, 3]);

  place(0, 100, 0);
  place(1, 200, 0);
  hands.controls = { fire: true };
  runner.step(100);
  assert.equal(runner.get(Pad).refs.item.get(match.crownPad), crown);
  assert.ok(x[match.crownPad] > 200);

  hands.controls = {};
  place(2, x[match.crownPad], 0);
  runner.step(1);
  const handle = runner.get(EntitiesManager).handle(crown);
  provider.emitServerEvent(PlayerLeft, { slot: 2 });
  runner.step(2);
  assert.equal(runner.get(EntitiesManager).resolve(handle), -1);
  assert.deepEqual([runner.get(Pad).refs.item.get(match.crownPad), x[match.crownPad]], [match.crown, 0]);
});

test('a power-up works while it is carried, and then despawns', async () => {
  const { runner, hands, x, y, place } = await createMatch(4);
  const pad = runner.get(Pads).entities[0];
  const item = runner.get(Pad).refs.item.get(pad);
  const handle = runner.get(EntitiesManager).handle(item);
  runner.get(Item).unsafe.kind[item] = ItemKind.Spread;
  place(0, x[pad], y[pad]);
  runner.step(1);
  place(0, 100, 0);
  hands.controls = { fire: true };
  runner.step(1);
  assert.equal(runner.get(Bullets).length, 3);
  runner.step(ITEM.powerTicks);
  assert.equal(runner.get(EntitiesManager).resolve(handle), -1);
});

test('a portal leads to its twin, which changes over time', async () => {
  const { runner, x, y, place } = await createMatch(4);
  const [entrance] = runner.get(Portals).entities;
  const exits = new Set<number>();
  for (let turn = 0; turn < 3; turn++) {
    const exit = runner.get(Portal).refs.twin.get(entrance);
    const ship = place(0, x[entrance], y[entrance]);
    runner.step(1);
    assert.equal(Math.round(Math.hypot(x[ship] - x[exit], y[ship] - y[exit])), PORTAL.exitDistance);
    exits.add(exit);
    runner.step(PORTAL.rewireTicks);
  }
  assert.equal(exits.size, 3);
});

test('bots play a whole match outside the walls, and its winner stays on the board whoever comes or goes', async () => {
  const { runner, provider, x, y, points } = await createMatch(1, 2);
  const match = runner.get(Match);
  const counts = { kills: 0, pickups: 0 };
  runner.get(Destroyed).Verified.subscribe(() => counts.kills++);
  runner.get(PickedUp).Verified.subscribe(() => counts.pickups++);
  while (match.phase === Phase.Playing) {
    runner.step(1);
    for (const ship of runner.get(Ships)) {
      assert.ok(Math.abs(x[ship]) < HALF_WIDTH && Math.abs(y[ship]) < HALF_HEIGHT);
      for (const wall of OBSTACLES) {
        const gapX = Math.max(0, Math.abs(x[ship] - wall.x) - wall.halfWidth);
        const gapY = Math.max(0, Math.abs(y[ship] - wall.y) - wall.halfHeight);
        assert.ok(Math.hypot(gapX, gapY) > wall.radius);
      }
    }
  }
  assert.ok(counts.kills >= 10 && counts.pickups >= 10, JSON.stringify(counts));
  const scores = (): number[] =>
    [...runner.get(Pilots)].map((pilot) => points(runner.get(Pilot).unsafe.seat[pilot]));
  assert.equal(points(match.winnerSeat), Math.max(...scores()));

  const board = (): unknown[] => [scores(), nameAt(runner, match.winnerSeat)];
  const final = board();
  assert.match(String(final[1]), / bot$/);
  for (let slot = 1; slot < 8; slot++) provider.addPlayer({ properties: { name: 'Late' } });
  provider.emitServerEvent(PlayerLeft, { slot: 0 });
  runner.step(200);
  assert.deepEqual(board(), final);
});

test('a match depends on its seed and nothing else', async () => {
  const hashes: string[] = [];
  for (const seed of [1, 1, 2]) {
    const { runner } = await createMatch(1, seed);
    runner.step(600);
    hashes.push(computeStateHash(runner.Simulation.mem.buffer));
  }
  assert.equal(hashes[0], hashes[1]);
  assert.notEqual(hashes[0], hashes[2]);
});
