import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { buildJsonSchema } from '../../schema/emit/json-schema.js';
import { EVERY_FORM, problemsOf } from './support.js';

type Tree = Record<string, unknown>;

const shipped = JSON.parse(
  readFileSync(new URL('../../schema/ecs.schema.json', import.meta.url), 'utf8'),
) as Tree;
const editorAccepts = new Ajv({ strictTypes: false }).compile(shipped);
const document = parse(EVERY_FORM, { merge: true }) as Tree;

/** The checks that relate one value to another, which are left to the parser. */
const RELATIONS = new RegExp(
  [
    'Unknown component|has no field|still in the schema|already a former name|is sent as the event|is not one|is generated for|included and excluded|Duplicate name',
    'cannot hold|is a list of|starts empty|greater than|has no range|cannot be combined|needs a maximum length',
    'Unknown type "[A-Z]\\w*"|Options start with|is a struct|contains itself|"default" must be a map',
    'multiple of 4|no GPU fields|asset id|fixed size|cannot be held|bytes; the limit|rows move|already holds',
    '<T> takes no|Lists and maps are serialized|cannot have the|its size varies',
  ].join('|'),
);

const VALUES = [
  null,
  true,
  0,
  4,
  1.5,
  70_000,
  'nonsense',
  'owned',
  'bool[2]',
  'flaot32[2]',
  'list<flaot32>',
  'list<entity>',
  'string',
  'opaque',
  'event',
  [],
  [1],
  {},
];
const KEYS = [
  'nonsense',
  'class',
  '_X',
  '9',
  'schema',
  '$tracked',
  '$held',
  '$identity',
  '$renamedFrom',
  'renamedFrom',
  '$replicate',
  'default',
  'min',
  'gpu',
  'optional',
];

/** Every tree that differs from `tree` in one key or one value. */
function* mutations(tree: unknown): Generator<Tree> {
  if (typeof tree !== 'object' || tree === null || Array.isArray(tree)) return;
  for (const [key, value] of Object.entries(tree)) {
    const rest = Object.fromEntries(Object.entries(tree).filter(([other]) => other !== key));
    yield rest;
    for (const renamed of KEYS) yield { ...rest, [renamed]: value as unknown };
    for (const replaced of [...VALUES, ...mutations(value)]) yield { ...rest, [key]: replaced };
  }
}

/** Small schemas of one record or filter each, so that thousands of them parse quickly. */
function* parts(): Generator<Tree> {
  const { projectName, simulationType, ...sections } = document;
  yield { projectName, simulationType };
  yield { signals: { Hit: { $identity: ['victim'], $replicate: true, victim: 'entity' } } };
  yield { singletons: { Match: { $renamedFrom: 'Game', x: { type: 'int8', renamedFrom: ['y', 'z'] } } } };
  yield { inputs: { Profile: { $properties: 'player', name: { type: 'text', maxLength: 8 } } } };
  yield { inputs: { Order: { units: { type: 'list<entity>', maxLength: 8 } } } };
  yield { enums: { Team: ['Red', 'Blue'] } };
  yield { structs: { Step: { to: 'vec2', speed: { type: 'uint8', default: 4, max: 9 } } } };
  yield { tables: { Contacts: { $reserve: 9, $replicate: true, depth: { type: 'float32', default: 1 } } } };
  for (const [section, members] of Object.entries(sections)) {
    const referenced = {
      signals: { Explosion: null },
      components: { Place: null, Missile: null, Frozen: null },
    };
    for (const [name, member] of Object.entries(members as Tree)) {
      const needs = section === 'filters' || name === 'Soldier' ? referenced : {};
      yield { ...needs, [section]: { [name]: member } };
    }
  }
}

test('ecs.schema.json is current (scripts/write-json-schema.ts rewrites it)', () => {
  assert.deepEqual(shipped, JSON.parse(JSON.stringify(buildJsonSchema())));
});

test('the JSON Schema accepts what the parser accepts, and refuses every mistake of form', () => {
  const verdicts = { accepted: 0, refused: 0 };
  for (const candidate of [document, ...[...parts()].flatMap((part) => [...mutations(part)])]) {
    const text = JSON.stringify(candidate);
    const messages = problemsOf(text).map(({ message }) => message);
    if (messages.length === 0) {
      assert.ok(editorAccepts(candidate), `only the parser accepts ${text}`);
      verdicts.accepted++;
    } else if (!messages.every((message) => RELATIONS.test(message))) {
      assert.ok(!editorAccepts(candidate), `only the editor accepts ${text}: ${messages.join(' ')}`);
      verdicts.refused++;
    }
  }
  assert.ok(verdicts.accepted > 500 && verdicts.refused > 500, JSON.stringify(verdicts));
});
