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
  Bots,
  Bullets,
  Controls,
  Dash,
  Destroyed,
  Health,
  Item,
  Match,
  Pad,
  Pads,
  PickedUp,
  Pilot,
  Pilots,
  PlayerJoined,
  PlayerLeft,
  Portal,
  Portals,
  Score,
  Ship,
  Ships,
  Transform,
} from '../../examples/arena/game/gen/core.js';
import { HALF_HEIGHT, HALF_WIDTH, OBSTACLES } from '../../examples/arena/game/level.js';
import { ITEM, ItemKind, Phase, PORTAL, ROUND, SHIP, shardOf } from '../../examples/arena/game/rules.js';

const game = await import('../../examples/arena/game/index.js');
const { Seats } = await import('../../examples/arena/game/seats.js');

/** A local match. With four players there are no bots, and only slot 0 ever acts. */
async function createMatch(players: number, seed = 1) {
  const provider = new LocalInputProvider();
  const hands = {
    controls: {} as Init<{ moveX: number; moveY: number; aim: number; fire: boolean }>,
    dash: false,
  };
  const runner = await ECSRunner.create({
    ...game,
    config: { ...game.config, seed },
    inputProvider: provider,
    development: true,
    drainInputs: (_tick, addRPC) => {
      addRPC(Controls, hands.controls);
      if (hands.dash) addRPC(Dash, {});
      hands.dash = false;
    },
  });
  runner.start();
  for (let slot = 1; slot < players; slot++) provider.emitServerEvent(PlayerJoined, { slot });
  runner.step(players < 4 ? 4 : ROUND.crownDelayTicks);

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
  const { runner, provider } = await createMatch(1);
  const field = (): number[] => [
    runner.get(Pilots).length,
    runner.get(Bots).length,
    runner.get(Ships).length,
  ];
  assert.deepEqual(field(), [4, 3, 4]);
  for (let slot = 1; slot < 8; slot++) provider.emitServerEvent(PlayerJoined, { slot });
  runner.step(4);
  assert.deepEqual(field(), [8, 0, 8]);
  for (let slot = 2; slot < 8; slot++) provider.emitServerEvent(PlayerLeft, { slot });
  runner.step(4);
  assert.deepEqual(field(), [4, 2, 4]);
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
  assert.deepEqual([seats.shipOf(1), points(0)], [-1, ROUND.pointsPerKill]);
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

test('bots play a whole round outside the walls; it has a winner, and the next starts from nothing', async () => {
  const { runner, x, y, points } = await createMatch(1);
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

  runner.step(ROUND.resultsTicks + 2);
  assert.deepEqual(
    [match.round, match.phase, runner.get(Ships).length, scores()],
    [2, Phase.Playing, 4, [0, 0, 0, 0]],
  );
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
