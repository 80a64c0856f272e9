import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner, EntitiesManager } from 'retick';
import { ChangeTracker, DeltaReceiver } from 'retick/replication';
import { simulateMatch } from 'retick/testing';
import 'retick/register';
import {
  Explorer,
  Gems,
  Player,
  Position,
  Shades,
  Things,
  Walk,
  Wall,
  Walls,
  Won,
} from '../../examples/fog/game/gen/core.js';
import { WINNING_SCORE, WORLD_WIDTH } from '../../examples/fog/game/rules.js';
import { Guide } from './guide.js';

const game = await import('../../examples/fog/game/index.js');

/** Walks the line in small steps, with none of the engine's queries. `margin` grows or shrinks the walls. */
function isBlocked(runner: ECSRunner, from: number, to: number, margin: number): boolean {
  const { x, y } = runner.get(Position).unsafe;
  const { halfWidth, halfHeight } = runner.get(Wall).unsafe;
  const walls = Array.from(runner.get(Walls));
  for (let along = 0; along <= 1; along += 1 / 300) {
    const [atX, atY] = [x, y].map((axis) => axis[from] + (axis[to] - axis[from]) * along);
    const covers = (wall: number): boolean =>
      Math.abs(atX - x[wall]) < halfWidth[wall] + margin &&
      Math.abs(atY - y[wall]) < halfHeight[wall] + margin;
    if (walls.some(covers)) return true;
  }
  return false;
}

test('a player who knows only what is sent can win, and is sent exactly what is lit', async () => {
  const replica = await ECSRunner.create({ schema: game.schema, config: game.config, systems: [] });
  const guide = new Guide(replica, 0);
  const server = await ECSRunner.create({
    ...game,
    config: { ...game.config, seed: 3 },
    drainInputs: (_tick, addRPC) => addRPC(Walk, guide.next()),
  });
  const receiver = new DeltaReceiver(replica);
  const tracker = new ChangeTracker(server, {
    slot: 0,
    relevance: game.referee.relevance?.(server),
    sameHandles: true,
  });
  tracker.onDelta.subscribe(({ bytes }) => receiver.apply(bytes));
  let winner: number | undefined;
  replica.get(Won).Verified.subscribe(({ data }) => (winner = data.slot));

  const { x, y } = server.get(Position).unsafe;
  let behindWalls = 0;
  for (let tick = 1; winner === undefined && tick < 30_000; tick++) {
    server.step();
    replica.step(0);
    if (tick % 100 !== 0) continue;
    const eye = server.get(Player).explorer.get(0);
    const sent = new Set(replica.get(Things));
    for (const thing of server.get(Things)) {
      assert.ok(
        Math.min(x[thing], y[thing]) > 0 && Math.max(x[thing], y[thing]) < WORLD_WIDTH,
        'Out of the maze',
      );
      const isNear =
        Math.hypot(x[thing] - x[eye], y[thing] - y[eye]) <= server.get(Explorer).unsafe.light[eye];
      const isLit = isNear && !isBlocked(server, eye, thing, sent.has(thing) ? -1 : 1);
      assert.equal(sent.has(thing), isLit, `Entity ${thing} on tick ${tick}`);
      if (isNear && !isLit) behindWalls++;
    }
    assert.ok(replica.get(EntitiesManager).count < server.get(EntitiesManager).count / 3, 'Too much is sent');
  }
  assert.deepEqual(
    [winner, replica.get(Player).score[0] >= WINNING_SCORE, behindWalls > 20],
    [0, true, true],
  );
  assert.deepEqual([server.get(Shades).length, server.get(Gems).length], [12, 60]);
});

test('the rules are deterministic, so a referee that starts again reaches the same state', async () => {
  const { problems } = await simulateMatch({ game, seed: 2, players: 3, seconds: 6 });
  assert.deepEqual(problems, []);
});

test('the predicted systems read nothing that is hidden', async () => {
  const { activity } = await simulateMatch({
    game,
    seed: 2,
    players: 2,
    replicas: 2,
    seconds: 6,
    faults: [],
  });
  assert.ok(activity.predictedSignals > 0, 'No spark was thrown');
});
