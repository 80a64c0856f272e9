import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { EntitiesManager, Relations, type Changes, type ECSRunner, type Tracks } from 'retick';
import { Health, Holder, Link } from './gen/core.js';
import { manualGame, system } from './harness.js';
import * as reference from './reference-model.js';
import { ascending, SHARDS, type Model } from './reference-model.js';

interface Scene {
  readonly runner: ECSRunner;
  readonly entities: EntitiesManager;
  readonly cursor: Tracks;
  readonly model: Model;
}

const listed = (changes: Changes | Model['unread']) =>
  [changes.added, changes.modified, changes.removed].map(ascending);

/** Each does one thing to the world and to the model. `a` and `b` are live rows, or -1 in an empty world. */
const OPERATIONS: Record<string, (scene: Scene, a: number, b: number, value: number) => void> = {
  create({ entities, model }, _a, _b, value) {
    assert.equal(entities.tryCreateEntity(undefined, value % 3), reference.create(model, value % 3));
  },
  remove({ entities, model }, a) {
    if (reference.strongCount(model, a) > 0)
      return assert.throws(() => entities.removeEntity(a), { code: 'EntityOwned' });
    entities.removeEntity(a);
    reference.remove(model, a);
  },
  heal({ runner, model }, a, _b, value) {
    runner.get(Health).set(a, { points: (model.entities.get(a)!.health = value % 3) });
  },
  link({ runner, model }, a, b) {
    runner.get(Link).set(a, { target: b });
    model.entities.get(a)!.link = [b, model.versions[b]];
  },
  own({ runner, model }, a, b) {
    runner.get(Holder).set(a, { item: (model.entities.get(a)!.item = b) });
    model.entities.get(b)!.wasOwned = true;
  },
  strip({ entities, model }, a, _b, value) {
    entities.removeComponent(a, [Health, Link, Holder][value % 3]);
    delete model.entities.get(a)![(['health', 'link', 'item'] as const)[value % 3]];
  },
  toggleRetain({ entities, model }, a) {
    const entity = Object.assign(model.entities.get(a)!, { wasOwned: true });
    entity.retains = 1 - entity.retains;
    if (entity.retains) entities.retain(a);
    else entities.release(a);
  },
  read({ cursor, model }) {
    const present = (row: number): boolean => model.entities.get(row)?.health !== undefined;
    const [added, modified, removed] = listed(model.unread);
    assert.deepEqual(listed(cursor.read()), [added.filter(present), modified.filter(present), removed]);
    for (const rows of Object.values(model.unread)) rows.clear();
  },
};

function assertSame({ runner, entities, model }: Scene): void {
  const rows = ascending(model.entities.keys());
  assert.deepEqual([...entities.query([])], rows);
  const describe = (row: number) => [
    entities.versionOf(row),
    runner.get(Health).has(row) ? runner.get(Health).unsafe.points[row] : undefined,
    runner.get(Link).refs.target.get(row),
    runner.get(Holder).refs.item.get(row),
    entities.strongCount(row),
  ];
  const expect = (row: number, { health, item = -1 } = model.entities.get(row)!) => [
    model.versions[row],
    health,
    reference.linkOf(model, row),
    item,
    reference.strongCount(model, row),
  ];
  assert.deepEqual(
    rows.map(describe),
    rows.map((row) => expect(row)),
  );
  const healthyAndUnlinked = rows.filter(
    (row) => model.entities.get(row)!.health !== undefined && !model.entities.get(row)!.link,
  );
  assert.deepEqual([...entities.query([Health], { exclude: [Link] }).entities], healthyAndUnlinked);
}

const operation = fc.tuple(
  fc.constantFrom('create', 'create', 'heal', 'link', ...Object.keys(OPERATIONS)),
  fc.nat(99),
  fc.nat(99),
  fc.nat(99),
);
const step = fc.record({
  operations: fc.array(operation, { maxLength: 12 }),
  undo: fc.constantFrom(0, 0, 0, 0, 1, 2, 5),
  reload: fc.nat(9),
});

test('random operations with rollbacks and reloads match a plain model', async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 40, size: 'max' }), async (steps) => {
    let script = (): void => {};
    let cursor!: Tracks;
    const { runner, simulation, entities } = await manualGame({
      systems: [system(() => script())],
      setup: (game) => (cursor = game.get(Health).tracks()),
      config: { shards: SHARDS, predictionWindow: 64 },
    });
    const index = runner.get(Relations).index(Link, 'target');
    const view = runner.get(Health).tracks();
    const history = [reference.emptyModel()];
    let viewed = reference.snapshot(history[0]);

    for (const { operations, undo, reload } of steps) {
      const tick = Math.max(simulation.verifiedTick, simulation.tick - undo);
      if (reload === 0) simulation.loadState(simulation.exportState(tick));
      else simulation.rollBackTo(tick);
      const scene = { runner, entities, cursor, model: structuredClone(history[tick]) };
      assertSame(scene);
      const { model } = scene;
      let ran = false;
      script = () => {
        // Re-simulating the ticks that were undone would outrun the model, so they wait, as for real inputs.
        if (ran) throw new Error('not yet');
        for (const [name, a, b, value] of operations) {
          const rows = ascending(model.entities.keys());
          if (rows.length > 0 || name === 'create')
            OPERATIONS[name](scene, rows[a % rows.length], rows[b % rows.length], value);
        }
        assertSame(scene);
        ran = true;
      };
      simulation.removeInput({ tick: tick + 1, slot: 0, type: 0, seq: 0 });
      simulation.advance();
      assert.equal(simulation.tick, tick + 1, 'an operation disagreed with the model');
      reference.crossBoundary((history[tick + 1] = model));
      assertSame(scene);
      assert.deepEqual(
        [index.pairs, index.unmatched, index.conflicts].map((list) => [...list]),
        reference.relations(model),
      );
      assert.deepEqual(
        listed(view.read()),
        listed(reference.compare(viewed, (viewed = reference.snapshot(model)))),
      );
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 120 });
});
