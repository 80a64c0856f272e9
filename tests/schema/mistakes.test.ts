import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseSchema } from '../../schema/index.js';
import { EVERY_FORM, assertMistake, problemsOf } from './support.js';

const component = (body: string): string => `components:\n  A: { ${body} }\nsignals: { Hit: }`;
const input = (body: string): string => `inputs:\n  A: { ${body} }`;
const signal = (body: string): string => `signals:\n  A: { victim: entity, ${body} }`;
const filter = (body: string): string => `components: { Frozen: }\nfilters:\n  F: { ${body} }`;

const MISTAKES: [string, RegExp][] = [
  ['»# nothing\n', /empty/],
  ['»- components', /must be a map, not a list/],
  ['»componets:', /Unknown key "componets".*Did you mean "components"/],
  ['simulationType: »Physics2D', /Did you mean "physics2d"/],
  ['»```yaml\ncomponents:\n```', /Markdown/],
  ['components:\n  A:\n»\tx: int8\n    y: int8', /Indent with spaces/],
  ['components:\n»---\ninputs:', /second YAML document/],
  ['x-a: &point {}\ncomponents: { A: »*piont }', /Did you mean "point"/],
  ['components: &a { A: »*a }', /No anchor "a" is complete/],
  ['components:\n  A:\n  »A:', /Duplicate key "A".*line 2/],
  ['inputs: { A: }\ncomponents: { »A: }', /Duplicate name "A".*line 1/],
  ['components: { »class: }', /reserved in TypeScript/],
  ['components: { »string: }', /reserved in TypeScript/],
  ['filters: { »schema: }', /used by the generated code/],
  ['signals: { »Float32Array: }', /used by the generated code/],
  ['singletons: { »__proto__: }', /reserved in C/],
  [component('x: »flaot32'), /Unknown type "flaot32".*Did you mean "float32"/],
  [component('x: »f64'), /Did you mean "float64"/],
  [component('x: »boolean'), /Did you mean "bool"/],
  [component('x: »ｅｎｔｉｔｙ'), /Did you mean "entity"/],
  [component('x: »toString'), /Use one of: int8/],
  [component('x: »uint64'), /no 64-bit integers/],
  [component('x: »string'), /needs a maximum length/],
  [component('»x: '), /has no type/],
  [component('x: »uint8[16]'), /needs quotes.*"uint8\[16\]"/],
  [component('x: »"uint8[0]"'), /N from 1 to 4,096/],
  [component('x: »"uint8[2][2]"'), /no valid array length/],
  [component('x: int8, »x: int8'), /Duplicate key "x"/],
  [component('»static: bool'), /reserved in TypeScript.*"staticValue"/],
  [component('»signed: bool'), /reserved in C/],
  [component('»rt_x: bool'), /reserved in C/],
  [component('»__proto__: int8'), /reserved/],
  [component('»constructor: int8'), /every JavaScript object/],
  [component('»max-speed: int8'), /Did you mean "maxSpeed"/],
  [component('»"x; evil()": int8'), /not a valid name/],
  [component('»tracked: true'), /Did you mean "\$tracked"/],
  [component('»$traked: true'), /Did you mean "\$tracked"/],
  [component('$tracked: »yes'), /Write true or false/],
  [component('»$held: true'), /not allowed in components.*applies to inputs/],
  [component('x: { type: int8, »defualt: 1 }'), /Did you mean "default"/],
  [component('x: { type: uint8, default: »256 }'), /from 0 to 255/],
  [component('x: { type: int32, default: »1.5 }'), /whole number/],
  [component('x: { type: float32, default: »1e39 }'), /finite/],
  [component('x: { type: float64, default: ».nan }'), /finite/],
  [component('x: { type: fix16, default: »32768 }'), /32767\.99998/],
  [component('x: { type: "int8[3]", default: »[1, 2] }'), /a list of 3/],
  [component('x: { type: entity, »default: 1 }'), /starts empty/],
  [component('x: { type: int8, »min: 0 }'), /applies to inputs/],
  [component('x: { type: uint16, »gpu: true }'), /multiple of 4 bytes.*takes 2/],
  [component('x: { type: int32, gpu: »Once }'), /Did you mean "once"/],
  [component('»$gpuLayout: packed, x: int32'), /no GPU fields/],
  [component('x: { type: int8, maxLength: 4 }, »xLength: int8'), /generated for "x"/],
  [component('x: { type: "int8[2]", »maxLength: 4 }'), /cannot be combined/],
  [component('x: { type: int8, replicate: { condition: »OwnerOnly } }'), /Did you mean "ownerOnly"/],
  [component('x: { type: int8, replicate: { condition: »serverToClient } }'), /cannot apply to state/],
  [component('x: { type: int8, »replicate: { encoding: opaque } }'), /Add "maxBytes"/],
  [component('»x: { type: int8, replicate: { encoding: gpuHandle } }'), /8 bytes/],
  [component('»x: { type: int8, maxLength: 4, replicate: { encoding: pod } }'), /needs a fixed size/],
  [component('x: { type: »Hti, replicate: { encoding: event } }'), /Did you mean "Hit"/],
  [component('x: { type: Hit, replicate: { encoding: event, condition: »always } }'), /multicast/],
  [input('x: »owned'), /Use the type entity/],
  [input('x: { type: int8, »min: 2, max: 1 }'), /greater than/],
  [input('x: { type: bool, »max: 1 }'), /has no range/],
  [input('$from: »client'), /Use one of: player, server/],
  [input('$from: server, »$held: true'), /cannot be held/],
  [signal('$identity: [»vitcim]'), /"A" has no field "vitcim".*Did you mean "victim"/],
  [signal('$identity: [victim, »victim]'), /listed twice/],
  [signal('$identity: [»[victim]]'), /Expected a field's name, not a list/],
  [signal('$identity: »victim'), /must be a list.*\[victim\]/],
  [signal('»$identity: '), /must be a list, not empty.*\[\]/],
  [signal('»identity: [victim]'), /Did you mean "\$identity"/],
  [signal('x: »flaot32, $identity: [x]'), /Unknown type/],
  [component('»$identity: []'), /not allowed in components.*applies to signals/],
  [signal('$replicate: »{ condition: ownerOnly }'), /Write true or false/],
  [
    'components: { A: { on: { type: Hit, replicate: { encoding: event } } } }\nsignals: { Hit: { »$replicate: true } }',
    /"Hit" is sent as the event "A.on"/,
  ],
  [component('gold: int8, coins: { type: int8, renamedFrom: »gold }'), /"gold" is still in the schema/],
  [component('x: { type: int8, renamedFrom: »x }'), /"x" is still in the schema/],
  [component('x: { type: int8, renamedFrom: z }, y: { type: int8, renamedFrom: »z }'), /already.*of "x"/],
  [component('x: { type: int8, renamedFrom: [z, »z] }'), /already.*of "x"/],
  [component('x: { type: int8, renamedFrom: »B.z }'), /not a name.*alone/],
  [component('x: { type: int8, »renamedFrom: }'), /not a name/],
  [component('x: { type: int8, »renamedFrom: [a, b, c, d, e, f, g, h, i] }'), /limit is 8/],
  [component('x: { type: int8, »renameFrom: z }'), /Did you mean "renamedFrom"/],
  [component('»renamedFrom: Hero'), /Did you mean "\$renamedFrom"/],
  ['components: { A: { $renamedFrom: »B } }\nsingletons: { B: }', /"B" is still in the schema/],
  ['components: { A: { $renamedFrom: C } }\nsingletons: { B: { $renamedFrom: »C } }', /already.*of "A"/],
  [input('»$renamedFrom: B'), /applies to components, singletons, playerResources/],
  [filter('include: [»Forzen]'), /Unknown component "Forzen".*Did you mean "Frozen"/],
  [filter('include: [»Burning]'), /Declare it/],
  [filter('»includes: [Frozen]'), /Did you mean "include"/],
  [filter('include: [Frozen, »Frozen]'), /listed twice/],
  [filter('include: [Frozen], exclude: [»Frozen]'), /both included and excluded/],
];

for (const [source, expected] of MISTAKES) {
  test(JSON.stringify(source), () => {
    assertMistake(source, expected);
  });
}

test('all mistakes are reported at once, in file order, each with its line', () => {
  const source = 'filters:\r\n  F: { include: [Bb] }\r\ncomponents:\r\n  B: { x: flaot32 }\r\n';
  assert.throws(() => parseSchema(Buffer.from(`\ufeff${source}`, 'utf16le'), 'game/ecs.yaml'), {
    name: 'SchemaError',
    message: [
      'game/ecs.yaml:2:18: Unknown component "Bb". Did you mean "B"?',
      '      F: { include: [Bb] }',
      '                     ^',
      'game/ecs.yaml:4:11: Unknown type "flaot32". Did you mean "float32"?',
      '      B: { x: flaot32 }',
      '              ^',
    ].join('\n'),
  });
});

test('a mistake under an anchor is reported once', () => {
  assertMistake('components:\n  A: &a { x: »flaot32 }\n  B: *a\n  C: { <<: *a }', /flaot32/);
});

test('control characters never reach the message', () => {
  assert.throws(
    () => parseSchema('components: { "\\e[2J": { x: a\u001b[2Jb } }\n\u001b[2J: \u202e'),
    (error: Error) => !error.message.includes('\u001b') && !error.message.includes('\u202e'),
  );
});

test('damaged text gives a schema or located mistakes, never another error', () => {
  const piece = fc.constantFrom(
    '',
    ...Array.from('{}[]:,-?&*!|>"#%\n\t\0 '),
    '<<: ',
    ': ',
    '? ',
    '*point',
    '!!set ',
    '!!omap ',
    '!!pairs ',
    '!!binary ',
  );
  const edit = fc.tuple(fc.nat(EVERY_FORM.length), fc.nat(12), piece);
  const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
    const text = edits.reduce(
      (sofar, [at, cut, put]) => sofar.slice(0, at) + put + sofar.slice(at + cut),
      EVERY_FORM,
    );
    const lines = text.split('\n');
    for (const { line, column, suggestion } of problemsOf(text)) {
      assert.ok(column >= 1 && column <= lines[line - 1].length + 1 && suggestion !== '');
    }
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test('collections with a YAML tag are refused like any other misfit', () => {
  for (const tagged of ['!!omap [A: 1]', '!!pairs [A: 1]', '!!set { 1 }', '!!binary AAAA']) {
    assert.notDeepEqual(problemsOf(`components: ${tagged}`), []);
  }
});
