import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner } from 'retick';
import { Domain } from 'retick/scene';
import { type PlayerScript, simulateMatch } from 'retick/testing';
import 'retick/register';
import { Asleep, AwakeDrones, Drones, Position, Steer } from '../../examples/swarm/game/gen/core.js';

const { game } = await import('../../examples/swarm/game/index.js');
const { Terrain } = await import('../../examples/swarm/game/terrain.js');

/** The smallest world in which a player leaves regions behind. */
const small = { ...game, config: { ...game.config, maxEntities: 4000 } };

test('of 50,000 drones, those near the beacon move and the rest stay exactly where they are', async () => {
  const runner = await ECSRunner.create({
    ...game,
    drainInputs: (_, addRPC) => addRPC(Steer, { x: 1, y: 0 }),
  });
  const { x } = runner.get(Position).unsafe;
  const { grid, width } = runner.get(Terrain);
  runner.step(2);
  assert.deepEqual(
    [grid.domainAt(width / 2, width / 2), grid.domainAt(width / 2 + 1400, width / 2)],
    [Domain.Inner, Domain.Outer],
  );
  runner.step(150);
  assert.deepEqual(
    [grid.domainAt(width / 2, width / 2), grid.domainAt(width / 2 + 1400, width / 2)],
    [Domain.Outer, Domain.Inner],
  );

  const before = x.slice();
  runner.step(1);
  const drones = [...runner.get(Drones)];
  const moved = drones.filter((drone) => x[drone] !== before[drone]);
  assert.equal(drones.length, 50_000);
  assert.ok(moved.length > 2000 && moved.length > 0.99 * runner.get(AwakeDrones).length);
  assert.deepEqual(
    moved.filter((drone) => runner.get(Asleep).has(drone)),
    [],
  );
});

test('the systems write nothing that they have not declared', async () => {
  const runner = await ECSRunner.create({
    ...small,
    development: true,
    drainInputs: (_, addRPC) => addRPC(Steer, { x: 1, y: 1 }),
  });
  assert.doesNotThrow(() => runner.step(40));
});

test('clients agree through lag, faults and late joins while regions sleep and wake', async () => {
  const awakeCounts = new Set<number>();
  const roam: PlayerScript = (tick, addRPC, { index, runner }) => {
    addRPC(Steer, { x: -1, y: -1 + ((Math.floor(tick / 15) + index) % 3) / 4 });
    awakeCounts.add(runner.get(AwakeDrones).length);
  };
  const report = await simulateMatch({
    game: small,
    seed: 5,
    players: 3,
    seconds: 10,
    secondsBetweenFaults: 3,
    inputs: roam,
  });
  assert.deepEqual(report.problems, []);
  assert.ok(report.activity.rollbacks > 10 && report.activity.verifiedTicks > 300);
  assert.ok(Math.max(...awakeCounts) - Math.min(...awakeCounts) > 1000, [...awakeCounts].join());
});
