import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse, stringify } from 'yaml';
import { parseSchema } from '../../schema/index.js';
import { EVERY_FORM, problemsOf } from './support.js';

const schema = parseSchema(EVERY_FORM);
const [place, missile, frozen, instance, soldier] = schema.components;

test('fields keep their order, and defaults are as a column stores them', () => {
  assert.deepEqual(missile, {
    name: 'Missile',
    tracked: true,
    fields: [
      ...place.fields,
      { name: 'target', type: 'entity' },
      { name: 'cargo', type: 'owned', length: 2 },
      { name: 'fuel', type: 'uint16', default: 90 },
      { name: 'armed', type: 'bool', default: 1 },
      { name: 'drag', type: 'fix16', default: -98_304 },
      { name: 'path', type: 'float32', length: 3, default: [Math.fround(0.1), 0, 2] },
    ],
  });
  assert.deepEqual(frozen, { name: 'Frozen', fields: [] });
});

test('inputs know their sender, and joining is for the server unless the schema says otherwise', () => {
  assert.deepEqual(
    schema.inputs.map(({ name, from, held }) => `${name} ${from} ${held}`),
    [
      'PlayerJoined server false',
      'RoundStart server false',
      'Jump player false',
      'Chat player false',
      'MoveInput player true',
    ],
  );
  assert.deepEqual(schema.inputs[4].fields, [{ name: 'directionX', type: 'float32', min: -1, max: 1 }]);
  assert.equal(parseSchema('inputs: { PlayerLeft: { $from: player } }').inputs[0].from, 'player');
});

test('a packed GPU record may mix modes', () => {
  assert.equal(instance.gpuLayout, 'packed');
  assert.deepEqual(
    instance.fields.map(({ gpu }) => gpu),
    ['once', 'dirtyTracked', undefined],
  );
});

test("a field's replication is laid over its record's", () => {
  assert.deepEqual(Object.fromEntries(soldier.fields.map(({ name, replicate }) => [name, replicate])), {
    facing: { encoding: 'pod', condition: 'skipOwner' },
    secret: undefined,
    health: { encoding: 'deltaCompressed', condition: 'skipOwner', owner: 'server' },
    mesh: { encoding: 'gpuHandle', condition: 'always' },
    pose: { encoding: 'opaque', condition: 'skipOwner', maxBytes: 6 },
    items: { encoding: 'serialized', condition: 'initialOnly' },
    itemsLength: undefined,
    title: { encoding: 'serialized', condition: 'skipOwner' },
    titleLength: undefined,
    medal: { encoding: 'serialized', condition: 'skipOwner' },
    medalPresent: undefined,
  });
  assert.deepEqual(soldier.events, [
    { name: 'onHit', signal: 'Explosion', condition: 'multicast', delivery: 'unreliable' },
  ]);
});

test('the length of a string in an input is clamped to its capacity', () => {
  assert.deepEqual(schema.inputs[3].fields, [
    { name: 'text', type: 'uint8', length: 40, variable: { kind: 'string', countField: 'textLength' } },
    { name: 'textLength', type: 'uint16', max: 40 },
  ]);
});

test('the model is plain JSON', () => {
  assert.deepEqual(JSON.parse(JSON.stringify(schema)), schema);
});

test('every section is optional, and may be left empty', () => {
  assert.deepEqual(parseSchema('components:\ninputs: {}\nfilters:\n'), parseSchema('{}'));
});

test('keys that YAML gives a meaning are names here', () => {
  const { fields } = parseSchema('%YAML 1.1\n---\ncomponents: { A: { y: int8, on: bool, type: int8 } }')
    .components[0];
  assert.deepEqual(
    fields.map(({ name }) => name),
    ['y', 'on', 'type'],
  );
});

test('a key beside a merge wins, and so does the earlier of two merged maps', () => {
  const source =
    'x-a: &a { p: int8, q: int8 }\nx-b: &b { q: int16, r: int16 }\nsignals: { S: { p: bool, <<: [*a, *b] } }';
  assert.deepEqual(
    parseSchema(source).signals[0].fields.map(({ type }) => type),
    ['bool', 'int8', 'int16'],
  );
});

const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');
const utf32 = (text: string): Buffer =>
  Buffer.from(Uint32Array.from(text, (c) => c.codePointAt(0) ?? 0).buffer);
const plain: unknown = parse(EVERY_FORM, { merge: true });

const SAVED_FORMS: Record<string, string | Uint8Array> = {
  'UTF-8 with a BOM': Buffer.from(`\ufeff${EVERY_FORM}`),
  'a string with a BOM': `\ufeff${EVERY_FORM}`,
  CRLF: EVERY_FORM.replaceAll('\n', '\r\n'),
  CR: EVERY_FORM.replaceAll('\n', '\r'),
  'UTF-16LE with a BOM and CRLF': utf16(`\ufeff${EVERY_FORM.replaceAll('\n', '\r\n')}`),
  'UTF-16BE with a BOM': utf16(`\ufeff${EVERY_FORM}`).swap16(),
  'Windows-1252, with an accent in a comment alone': Buffer.from(
    `# Café\n${EVERY_FORM.replace('Café', '"Caf\\xe9"')}`,
    'latin1',
  ),
  'text with no-break spaces': EVERY_FORM.replaceAll(' ', '\u00a0'),
  'a document with markers': `---\n${EVERY_FORM}...\n`,
  'block style': stringify(plain, { collectionStyle: 'block', indent: 4 }),
  'flow style': stringify(plain, { collectionStyle: 'flow' }),
  JSON: JSON.stringify(plain, null, '\t'),
};

for (const [form, source] of Object.entries(SAVED_FORMS)) {
  test(`a schema saved as ${form} reads the same`, () => {
    assert.deepEqual(parseSchema(source), schema);
  });
}

const UNMARKED_FORMS: Record<string, [source: Uint8Array, line: number]> = {
  'UTF-16LE with no BOM': [utf16(EVERY_FORM), 1],
  'UTF-16BE with no BOM': [utf16(EVERY_FORM).swap16(), 1],
  'UTF-32LE': [utf32(`\ufeff${EVERY_FORM}`), 1],
  'UTF-32BE': [utf32(`\ufeff${EVERY_FORM}`).swap32(), 1],
  'Windows-1252': [Buffer.from(EVERY_FORM, 'latin1'), 2],
};

for (const [form, [source, line]] of Object.entries(UNMARKED_FORMS)) {
  test(`a schema saved as ${form} is refused, not guessed at`, () => {
    assert.deepEqual(
      problemsOf(source).map((problem) => [problem.line, problem.suggestion]),
      [[line, 'Save the file as UTF-8.']],
    );
  });
}

test('a signal names the fields that identify it, and a count goes with its list', () => {
  const { signals } = parseSchema(`signals:
    Hit: { $identity: [combo, victim], victim: entity, x: float32, combo: { type: uint8, maxLength: 4 } }
    Gong: { $identity: [], volume: uint8 }
    Step: { x: float32 }`);
  assert.deepEqual(
    signals.map(({ identity }) => identity),
    [['victim', 'combo', 'comboLength'], [], undefined],
  );
});
