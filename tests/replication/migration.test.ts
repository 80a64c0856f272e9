import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type AnyComponent, type Class, type ECSRunner, EntitiesManager, type RunnerOptions } from 'retick';
import { RelevanceSet, Snapshot } from 'retick/replication';
import { importGenerated } from '../support/generated.js';
import { type createRunner, Player, Value } from './gen/core.js';
import { config, createRig, hashOf } from './rig.js';

type Generated = Record<string, Class<AnyComponent>> & { createRunner: typeof createRunner };

interface World {
  readonly runner: ECSRunner;
  readonly record: (name: string) => AnyComponent;
}

async function worldOf(yaml: string): Promise<World> {
  const generated = await importGenerated<Generated>(yaml);
  const runner = await generated.createRunner({ config, systems: [] });
  return { runner, record: (name) => runner.get(generated[name]) };
}

/** A snapshot of one entity, with these components. */
async function saveOf(yaml: string, components: Record<string, object>): Promise<Snapshot> {
  const generated = await importGenerated<Generated>(yaml);
  const setup = (runner: ECSRunner): void => {
    const entity = runner.get(EntitiesManager).createEntity();
    for (const [name, values] of Object.entries(components)) runner.get(generated[name]).set(entity, values);
  };
  return Snapshot.capture(await generated.createRunner({ config, systems: [], setup }));
}

const hero = (fields: string): string => `components: { Hero: { ${fields} } }`;

function valuesOf(record: object, ...names: string[]): unknown[] {
  return names.map((name) => {
    const value: unknown = Reflect.get(record, name);
    return ArrayBuffer.isView(value) ? [...(value as Uint8Array)] : value;
  });
}

test('a renamed field is refused, with nothing changed, until the schema or the call names it', async () => {
  const save = await saveOf(hero('gold: uint32'), { Hero: { gold: 500 } });
  const { runner } = await worldOf(hero('coins: uint32'));
  const before = hashOf(runner);
  for (const options of [{}, { mode: 'merge' }, { dropped: ['Hero.glod', 'Hero'] }] as const)
    assert.throws(() => save.restore(runner, options), {
      code: 'SnapshotLoss',
      message: /Hero.gold.*renamedFrom/s,
    });
  assert.deepEqual([hashOf(runner), runner.Simulation.changedSinceSave()], [before, undefined]);
  assert.deepEqual(save.restore(runner, { dropped: ['Hero.gold', 'Hero.longGone'] }), {
    defaulted: ['Hero.coins'],
    converted: [],
    dropped: ['Hero.gold'],
  });

  const renamed = await worldOf(hero('coins: { type: uint32, renamedFrom: gold }'));
  assert.deepEqual(save.restore(renamed.runner), { defaulted: [], converted: [], dropped: [] });
  assert.deepEqual(valuesOf(renamed.record('Hero').getCursor(0), 'coins'), [500]);
});

test('records, tags and lists load under each of their former names', async () => {
  const save = await saveOf(
    `components: { Hero: { $tracked: true, gold: uint32, bag: { type: uint8, maxLength: 2 } }, Lit: }
singletons: { Game: { day: { type: uint8, default: 3 } } }
playerResources: { Seat: { wins: { type: uint8, default: 4 } } }`,
    { Hero: { gold: 500, bag: [6, 0], bagLength: 1 }, Lit: {} },
  );
  const { runner, record } = await worldOf(`
components:
  Burning: { $renamedFrom: Lit }
  Knight:
    $tracked: true
    $renamedFrom: [Champion, Hero]
    money: { type: uint32, renamedFrom: [coins, gold] }
    pack: { type: uint8, maxLength: 2, renamedFrom: bag }
singletons: { Match: { $renamedFrom: Game, day: uint8 } }
playerResources: { Player: { $renamedFrom: Seat, score: { type: uint8, renamedFrom: wins } } }`);
  assert.deepEqual(save.restore(runner), { defaulted: [], converted: [], dropped: [] });
  assert.deepEqual(valuesOf(record('Knight').getCursor(0), 'money', 'pack', 'packLength'), [500, [6, 0], 1]);
  assert.deepEqual(
    [record('Burning').has(0), valuesOf(record('Match'), 'day'), valuesOf(record('Player'), 'score')],
    [true, [3], [[4, 4, 4, 4]]],
  );
});

test('where a snapshot has both names, the former does not overwrite the present one', async () => {
  const save = await saveOf(hero('coins: uint8, gold: uint8'), { Hero: { coins: 1, gold: 2 } });
  const { runner, record } = await worldOf(hero('coins: { type: uint8, renamedFrom: gold }'));
  assert.throws(() => save.restore(runner), /dropped: \["Hero.gold"\]/);
  save.restore(runner, { dropped: ['Hero.gold'] });
  assert.deepEqual(valuesOf(record('Hero').getCursor(0), 'coins'), [1]);
});

const list = (maxLength: number): string => `{ type: uint8, maxLength: ${maxLength} }`;

/** A field's type before and after, what it held, and whether that survives. */
const RETYPED: [string, string, object, boolean][] = [
  ['uint32', 'uint8', { x: 255 }, true],
  ['uint32', 'uint8', { x: 256 }, false],
  ['int8', 'uint32', { x: -1 }, false],
  ['float32', 'int32', { x: 2 }, true],
  ['float32', 'int32', { x: 2.5 }, false],
  ['float32', 'int32', { x: NaN }, false],
  ['float64', 'float32', { x: NaN }, true],
  ['float64', 'float32', { x: 0.1 }, false],
  ['uint32', 'float32', { x: 2 ** 24 + 1 }, false],
  ['float32', 'fix16', { x: 1.5 }, true],
  ['float32', 'fix16', { x: 40_000 }, false],
  ['uint8', 'bool', { x: 1 }, true],
  ['uint8', 'bool', { x: 2 }, false],
  ['entity', 'int32', { x: 0 }, false],
  ['"uint8[3]"', '"uint8[2]"', { x: [1, 2, 0] }, true],
  ['"uint8[3]"', '"uint8[2]"', { x: [1, 2, 3] }, false],
  ['"uint8[3]"', list(2), { x: [1, 2, 3] }, false],
  [list(3), list(2), { x: [1, 2, 9], xLength: 2 }, true],
  [list(3), list(2), { x: [1, 2, 0], xLength: 3 }, false],
];

test('a change of type or length is refused just where a stored value would not survive it', async () => {
  const fields = (side: 0 | 1): string =>
    `components: { ${RETYPED.map((row, index) => `C${index}: { x: ${row[side]} }`).join(', ')} }`;
  const save = await saveOf(
    fields(0),
    Object.fromEntries(RETYPED.map(([, , values], index) => [`C${index}`, values])),
  );
  const { runner } = await worldOf(fields(1));
  const lossy = RETYPED.flatMap(([, , , survives], index) => (survives ? [] : `C${index}.x`));
  for (const name of lossy) {
    const dropped = lossy.filter((other) => other !== name);
    assert.throws(() => save.restore(runner, { dropped }), { code: 'SnapshotLoss' }, name);
  }
  assert.deepEqual(save.restore(runner, { dropped: lossy }).dropped, lossy);
});

test('a fixed value that became a list or optional is all in use', async () => {
  const save = await saveOf(hero('bag: "uint8[2]", pet: uint8'), { Hero: { bag: [1, 2], pet: 3 } });
  const { runner, record } = await worldOf(hero(`bag: ${list(3)}, pet: { type: uint8, optional: true }`));
  assert.deepEqual(save.restore(runner).converted, ['Hero.bag', 'Hero.pet']);
  assert.deepEqual(valuesOf(record('Hero').getCursor(0), 'bagLength', 'petPresent'), [2, true]);
});

test('a lost or moved record is named, unless nothing of it is being restored', async () => {
  const save = await saveOf(
    'components: { Hero: { x: int8 }, Lit: , Unused: { x: int8 } }\nsingletons: { Game: { day: uint8 } }',
    { Hero: {}, Lit: {} },
  );
  const { runner } = await worldOf('singletons: { Hero: { x: int8 } }');
  assert.throws(() => save.restore(runner), /dropped: \["Hero","Lit","Game"\]/);
  assert.throws(() => save.restore(runner, { mode: 'merge' }), /dropped: \["Hero","Lit"\]/);
});

test('a world with fewer players refuses to lose what the others had', async () => {
  const [saved, small] = [await createRig(), await createRig({ config: { ...config, maxPlayers: 2 } })];
  saved.tick(() => (saved.server.get(Player).gold[3] = 4));
  assert.throws(() => Snapshot.capture(saved.server).restore(small.server), {
    message: /maxPlayers.*dropped: \["Player.gold"\]/s,
  });
});

test('state outside the schema comes back in setup, and is not dropped unasked', async () => {
  class Greeter {
    static readonly inject = [Value];
    private readonly changes;

    constructor(value: Value) {
      this.changes = value.tracks();
    }

    update(): void {
      this.changes.read();
    }
  }
  const saved = await createRig({ systems: [Greeter] });
  for (let count = 0; count < 2; count++)
    saved.tick(() => saved.server.get(Value).set(saved.entities.createEntity(), {}));
  const snapshot = Snapshot.capture(saved.server);
  const options: Partial<RunnerOptions> = { setup: (fresh) => void snapshot.restore(fresh) };
  const loaded = await createRig({ ...options, systems: [Greeter] });
  assert.deepEqual(Snapshot.capture(loaded.server).bytes, snapshot.bytes);

  await assert.rejects(createRig(options), { code: 'SnapshotLoss', message: /cursors.*"\$heap"/s });
  const { server } = await createRig();
  assert.deepEqual(snapshot.restore(server, { dropped: ['$heap'] }).dropped, ['$heap']);
  const partial = Snapshot.capture(saved.server, { relevant: new RelevanceSet(saved.server, [0]) });
  assert.deepEqual(partial.restore(server, { mode: 'merge' }), { defaulted: [], converted: [], dropped: [] });
});
