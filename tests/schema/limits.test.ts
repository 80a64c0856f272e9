import assert from 'node:assert/strict';
import { test } from 'node:test';
import { problemsOf, repeat } from './support.js';

const section = (name: string) => (count: number) => `${name}:\n${repeat(count, (i) => `  N${i}:`, '\n')}`;
const fields = (count: number): string => `{ ${repeat(count, (i) => `f${i}: int8`)} }`;

const LIMITS: [what: string, limit: number, source: (count: number) => string][] = [
  ['components', 1024, section('components')],
  ['singletons', 1024, section('singletons')],
  ['player resources', 1024, section('playerResources')],
  ['inputs', 256, section('inputs')],
  ['signals', 1024, section('signals')],
  ['filters', 1024, section('filters')],
  ['fields in a record', 256, (count) => `singletons: { A: ${fields(count)} }`],
  [
    'fields in all',
    8192,
    (count) =>
      `x-f: &f ${fields(256)}\ncomponents: { ${repeat(32, (i) => `C${i}: *f`)}, Z: ${fields(count - 8192)} }`,
  ],
  ['array elements', 4096, (count) => `components: { A: { x: "float64[${count}]" } }`],
  ['list elements', 4096, (count) => `components: { A: { x: { type: int8, maxLength: ${count} } } }`],
  [
    'bytes in an input',
    16_384,
    (count) => `inputs: { A: { e: "entity[2000]", x: "uint8[${count - 16_000}]" } }`,
  ],
  ['bytes in a held input', 1024, (count) => `inputs: { A: { $held: true, x: "uint8[${count}]" } }`],
  ['bytes of properties', 1024, (count) => `inputs: { A: { $properties: room, x: "uint8[${count}]" } }`],
  ['bytes in a signal', 1024, (count) => `signals: { A: { x: "uint8[${count}]" } }`],
  ['characters in a name', 63, (count) => `components: { ${'A'.repeat(count)}: }`],
  ['characters in other text', 1024, (count) => `projectName: ${'A'.repeat(count)}`],
  ['levels of nesting', 16, (count) => `x-deep: ${'['.repeat(count)}${']'.repeat(count)}`],
  ['bytes in the file', 1_048_576, (count) => '{} #'.padEnd(count, 'x')],
];

for (const [what, limit, source] of LIMITS) {
  test(`${limit} ${what} fit, and one more is refused with the limit`, () => {
    assert.deepEqual(problemsOf(source(limit)), []);
    const problems = problemsOf(source(limit + 1));
    assert.equal(problems.length, 1);
    assert.ok((problems[0].message + problems[0].suggestion).includes(limit.toLocaleString('en-US')));
  });
}

test('an alias bomb is refused before it is expanded, through lists or merges', () => {
  const levels = (value: (alias: string) => string): string =>
    `x-0: &a0 { x: int8 }\n${repeat(40, (i) => `x-${i + 1}: &a${i + 1} ${value(repeat(9, () => `*a${i}`))}`, '\n')}`;
  for (const bomb of [levels((aliases) => `[${aliases}]`), levels((aliases) => `{ <<: [${aliases}] }`)]) {
    assert.match(problemsOf(bomb)[0].message, /Aliases expand to more than 1,000,000 values/);
  }
});

test('nesting deep enough to overflow the stack is refused', () => {
  for (const deep of ['['.repeat(50_000) + ']'.repeat(50_000), `\n${'- '.repeat(50_000)}\nx-b: 1`]) {
    assert.match(problemsOf(`x-a: ${deep}`)[0].message, /nest more than 16 deep/);
  }
});

test('a flood of mistakes stops at 200, and says so', () => {
  const problems = problemsOf(repeat(1000, (i) => `key${i}:`, '\n'));
  assert.equal(problems.length, 201);
  assert.match(problems[200].message, /Stopped after 200/);
});
