import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  AbstractInputProvider,
  ColumnOps,
  EntitiesManager,
  Prefab,
  type AnyComponent,
  type ECSRunner,
} from 'retick';
import { Core } from '../../bindings/core.js';
import { CoreState } from '../../bindings/rollback/state.js';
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
async function statesOf(
  route: (typeof ROUTES)[string],
  statics: object,
  openAll = false,
): Promise<unknown[]> {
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
      if (openAll) for (const Kind of [Velocity, Mixed]) void game.get<AnyComponent>(Kind).unsafe;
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
    const copiedBlindly = await statesOf(route, { writes: [Position, Velocity, Mixed, Match, Player] }, true);
    assert.deepEqual(await statesOf(route, { writes: [[Position, 'x']] }), copiedBlindly);
    assert.deepEqual(await statesOf(route, {}), copiedBlindly);
  });
}

test('with no lists, history keeps copies only of the columns that change', async () => {
  const ROWS = 5000;
  const TICKS = 20;
  const move = system((_, runner) => {
    const [{ x }, velocity] = [runner.get(Position).unsafe, runner.get(Velocity).unsafe];
    for (const entity of runner.get(Placed)) x[entity] += velocity.x[entity];
  });
  const { runner, simulation } = await manualGame({
    systems: [move],
    config: { maxEntities: ROWS },
    setup: (game) =>
      game
        .get(EntitiesManager)
        .spawn(Prefab.create().with(Position).with(Velocity, { x: 1 }).with(Mixed), ROWS),
  });
  const state = new CoreState(Core.of(simulation.mem.buffer)!);
  runner.step(1);
  const before = state.historyBytesTouched;
  runner.step(TICKS);
  const columns = (state.historyBytesTouched - before) / TICKS / runner.get(Position).unsafe.x.byteLength;
  assert.equal(Math.round(columns * 10) / 10, 1);
});
