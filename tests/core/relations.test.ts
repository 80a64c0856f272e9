import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EntitiesManager, Prefab, Relations, type RelationIndex } from 'retick';
import { Link } from './gen/core.js';
import { localGame, manualGame, system } from './harness.js';

const lists = ({ pairs, unmatched, conflicts }: RelationIndex) => [
  [...pairs],
  [...unmatched],
  [...conflicts],
];

const CASES = [
  { name: 'an entity that names itself is a pair', targets: [0], expected: [[0, 0], [], []] },
  { name: 'a link into a pair conflicts', targets: [1, 2, 1], expected: [[1, 2], [], [0, 1, 2]] },
  { name: 'a ring is three conflicts', targets: [1, 2, 0], expected: [[], [], [0, 1, 2, 1, 2, 0, 2, 0, 1]] },
  { name: 'a target that names nobody conflicts', targets: [1, -1], expected: [[], [1], [0, 1, -1]] },
  { name: 'pairs ascend, the lower first', targets: [3, 2, 1, 0], expected: [[0, 3, 1, 2], [], []] },
];

for (const { name, targets, expected } of CASES) {
  test(name, async () => {
    const { runner, entities } = await localGame();
    entities.spawn(
      Prefab.create().with(Link, (index) => ({ target: targets[index] })),
      targets.length,
    );
    assert.deepEqual(lists(runner.get(Relations).index(Link, 'target').build()), expected);
  });
}

test('a target that is dead, stale or without the component leaves its holder unmatched', async () => {
  const { runner, entities } = await localGame();
  entities.spawn(
    Prefab.create().with(Link, (index) => ({ target: (index + 3) % 6 })),
    6,
  );
  const index = runner.get(Relations).index(Link, 'target');
  assert.equal(index.build().pairs.length, 6);
  entities.removeEntity(3);
  entities.removeEntity(4);
  entities.removeComponent(5, Link);
  runner.step();
  entities.createEntity(Prefab.create().with(Link, { target: 3 }));
  assert.deepEqual(lists(index.build()), [[3, 3], [0, 1, 2], []]);
  assert.throws(() => runner.get(Relations).index(Link, 'others'), { code: 'NoSuchField' });
});

test('an index is never left over from before a rollback', async () => {
  const { runner, simulation, entities } = await manualGame({
    systems: [system((tick, game) => game.get(Link).set(0, { target: tick === 2 ? 0 : -1 }))],
  });
  entities.createEntity();
  const index = runner.get(Relations).index(Link, 'target');
  runner.step(2);
  assert.deepEqual(lists(index), [[0, 0], [], []]);
  simulation.rollBackTo(1);
  assert.deepEqual(lists(index), [[], [0], []]);
});

test('an index that setup has read shows the view all that setup built', async () => {
  let index!: RelationIndex;
  await localGame({
    setup(game) {
      index = game.get(Relations).index(Link, 'target').build();
      game.get(EntitiesManager).createEntity(Prefab.create().with(Link));
    },
  });
  assert.deepEqual([...index.unmatched], [0]);
});
