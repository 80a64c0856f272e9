// The modules imported here are generated, so `npm run typecheck` checks their types through this file.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { EntitiesManager, InputCodec, Prefab } from 'retick';
import type { Component, ComponentClass } from 'retick';
import { parseSchema } from '../../schema/index.js';
import { importGenerated } from '../support/generated.js';
import * as awkward from './awkward-names/gen/core.js';
import * as game from './gen/core.js';
import { EVERY_FORM, repeat } from './support.js';

test('the generated module carries the schema exactly, whatever its project is called', () => {
  assert.deepEqual(game.schema, parseSchema(EVERY_FORM));
  assert.deepEqual(
    awkward.schema,
    parseSchema(readFileSync(new URL('awkward-names/ecs.yaml', import.meta.url))),
  );
});

test('each type has at run time the form that its class declares', async (t) => {
  const runner = await game.createRunner({ systems: [] });
  t.after(() => runner.dispose());
  const entity = runner.get(EntitiesManager).createEntity(Prefab.create().with(game.Missile));
  const missiles = runner.get(game.Missile);
  const { fuel, armed, drag, target, path, cargo } = missiles.getCursor(entity);

  const values: [number, boolean, number, number, Float32Array] = [fuel, armed, drag, target, path];
  assert.deepEqual(values, [90, true, -98_304, -1, Float32Array.of(0.1, 0, 2)]);
  assert.deepEqual([cargo.length, missiles.refs.cargo.get(entity, 1)], [2, -1]);
  const columns: [Int32Array, Uint8Array] = [missiles.unsafe.drag, missiles.unsafe.armed];
  assert.deepEqual(
    columns.map((column) => column.constructor),
    [Int32Array, Uint8Array],
  );
  // @ts-expect-error A reference is never an unsafe column.
  assert.equal(missiles.unsafe.target, undefined);
  // @ts-expect-error An event is not state.
  assert.equal(runner.get(game.Soldier).unsafe.onHit, undefined);

  const state = runner.get(game.GameState);
  assert.deepEqual([state.leader, state.seen], [-1, new Uint8Array(4)]);
  assert.equal(runner.get(game.PlayerResource).avatar.get(0), -1);
});

test('a string in an input cannot claim more than its capacity', async () => {
  const codec = await InputCodec.create(game.schema);
  const type = codec.typeOf(game.Chat);
  assert.deepEqual(codec.decode(type, codec.encode(type, { textLength: 500 })), {
    text: new Uint8Array(40),
    textLength: 40,
  });
});

test('names that the engine or the language also use are ordinary names', async (t) => {
  const runner = await awkward.createRunner({ systems: [] });
  t.after(() => runner.dispose());
  const names = awkward.schema.components[0].fields.map(({ name }) => name);
  const values = Object.fromEntries(names.map((name, index) => [name, index + 1]));
  const read = (record: object): object =>
    Object.fromEntries(names.map((name) => [name, Reflect.get(record, name)]));

  const entity = runner.get(EntitiesManager).createEntity(Prefab.create().with(awkward.Component, values));
  assert.deepEqual(read(runner.get(awkward.Component).getCursor(entity)), values);
  assert.deepEqual(read(Object.assign(runner.get(awkward.Map), values)), values);
  assert.ok(Object.values(read(runner.get(awkward.Set))).every((column) => column instanceof Int8Array));
  assert.deepEqual([...runner.get(awkward.Filter)], [entity]);
});

test('a schema at every limit of count at once runs in the core', async (t) => {
  const section = (name: string, count: number, body: string): string =>
    `${name}: { ${repeat(count, (i) => `${name}${i}: ${body}`)} }`;
  const fields = (count: number): string => `{ ${repeat(count, (i) => `f${i}: int8`)} }`;
  const large = await importGenerated<
    Pick<typeof game, 'createRunner'> & { components1023: ComponentClass<Component<{ f3: number }>> }
  >(
    [
      section('components', 1024, fields(4)),
      section('singletons', 1024, fields(1)),
      section('playerResources', 1024, fields(1)),
      section('inputs', 256, `{ $held: true, a: "uint8[1021]", b: int8, c: int8, d: int8 }`),
      section('signals', 1024, '{ a: "uint8[1024]" }'),
      section('filters', 1024, '{ include: [components1023] }'),
    ].join('\n'),
  );
  const runner = await large.createRunner({ systems: [], config: { maxEntities: 8, maxPlayers: 1 } });
  t.after(() => runner.dispose());
  const entity = runner
    .get(EntitiesManager)
    .createEntity(Prefab.create().with(large.components1023, { f3: 7 }));
  runner.start();
  runner.step(2);
  assert.equal(runner.get(large.components1023).getCursor(entity).f3, 7);
});
