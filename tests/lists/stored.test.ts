import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ECSRunner, type GameModule, type List, ReplayRecorder, verifyReplay } from 'retick';
import { Snapshot } from 'retick/replication';
import { simulateMatch } from 'retick/testing';
import { emitTypeScript, parseSchema } from '../../schema/index.js';
import { hasSecrets } from '../../relay-server/referee/thread/secrets.js';
import { importGenerated } from '../support/generated.js';
import { tempDirInProject } from '../support/temp-dir.js';
import * as game from './game.js';
import { type createRunner, Fog, Match, Order } from './gen/core.js';

function inputs(tick: number, addRPC: ECSRunner['addRPC']): void {
  if (tick % 5 === 0) addRPC(Order, { id: (tick * 7) % 251 });
}

test('players, a late joiner and a replica agree on lists, maps and grids', async () => {
  const report = await simulateMatch({
    game,
    inputs,
    roundTripMs: 120,
    referee: true,
    room: { replicasOnly: false, checkpointIntervalTicks: 60 },
    async script(match) {
      await match.join();
      await match.join();
      await match.run(2000);
      const late = await match.join();
      assert.ok(late.runner.Simulation.verifiedTick >= 60, 'it starts from a checkpoint');
      const replica = await match.join({ replica: true });
      await match.run(1500);
      for (const { runner } of [late, replica]) {
        assert.equal(runner.get(Match).log.size, 10);
        assert.ok(runner.get(Fog).seen.read().some(Boolean));
      }
    },
  });
  assert.ok(report.activity.rollbacks > 20);
});

test('a replay verifies after the schema has gained a list, a member and a layer, but not after a list became a map', async () => {
  const runner = await ECSRunner.create({ ...game, syncTest: true });
  const recorder = new ReplayRecorder(runner, { checkpointIntervalTicks: 50 });
  for (let tick = 0; tick < 120; tick++) {
    inputs(tick, runner.addRPC.bind(runner));
    runner.step();
  }
  recorder.stop();
  const file = recorder.bytes();
  const source = (name: string): string => readFileSync(join(import.meta.dirname, name), 'utf8');
  const variant = async (change: (yaml: string) => string): Promise<GameModule> => {
    const folder = tempDirInProject({ 'core.ts': emitTypeScript(parseSchema(change(source('ecs.yaml')))) });
    writeFileSync(join(folder, 'game.ts'), source('game.ts').replaceAll('./gen/core.js', './core.js'));
    return (await import(pathToFileURL(join(folder, 'game.ts')).href)) as GameModule;
  };
  const grown = await variant((yaml) =>
    yaml
      .replace('    ids:', '    tags: map<uint8>\n    ids:')
      .replace('Step: {', 'Step: { wait: uint8,')
      .replace('seen:', 'lit: bool, seen:'),
  );
  const { ok, checkpoints, gained } = await verifyReplay(file, grown);
  assert.deepEqual([ok, checkpoints], [true, 2]);
  for (const name of ['Unit.tags', 'Unit.path.wait', 'Fog.lit']) assert.ok(gained?.includes(name), name);
  const changed = await variant((yaml) => yaml.replace('parts: list', 'parts: map'));
  await assert.rejects(verifyReplay(file, changed), {
    code: 'GameMismatch',
    message: /Holder.parts has changed/,
  });
});

async function gameOf(fields: string, maxPlayers = 2) {
  const yaml = `structs: { Pair: { a: uint8, b: uint8 } }\nplayerResources: { Bag: { ${fields} } }`;
  const module = await importGenerated<{ createRunner: typeof createRunner; Bag: never }>(yaml);
  const runner = await module.createRunner({ config: { maxEntities: 4, maxPlayers }, systems: [] });
  const bag: Record<string, { of(slot: number): List<number> }> = runner.get(module.Bag);
  return { runner, bag };
}

test('a snapshot follows a list through a new name and type, and refuses to lose any of it', async () => {
  const old = await gameOf('items: list<uint16>');
  old.bag.items.of(1).push(5, 300);
  old.runner.step();
  const snapshot = Snapshot.capture(old.runner);
  const wider = await gameOf('more: map<Pair>, things: { type: list<float32>, renamedFrom: items }');
  assert.deepEqual(snapshot.restore(wider.runner), {
    defaulted: ['Bag.more'],
    converted: ['Bag.things'],
    dropped: [],
  });
  assert.deepEqual([...wider.bag.things.of(1)], [5, 300]);

  for (const fields of [
    'items: list<uint8>',
    'items: map<uint16>',
    'items: list<Pair>',
    'items: uint32',
    'other: uint8',
  ]) {
    const { runner } = await gameOf(fields);
    assert.throws(
      () => snapshot.restore(runner),
      { code: 'SnapshotLoss', message: /dropped: \["Bag.items"\]/ },
      fields,
    );
    assert.deepEqual(snapshot.restore(runner, { dropped: ['Bag.items'] }).dropped, ['Bag.items']);
  }
  const alone = await gameOf('items: list<uint16>', 1);
  assert.throws(() => snapshot.restore(alone.runner), { message: /Bag.items: .* more players/ });
  const small = await gameOf('items: { type: list<uint16>, reserve: 1 }');
  assert.throws(() => snapshot.restore(small.runner), {
    code: 'ListFull',
    message: /Bag.items would need 2/,
  });
  assert.throws(() => small.runner.Simulation.loadState(old.runner.Simulation.exportState()), {
    code: 'ListFull',
  });
});

test('the schema refuses what a list cannot be, and hashes all but its reserve', () => {
  const parse = (field: string, section = 'components') => parseSchema(`${section}: { A: { a: ${field} } }`);
  const mistakes = {
    'list<flaot32>': /Did you mean "float32"/,
    'list<list<uint8>>': /have a fixed size/,
    'list<text>': /have a fixed size/,
    '"list<uint8[2]>"': /cannot hold an array/,
    '"map<int32, uint8>"': /keys of a map are always int32/,
    '{ type: list<uint8>, maxLength: 4 }': /takes no "maxLength"/,
    '{ type: uint8, reserve: 4 }': /Only a list<T> or a map<T>/,
    '{ type: list<uint8>, replicate: { encoding: pod } }': /cannot have the pod encoding/,
    '{ type: list<uint8>, replicate: { owner: client } }': /Clients cannot write/,
  };
  for (const [field, message] of Object.entries(mistakes)) assert.throws(() => parse(field), { message });
  for (const section of ['inputs', 'signals'])
    assert.throws(() => parse('list<uint8>', section), { message: /needs a maximum length/ });
  for (const section of ['tables', 'structs'])
    assert.throws(() => parse('list<uint8>', section), { message: /are for a field of a component/ });
  const hashes = [
    'list<uint8>',
    '{ type: list<uint8>, reserve: 9 }',
    'list<int8>',
    'map<uint8>',
    'uint32',
  ].map((field) => parse(field).hash);
  assert.deepEqual([hashes[0] === hashes[1], new Set(hashes).size], [true, 4]);
  assert.equal(hasSecrets(parse('{ type: list<uint8>, replicate: true }')), false);
});
