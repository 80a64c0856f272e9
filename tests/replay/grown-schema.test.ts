import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ECSRunner, type GameModule, ReplayInputProvider, verifyReplay } from 'retick';
import { emitTypeScript, parseSchema } from '../../schema/index.js';
import { InputTranslator } from '../../ts/network/replication/input-translator.js';
import { tempDirInProject } from '../support/temp-dir.js';
import { recordMatch } from './support.js';

const read = (name: string): Buffer => readFileSync(join(import.meta.dirname, name));
const edit = (text: string, edits: readonly (readonly [string, string])[]): string =>
  edits.reduce(
    (result, [from, to]) => (assert.ok(result.includes(from), from), result.replace(from, to)),
    text,
  );

/** Everything new comes first, so that no old record, field or input keeps its place. */
const GAINS = [
  ['components:', 'components:\n  Glow: { $tracked: true, lamp: owned }'],
  ['Position: { x', 'Position: { z: { type: float64, default: 3 }, x'],
  ['Tally: { shots', 'Tally: { volleys: uint32, shots'],
  ['inputs:', 'inputs:\n  Aim: { $held: true, angle: float32 }'],
  ['$held: true\n', '$held: true\n    boost: uint8\n'],
  ['Fire: { power', 'Fire: { spread: { type: uint16, min: 5, max: 9 }, power'],
] as const;

/** This folder's game, with edits to its schema and its rules. */
async function variant(
  schemaEdits: readonly (readonly [string, string])[],
  ruleEdits: readonly (readonly [string, string])[] = [],
): Promise<GameModule> {
  const schema = parseSchema(edit(String(read('ecs.yaml')), schemaEdits));
  const folder = tempDirInProject({ 'core.ts': emitTypeScript(schema) });
  const rules = edit(String(read('game.ts')), ruleEdits).replaceAll('./gen/core.js', './core.js');
  writeFileSync(join(folder, 'game.ts'), rules);
  return (await import(pathToFileURL(join(folder, 'game.ts')).href)) as GameModule;
}

const { file } = await recordMatch(250);

test('a replay verifies after the schema has gained fields and records, one of the first release too', async () => {
  const game = await variant(GAINS);
  const { ok, tick, hashes, checkpoints, gained } = await verifyReplay(file, game);
  assert.deepEqual([ok, tick, hashes, checkpoints], [true, 250, 10, 2]);
  assert.deepEqual(gained, ['Glow', 'Position.z', 'Tally.volleys', 'Aim', 'Steer.boost', 'Fire.spread']);

  // It begins in mid-match, and jumps.
  const stored = await verifyReplay(read('stored/v1.replay'), game);
  assert.deepEqual([stored.ok, stored.hashes > 5, stored.checkpoints > 0], [true, true, true]);
});

test('it says where the rules then give another result', async () => {
  const game = await variant(GAINS, [['y: data.power', 'y: data.power + data.spread']]);
  const { ok, mismatch, matchedTick } = await verifyReplay(file, game);
  assert.deepEqual([ok, mismatch?.tick, matchedTick], [false, 30, 0]);
});

test('a seek gives the new fields what the rules put in them', async () => {
  const game = await variant(GAINS, [
    [
      'this.position.unsafe.y[entity] +=',
      'this.position.unsafe.z[entity]++; this.position.unsafe.y[entity] +=',
    ],
  ]);
  const provider = new ReplayInputProvider(file);
  const { Simulation } = await ECSRunner.create({ ...game, inputProvider: provider });
  provider.onMismatch.subscribe(({ tick }) => assert.fail(`Tick ${tick} differs`));
  provider.step(220);
  const played = Simulation.hashAt(220);
  provider.seek(250);
  provider.seek(220);
  assert.equal(Simulation.hashAt(220), played);
});

test('any other change is refused by name', async () => {
  const game = await variant([...GAINS, ['ticksLeft: uint8', 'ticksLeft: uint16']]);
  await assert.rejects(verifyReplay(file, game), {
    code: 'GameMismatch',
    message: /Shot.ticksLeft has changed/,
  });
});

test('inputs follow their names and the numbers of written fields, and losses are noted', () => {
  const write = 'FieldWrite: { entity: entity, field: uint16, element: uint16, value: float64 }';
  const translator = new InputTranslator(
    parseSchema(
      `{ components: { A: { x: uint8 } }, inputs: { ${write}, B: { n: uint16, m: int8 }, C: { n: uint8 } } }`,
    ),
    parseSchema(
      `{ components: { A: { w: uint8, x: uint8 } }, inputs: { B: { m: fix16, n: uint8 }, ${write} } }`,
    ),
  );
  const payloads = [new Uint8Array(20), Uint8Array.of(7, 1, 2), Uint8Array.of(1)];
  const [written, converted, ...rest] = translator.entries(
    payloads.map((payload, type) => ({ tick: 1, slot: 0, seq: 1, type, payload })),
  );
  assert.deepEqual([written.type, written.payload[8], rest], [1, 1, []]);
  assert.deepEqual([converted.type, [...converted.payload]], [0, [0, 0, 2, 0, 7]]);
  assert.deepEqual([...translator.losses], ['B.n', 'C']);
});
