import assert from 'node:assert/strict';
import { test } from 'node:test';
import { EntitiesManager, type ListMethods, Prefab } from 'retick';
import { createRunner, Fog, Job, Match, Player, Unit } from './gen/core.js';

test('the generated types take what the fields take', async () => {
  const runner = await createRunner({ systems: [] });
  const prefab = Prefab.create().with(Unit, {
    ids: [1],
    few: [2],
    plan: [{ job: Job.Mine }],
    stock: [[1, {}]],
  });
  const unit = runner.get(Unit).getCursor(runner.get(EntitiesManager).createEntity(prefab));
  unit.few = new Int16Array(2);
  unit.ids = unit.few.items();
  unit.plan = [{ at: { x: 1, y: 2 }, job: Job.Idle, target: -1 }];
  unit.path = [{ at: { x: 1 } }];
  runner.get(Match).recent = [unit.path.get(0)];
  const column: Uint8Array = runner.get(Player).slots;
  const lists: ListMethods<number>[] = [unit.ids, unit.few, runner.get(Player).slots.of(0)];
  assert.deepEqual([lists.map(({ size }) => size), column[0]], [[2, 2, 0], 0]);

  // @ts-expect-error An element is a number.
  assert.throws(() => unit.ids.push('1'));
  // @ts-expect-error The struct has no such member.
  assert.throws(() => unit.stock.set(1, { jbo: 1 }));
  // @ts-expect-error A list has no column.
  assert.equal(runner.get(Unit).unsafe.ids, undefined);
  // @ts-expect-error A cell is a number.
  assert.throws(() => runner.get(Fog).seen.set(0, 0, true));
});
