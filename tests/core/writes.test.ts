import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AbstractInputProvider, ColumnOps, EntitiesManager, Prefab, type ECSRunner } from 'retick';
import { Match, Mixed, Placed, Player, Position, Push, Velocity } from './gen/core.js';
import { manualGame, system } from './harness.js';

/** Each way to write a column. The outer function runs in setup, where a game may keep what it likes. */
const ROUTES: Record<string, (runner: ECSRunner) => (value: number) => void> = {
  'a column': (runner) => (value) => (runner.get(Velocity).unsafe.x[1] = value),
  'a column kept since setup'(runner) {
    const { x } = runner.get(Velocity).unsafe;
    return (value) => (x[1] = value);
  },
  'another field of a listed component': (runner) => (value) => (runner.get(Position).unsafe.y[1] = value),
  'a column operation': (runner) => (value) =>
    runner.get(ColumnOps).copy(runner.get(Placed), runner.get(Velocity).unsafe.y, value),
  set: (runner) => (x) => runner.get(Velocity).set(1, { x }),
  'a prefab': (runner) => (x) => runner.get(EntitiesManager).insert(1, Prefab.create().with(Velocity, { x })),
  'a cursor': (runner) => (value) => (runner.get(Velocity).getCursor(1).x = value),
  "a cursor's array kept since setup"(runner) {
    const { path } = runner.get(Mixed).getCursor(1);
    return (value) => (path[0] = value + 1);
  },
  'a singleton': (runner) => (value) => (runner.get(Match).round = value + 1),
  'a player resource': (runner) => (value) => (runner.get(Player).score[2] = value),
};

/** A late push on tick 3 makes a write that is undone on tick 5, all within one re-simulation. */
async function statesOf(route: (typeof ROUTES)[string], statics: object): Promise<unknown[]> {
  let write: (value: number) => void = () => {};
  const stun = system((tick, runner) => {
    const { x } = runner.get(Position).unsafe;
    if (runner.get(AbstractInputProvider).collectTickRPCs(tick, Push).length > 0 && x[0] === 0) {
      x[0] = tick + 2;
      write(7);
    }
    if (tick === x[0]) write(0);
  });
  const { runner, provider, simulation } = await manualGame({
    systems: [Object.assign(stun, statics)],
    setup(game) {
      game
        .get(EntitiesManager)
        .spawn(Prefab.create().with(Position).with(Velocity, { x: 0 }).with(Mixed), 40);
      write = route(game);
    },
  });
  const states: unknown[] = [];
  const note = (): void => {
    for (let tick = 0; tick <= 8; tick++) states.push(simulation.hashAt(tick), simulation.exportState(tick));
  };
  runner.step(8);
  const push = provider.send(3, 0, Push, {});
  runner.step(0);
  note();
  simulation.rollBackTo(4);
  states.push(simulation.view().export());
  simulation.removeInput(push);
  runner.step(0);
  note();
  return states;
}

for (const [name, route] of Object.entries(ROUTES)) {
  test(`a write that no system lists is saved and rolled back: ${name}`, async () => {
    assert.deepEqual(await statesOf(route, { writes: [[Position, 'x']] }), await statesOf(route, {}));
  });
}
