import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hasSecrets } from '../../relay-server/referee/thread/secrets.js';
import { parseSchema } from '../../schema/index.js';
import { assertMistake, repeat } from '../schema/support.js';

const table = (body: string): string => `tables:\n  A: { ${body} }`;

test('each mistake in a table is reported once, at its place', () => {
  const mistakes: [string, RegExp][] = [
    ['tables:\n  »A: { x: int8 }', /"A" has no reserve.*\$reserve: 1000/],
    ['tables:\n  »A: { $reserve: 5 }', /"A" has no fields/],
    [table('»reserve: 5, x: int8'), /Did you mean "\$reserve"/],
    [table('$reserve: »0, x: int8'), /from 1 to 4,194,304/],
    [table('$reserve: »4194305, x: int8'), /from 1 to 4,194,304/],
    [table('$reserve: »10k, x: int8'), /cannot be "10k"/],
    [table('$reserve: 5, »$tracked: true, x: int8'), /not allowed in tables/],
    [table('$reserve: 5, x: { type: float32, »gpu: true }'), /not allowed in tables/],
    [table('$reserve: 5, »x: { type: int8, replicate: { condition: initialOnly } }'), /rows move/],
    [table('$reserve: 5, »x: { type: int8, replicate: { owner: shared } }'), /Clients cannot write "x"/],
    ['singletons: { A: { »$reserve: 5 } }', /it applies to tables/],
    ['singletons: { A: }\ntables: { »A: { $reserve: 5, x: int8 } }', /Duplicate name/],
    [`tables:\n${repeat(1024, (at) => `  T${at}: { $reserve: 1, x: bool }`, '\n')}\n  »Z:`, /limit is 1,024/],
  ];
  for (const [marked, expected] of mistakes) assertMistake(marked, expected);
});

test("the hash covers a table's name and fields, but not its reserve or an empty section", () => {
  const hashOf = (yaml: string): string => parseSchema(yaml).hash;
  assert.deepEqual(parseSchema('tables:\nsingletons: { A: }'), parseSchema('singletons: { A: }'));
  assert.equal(hashOf(table('$reserve: 5, x: int8')), hashOf(table('$reserve: 6, x: int8')));
  const others = [
    table('$reserve: 5, x: int8'),
    table('$reserve: 5, x: uint8'),
    'tables: { B: { $reserve: 5, x: int8 } }',
    'singletons: { A: { x: int8 } }',
  ];
  assert.equal(new Set(others.map(hashOf)).size, others.length);
});

test('a table that replicas do not get makes the game one with secrets', () => {
  const withTable = (body: string): boolean =>
    hasSecrets(
      parseSchema(`singletons: { S: { $replicate: true, x: int8 } }\n${table(`$reserve: 5, ${body}`)}`),
    );
  assert.deepEqual([withTable('x: int8'), withTable('$replicate: true, x: int8')], [true, false]);
});
