// Mistakes that would otherwise corrupt a state quietly, or fail far from their cause.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EntitiesManager, Prefab, type Subsystem } from 'retick';
import { Fire, Frozen, Health, Match, Placed, Position, Push } from './gen/core.js';
import { localGame, manualGame, system } from './harness.js';

const placed = Prefab.create().with(Position);

test("another runner's filter or component, or a filter's class, is refused", async () => {
  const [{ entities }, other] = [await localGame(), await localGame()];
  for (const manager of [entities, other.entities]) manager.spawn(placed, 3);
  for (const filter of [other.runner.get(Placed), Placed as never]) {
    assert.throws(() => entities.removeAll(filter), { code: 'BadValue', message: /this runner's filters/ });
    assert.throws(() => entities.addComponentToAll(filter, Frozen), { code: 'BadValue' });
    assert.throws(() => entities.removeComponentFromAll(filter, Position), { code: 'BadValue' });
  }
  const position = other.runner.get(Position);
  assert.throws(() => entities.addComponent(0, position, { x: 1 }), { message: /another runner/ });
  assert.throws(() => entities.query([position]), { message: /another runner/ });
  assert.equal(position.unsafe.x[0], 0);
});

const setup = (runner: { get(Kind: typeof EntitiesManager): EntitiesManager }) =>
  runner.get(EntitiesManager).spawn(placed, 3);

test("a filter's entities refuse to be sorted in place, and a copy of them does not", async () => {
  const { runner } = await localGame({ setup });
  const filter = runner.get(Placed);
  for (const members of [
    [0, 1, 2],
    [0, 1, 2, 3],
  ]) {
    assert.throws(() => filter.entities.sort((a, b) => b - a), { code: 'FilterChanged', message: /copy/ });
    assert.throws(() => filter.entities.reverse(), { code: 'FilterChanged' });
    assert.deepEqual([...filter.entities.slice().reverse()], members.toReversed());
    assert.deepEqual(filter.entities, Int32Array.from(members));
    runner.get(EntitiesManager).createEntity(placed);
  }
});

test("development catches a filter's entities being reordered by hand, by the view or a system", async () => {
  const view = await localGame({ setup, development: true });
  view.runner.get(Placed).entities.set([2, 1, 0]);
  assert.throws(() => view.runner.step(), { code: 'FilterChanged', message: /The view.*Placed/ });
  assert.deepEqual([...view.runner.get(Placed)], [0, 1, 2]);
  view.runner.step();

  const sorter = system(
    (_, runner) => runner.get(EntitiesManager).query([Position]).entities.set([2, 1, 0]),
    'Sorter',
  );
  const { runner } = await localGame({ setup, systems: [sorter], development: true });
  assert.throws(() => runner.step(), { code: 'FilterChanged', message: /Sorter changed.*Query/ });
});

test('an undeclared write on a predicted tick is undone, and blamed on its own system', async () => {
  const honest = Object.assign(
    system(() => {}, 'Honest'),
    { writes: [] },
  );
  const liar = Object.assign(
    system((_, runner) => runner.get(Match).round++, 'Liar'),
    { writes: [] },
  );
  const { runner, simulation } = await manualGame({ systems: [honest, liar], development: true });
  runner.step();
  assert.equal(runner.get(Match).round, 1);
  simulation.seal(1);
  assert.throws(() => runner.step(), { code: 'UndeclaredWrite', message: /^Liar/ });
});

test('an async system or hook is refused', async () => {
  class Waiter {
    async update(): Promise<void> {}
  }
  class Loader {
    readonly name = 'loader';
    async boundary(): Promise<void> {}
  }
  await assert.rejects(localGame({ systems: [Waiter] }), { code: 'BadSystem', message: /Waiter.*async/ });
  await assert.rejects(localGame({ subsystems: [Loader] }), { message: /loader.boundary.*async/ });
});

test('a tick that is no whole number is refused, and not rounded or wrapped into one', async () => {
  const { runner, simulation, provider } = await manualGame();
  runner.step(3);
  for (const tick of [1.5, 2 ** 32 + 1]) {
    assert.throws(() => simulation.rollBackTo(tick), { code: 'NotInHistory' });
    assert.throws(() => simulation.hashAt(tick), { code: 'NotInHistory' });
    assert.throws(() => provider.send(tick, 0, Push, {}), { code: 'BadInput' });
    assert.throws(() => simulation.removeInput({ tick, slot: 0, type: 0, seq: 0 }), { code: 'BadInput' });
  }
  assert.equal(simulation.tick, 3);
});

test('dispatch refuses an integer that its field would wrap', async () => {
  class Gun implements Subsystem {
    static readonly methods = { fire: { input: Fire } };
    readonly name = 'gun';
    fire(): void {}
  }
  const { subsystems } = (await localGame({ subsystems: [Gun] })).runner;
  subsystems.dispatch('gun', 'fire', { power: 255, angle: 0, target: -1 });
  for (const power of [256, -1]) {
    assert.throws(() => subsystems.dispatch('gun', 'fire', { power, angle: 0, target: -1 }), {
      message: /power as uint8/,
    });
  }
});

test('a cursor that does not fit in the state names the setting to raise', async () => {
  await assert.rejects(localGame({ config: { stateBytes: 0 }, setup: (game) => game.get(Health).tracks() }), {
    code: 'StateFull',
  });
});
