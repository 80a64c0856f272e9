// Harvest runs on some clients' ticks and not on others', so nothing that it does may reach the state.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EntitiesManager, Prefab, Relations, type Harvest, type Subsystem } from 'retick';
import { Hit, Link, Match } from './gen/core.js';
import { manualGame, system } from './harness.js';

function harvester(harvest: (phase: Harvest) => void) {
  return class implements Subsystem {
    readonly name = 'harvester';
    harvest = harvest;
  };
}

test('an index that harvest has read gives the boundary what a re-simulation gets', async () => {
  class Counter implements Subsystem {
    static readonly inject = [Relations, Match];
    readonly name = 'counter';
    private readonly links;
    constructor(
      relations: Relations,
      private readonly match: Match,
    ) {
      this.links = relations.index(Link, 'target');
    }
    harvest = () => void this.links.unmatched;
    boundary = () => void (this.match.round = this.links.unmatched.length);
  }
  const orphan = system((_, runner) => {
    const entities = runner.get(EntitiesManager);
    const entity = entities.createEntity(Prefab.create().with(Link));
    entities.retain(entity);
    entities.release(entity);
  });
  const { runner, simulation } = await manualGame({ systems: [orphan], subsystems: [Counter] });
  runner.step();
  const hash = simulation.hashAt(1);
  simulation.rollBackTo(0);
  simulation.reconcile();
  assert.equal(simulation.hashAt(1), hash);
  assert.equal(runner.get(Match).round, 0);
});

for (const sealed of [false, true]) {
  test(`a harvest that throws on a ${sealed ? 'final' : 'predicted'} tick is reported, and the game goes on`, async () => {
    const broken = harvester(({ tick }) => assert.notEqual(tick, 2, 'a bug in the view'));
    const count = system((_, runner) => runner.get(Match).round++);
    const { runner, simulation } = await manualGame({ systems: [count], subsystems: [broken] });
    if (sealed) simulation.seal(3);
    assert.throws(() => runner.step(3), { message: 'a bug in the view' });
    assert.deepEqual([simulation.tick, runner.get(Match).round, simulation.failure], [3, 4, undefined]);
    runner.step();
  });
}

test('development reports a harvest that writes on a predicted tick, and undoes the write', async () => {
  const meddler = harvester((phase) => void Object.assign(phase.get(Match), { round: 9 }));
  const { runner } = await manualGame({ subsystems: [meddler], development: true });
  assert.throws(() => runner.step(), { code: 'WrongPhase', message: /harvester.harvest changed the state/ });
  assert.equal(runner.get(Match).round, 1);
});

test('harvest cannot emit a signal, which any rollback would cancel', async () => {
  const noisy = harvester(({ tick }) => runner.get(Hit).emit(tick, { victim: -1, damage: 1 }));
  const { runner } = await manualGame({ subsystems: [noisy] });
  assert.throws(() => runner.step(), { code: 'WrongPhase', message: /Hit.*harvest/ });
});
