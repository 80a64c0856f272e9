import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseSchema } from '../../schema/index.js';
import { assertMistake, repeat } from './support.js';

const using = (field: string): string =>
  `enums: { Team: [Red, Blue] }\nstructs: { Row: { cells: 'uint8[64]' }, Own: { it: owned } }\n${field}`;
const component = (body: string): string => using(`components: { A: { ${body} } }`);

const MISTAKES: [string, RegExp][] = [
  [component('x: »Taem'), /Unknown type "Taem".*Did you mean "Team"/],
  [component('x: »Vector3'), /Did you mean "vec3"/],
  [component('x: { type: Team, default: »Bleu }'), /Did you mean "Blue"/],
  [component('x: { type: vec2, default: { »z: 1 } }'), /no member "z"/],
  [component('x: { type: vec2, default: »1 }'), /must be a map/],
  [component('x: { type: vec2, maxLength: 2, »default: { x: 1 } }'), /starts empty/],
  [component('x: { type: vec2, maxLength: 2 }, »xLength: int8'), /is generated for "x"/],
  [component('»x: { type: Row, maxLength: 2 }'), /cannot hold an array, and "Row.cells"/],
  [component('»x: "Row[65]"'), /4,160 elements; the limit is 4,096/],
  [component('»x: { type: vec2, replicate: { encoding: opaque, maxBytes: 4 } }'), /is a struct/],
  [using('inputs: { A: { x: { type: Team, »max: 1 } } }'), /Team has no range/],
  [using('inputs: { A: { x: »Own } }'), /Only state can own/],
  [using('signals: { »Team: }'), /Duplicate name "Team"/],
  [using('inputs: { A: { from: »Taem } }'), /Did you mean "Team"/],
  ['structs: { S: { on: bool } }\ninputs: { A: { x: { type: S, »max: 1 } } }', /S has no range/],
  ['inputs: { A: { x: »list<entity> } }', /needs a maximum length/],
  ['inputs: { A: { x: { type: »map<int8>, maxLength: 2 } } }', /cannot hold a map/],
  ['signals: { A: { x: { type: »list<text>, maxLength: 2 } } }', /of a fixed size/],
  ['enums: { »team: [A] }', /must start with a capital/],
  ['enums: { »E: [] }', /needs a list/],
  ['enums: { »E: { A: 1 } }', /needs a list/],
  ['enums: { E: [A, »A] }', /listed twice/],
  ['enums: { E: [A, »2nd] }', /not a valid name/],
  ['enums: { A_B: [C], A: [»B_C] }', /same name in C/],
  [`enums: { E: [${repeat(256, (i) => `m${i}`)}, »more] }`, /257 members; the limit is 256/],
  ['structs: { »vec3: { x: int8 } }', /built-in type/],
  ['structs: { »S: }', /has no members/],
  ['structs: { A: { b: B }, B: { a: »"A[2]" } }', /"A" contains itself: "A > B > A"/],
  ['structs: { S: { name: { »type: text, maxLength: 4 } } }', /needs a fixed size/],
  ['structs: { »A: { b: B }, B: { c: C }, C: { d: D }, D: { e: vec2 } }', /more than 4 deep/],
  [`structs: { S: { ${repeat(64, (i) => `q${i}: quat`)}, »more: int8 } }`, /over 256 fields/],
];

for (const [source, expected] of MISTAKES)
  test(JSON.stringify(source.slice(-70)), () => assertMistake(source, expected));

test('the hash covers the members of an enum, and the shape of a struct', () => {
  const hashes = [
    'enums: { E: [A, B] }\nsingletons: { S: { x: E } }',
    'enums: { E: [B, A] }\nsingletons: { S: { x: E } }',
    'enums: { E: [A, B] }\nsingletons: { S: { x: uint8 } }',
    'structs: { T: { a: "int8[2]" } }\nsingletons: { S: { x: T } }',
    'structs: { T: { a: int8 } }\nsingletons: { S: { x: "T[2]" } }',
  ].map((source) => parseSchema(source).hash);
  assert.equal(new Set(hashes).size, hashes.length);
});
