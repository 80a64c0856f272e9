import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Class, ECSRunner, Table } from 'retick';
import { ChangeTracker, DeltaReceiver, RelevanceSet, Snapshot } from 'retick/replication';
import { importGenerated } from '../support/generated.js';
import type { createRunner } from './gen/core.js';
import { config } from './support.js';

type AnyTable = Table<Record<string, unknown>, Record<string, Uint8Array>>;
type Generated = Record<string, Class<AnyTable>> & { createRunner: typeof createRunner };

interface World {
  readonly runner: ECSRunner;
  readonly table: (name?: string) => AnyTable;
  readonly column: (field: string, name?: string) => number[];
}

const loot = (fields: string, reserve = 10): string =>
  `tables: { Loot: { $reserve: ${reserve}, ${fields} } }`;

/** At tick 1, with these rows in `Loot`. */
async function worldOf(yaml: string, rows: Record<string, number>[] = []): Promise<World> {
  const generated = await importGenerated<Generated>(yaml);
  const setup = (runner: ECSRunner): void => rows.forEach((row) => runner.get(generated.Loot).push(row));
  const runner = await generated.createRunner({ config, systems: [], setup });
  runner.step();
  const table = (name = 'Loot'): AnyTable => runner.get(generated[name]);
  return {
    runner,
    table,
    column: (field, name) => [...table(name).unsafe[field].subarray(0, table(name).length)],
  };
}

const saved = await worldOf(loot('gold: uint16, curse: uint8'), [
  { gold: 5 },
  { gold: 500, curse: 1 },
  { gold: 6 },
]);
const snapshot = Snapshot.capture(saved.runner);
const hashOf = ({ runner }: World): string => runner.Simulation.hashAt(runner.Simulation.tick);

test('a state and a snapshot load under any reserve that holds their rows, with the same hash', async () => {
  for (const reserve of [3, 5000]) {
    const [loaded, restored] = await Promise.all(
      [1, 2].map(() => worldOf(loot('gold: uint16, curse: uint8', reserve))),
    );
    loaded.runner.Simulation.loadState(saved.runner.Simulation.exportState());
    snapshot.restore(restored.runner);
    assert.deepEqual([hashOf(loaded), hashOf(restored)], [hashOf(saved), hashOf(saved)]);
  }
});

test('a reserve that is too small refuses a state, a snapshot and a delta, and cuts nothing', async () => {
  const fields = '$replicate: true, gold: float64';
  const large = await worldOf(
    loot(fields, 9000),
    Array.from({ length: 9000 }, () => ({ gold: 1 })),
  );
  const small = await worldOf(loot(fields, 2), [{ gold: 4 }]);
  const before = hashOf(small);
  const refusal = { code: 'TableFull', message: /Loot would need 9000 rows, and its \$reserve is 2/ };
  assert.throws(() => small.runner.Simulation.loadState(large.runner.Simulation.exportState()), refusal);
  assert.throws(
    () => Snapshot.capture(large.runner).restore(small.runner, { dropped: ['Loot', 'Loot.gold'] }),
    refusal,
  );
  const deltas: Uint8Array[] = [];
  new ChangeTracker(large.runner).onDelta.subscribe(({ bytes }) => deltas.push(bytes));
  large.runner.step();
  assert.throws(() => new DeltaReceiver(small.runner).apply(deltas[0]), refusal);
  assert.deepEqual(
    [hashOf(small), small.column('gold'), small.runner.Simulation.changedSinceSave()],
    [before, [4], undefined],
  );
});

test('a snapshot follows added, renamed, retyped and removed fields', async () => {
  const { runner, column } = await worldOf(`tables:
  Spoils: { $reserve: 4, $renamedFrom: Loot, luck: { type: uint8, default: 7 }, coins: { type: uint8, renamedFrom: gold } }
  Added: { $reserve: 4, x: uint8 }`);
  assert.throws(() => snapshot.restore(runner), {
    code: 'SnapshotLoss',
    message: /Spoils.coins: a value does not fit.*Spoils.curse: the schema has no place/s,
  });
  const dropped = ['Spoils.coins', 'Spoils.curse'];
  assert.deepEqual(snapshot.restore(runner, { dropped }), {
    defaulted: ['Spoils.luck'],
    converted: ['Spoils.coins'],
    dropped,
  });
  assert.deepEqual(
    [column('coins', 'Spoils'), column('luck', 'Spoils'), column('x', 'Added')],
    [[5, 255, 6], [7, 7, 7], []],
  );
});

test('a table that has gone, or has become another kind of record, is a loss unless it was empty', async () => {
  const empty = Snapshot.capture((await worldOf(loot('gold: uint16'))).runner);
  for (const section of ['x-none', 'components', 'singletons', 'playerResources']) {
    const other = await worldOf(`${section}: { Loot: { gold: uint16, curse: uint8 } }`);
    const before = hashOf(other);
    assert.throws(() => snapshot.restore(other.runner), { code: 'SnapshotLoss', message: /\n {2}Loot: / });
    assert.deepEqual(snapshot.restore(other.runner, { dropped: ['Loot'] }).dropped, ['Loot']);
    assert.deepEqual([empty.restore(other.runner).dropped, hashOf(other)], [[], before]);
  }
  const singleton = Snapshot.capture((await worldOf('singletons: { Loot: { gold: uint16 } }')).runner);
  const { runner } = await worldOf(loot('gold: uint16'));
  assert.throws(() => singleton.restore(runner), {
    code: 'SnapshotLoss',
    message: /Loot.gold: it has become another kind/,
  });
});

test('a merge leaves tables alone, and a snapshot of some entities has none', async () => {
  const { runner, column } = await worldOf(loot('gold: uint16, curse: uint8', 1), [{ gold: 4 }]);
  snapshot.restore(runner, { mode: 'merge' });
  assert.deepEqual(column('gold'), [4]);
  Snapshot.capture(saved.runner, { relevant: new RelevanceSet(saved.runner) }).restore(runner);
  assert.deepEqual(column('gold'), []);
});

test('neither the values nor the length of a hidden table reach a replica', async () => {
  const yaml = loot('card: uint32, mark: { type: uint32, replicate: { condition: ownerOnly } }');
  const sent = async (rows: Record<string, number>[]): Promise<Uint8Array[]> => {
    const { runner } = await worldOf(yaml, rows);
    const all = [Snapshot.capture(runner, { viewer: 0 }).bytes];
    new ChangeTracker(runner, { slot: 0 }).onDelta.subscribe(({ bytes }) => all.push(bytes));
    runner.step(2);
    return all;
  };
  const withRows = await sent([{ card: 1, mark: 2 }]);
  assert.equal(withRows.length, 3);
  assert.deepEqual(withRows, await sent([]));
});

test("a table's opaque field goes through the game's codec", async () => {
  const yaml = loot('gold: { type: uint16, replicate: { encoding: opaque, maxBytes: 1 } }');
  const [server, replica] = [await worldOf(yaml, [{ gold: 500 }, { gold: 20 }]), await worldOf(yaml)];
  const codecs = {
    'Loot.gold': {
      encode: (value: ArrayLike<number>) => Uint8Array.of(value[0] / 10),
      decode: (bytes: Uint8Array) => [bytes[0] * 10],
    },
  };
  const receiver = new DeltaReceiver(replica.runner, { codecs });
  new ChangeTracker(server.runner, { codecs }).onDelta.subscribe(({ bytes }) => receiver.apply(bytes));
  server.runner.step();
  assert.deepEqual(replica.column('gold'), [500, 20]);
});
