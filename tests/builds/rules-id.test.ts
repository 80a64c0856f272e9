import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { CSystem } from '../../ts/index.js';
import { rulesIdOf } from '../../ts/simulation/runner/rules-id.js';
import { digestOfSources } from '../../ts/tools/cli/toolchain/source-digest.js';
import { withResolver } from '../../ts/project/esbuild-resolver.js';
import { loadModule } from '../../ts/project/load-game.js';
import { Digests } from '../../ts/project/rules/digests.js';
import { SourceGraph } from '../../ts/project/rules/source-graph.js';
import { tempDir } from '../support/temp-dir.js';
import { edited, GAME, idInNode, writeProject, type Files } from './project.js';

type Edit = [path: string, before: string, after: string];

const idOf = (files: Files, entry?: string): Promise<string | undefined> =>
  idInNode(writeProject(files), entry);
const ID = /^[0-9a-f]{16}$/;
const root = writeProject(GAME);
const original = await idInNode(root);

async function assertAnotherId(files: Files, than: string | undefined, entry?: string): Promise<void> {
  const id = await idOf(files, entry);
  assert.match(than ?? '', ID);
  assert.match(id ?? '', ID);
  assert.notEqual(id, than);
}

const NEW_BUILDS: Record<string, Edit> = {
  "a system's code": ['game/systems/move.ts', 'even(tick)', 'even(tick + 1)'],
  'the order of the systems': ['game/index.ts', 'all.Move, all.Plain', 'all.Plain, all.Move'],
  "one of the engine's systems": ['game/index.ts', 'Gravity, FieldWriteSystem,', 'Gravity,'],
  'a constant behind a tsconfig path': ['game/rules.ts', 'SPEED = 3', 'SPEED = 4'],
  'an enum': ['game/rules.ts', 'Red = 1', 'Red = 2'],
  'the loop that fills a table': ['game/rules.ts', 'i < 4', 'i < 5'],
  'a call that changes a table': ['game/rules.ts', 'extend(5)', 'extend(6)'],
  'an injected class that is imported as a type': ['game/pathfinder.ts', '8', '4'],
  'JSON data': ['game/level.json', '2', '3'],
  'the far side of a cycle': ['game/odd.ts', 'n - 1', 'n - 3'],
  'a static that is set after its class': ['game/systems/plain.js', 'simulateA', 'simulateB'],
  'a factory': ['game/factory.ts', '* 2', '* 3'],
  "a factory's argument": ['game/factory.ts', '(9)', '(8)'],
  "a factory's argument in the list": ['game/index.ts', '(7)', '(6)'],
  'a subsystem': ['game/extras.ts', 'rain', 'snow'],
  'a hand-written signal': ['game/extras.ts', 'loudness = 1', 'loudness = 2'],
  'what setup uses': ['game/setup.ts', '10', '11'],
  'a system from npm': ['node_modules/installed/index.js', '9.8', '1.6'],
  'a CommonJS package': ['node_modules/commonjs/inner.js', '11', '12'],
  'a linked workspace': ['workspace/index.js', '0.5', '0.6'],
};
for (const [name, edit] of Object.entries(NEW_BUILDS))
  test(`an edit to ${name} is a new build`, () => assertAnotherId(edited(GAME, ...edit), original));

const SAME_BUILDS: Record<string, Edit[]> = {
  'the view, wherever it stands': [
    ['game/view.ts', "' systems'", "' rules'"],
    ['game/setup.ts', 'Coins', 'Gems'],
    ['game/rules.ts', 'serif', 'monospace'],
    ['game/rules.ts', ' and ', ', '],
    ['game/rules.ts', 'extend(5);', 'extend(5); TABLE.forEach(String); String(SPEED);'],
    ['game/systems/move.ts', 'blue', 'green'],
    ['node_modules/installed/index.js', 'unused = 1', 'unused = 2'],
  ],
  'comments and formatting': [
    ['game/systems/move.ts', "const COLOUR = 'SECRET RULE';", '// Why.\nconst COLOUR\n= ("SECRET RULE");;'],
    ['game/rules.ts', 'SPEED = 3', 'SPEED = 3.0'],
    ['game/extras.ts', "name = 'weather'", "'name' = 'weather'"],
    ['game/level.json', '[1, 2]', '[\n1,\n2\n]'],
  ],
  types: [
    ['game/systems/move.ts', 'update(tick: number): unknown {', 'public update<T>(tick?: 1) { type U = T;'],
    ['game/systems/move.ts', 'even(tick)', 'even(tick! as number)'],
    ['game/systems/move.ts', 'import type {', 'import {'],
    ['game/pathfinder.ts', '{ steps', 'implements Object { declare size: 1; readonly steps: number'],
  ],
};
for (const [name, edits] of Object.entries(SAME_BUILDS)) {
  test(`edits to ${name} are no new build`, async () => {
    assert.equal(await idOf(edits.reduce((files, edit) => edited(files, ...edit), GAME)), original);
  });
}

test('line endings, a byte-order mark and the way a package is installed make no difference', async () => {
  const files = Object.entries(GAME).map(([path, text]) => [
    path.replace('workspace', 'node_modules/linked'),
    (path.startsWith('game/') ? '\uFEFF' : '') + text.replaceAll('\n', '\r\n'),
  ]);
  assert.equal(await idOf(Object.fromEntries(files) as Files), original);
});

const PAGES = {
  'passes each part on':
    '{ systems: g.systems, subsystems: g.subsystems, signals: g.signals, setup: g.setup }',
  'copies the list': '{ ...g, systems: g.systems.slice() }',
  'adds what changes no state': `{ ...g, systems: [HashVerificationSystem, ...g.systems],
    signals: [...g.signals, DivergenceSignal], subsystems: [Minimap, Trails, Console, ...g.subsystems] }`,
  'lists the rules itself': `{ ...g, systems: [Move, Plain, Fast, makeSystem(7), ...g.systems.slice(4)] }`,
  'has another mode too': '[{ systems: [Plain, Move] }, g][1]',
};
for (const [name, rules] of Object.entries(PAGES)) {
  test(`a page that ${name} has its referee's id`, async () => {
    const page = `
      import { DivergenceSignal, HashVerificationSystem } from 'retick';
      import { Console, Minimap, Trails } from './game/extras.js';
      import { Fast, makeSystem } from './game/factory.js';
      import * as g from './game/index.js';
      import { Move, Plain } from './game/systems/index.js';
      export const game = ${rules};`;
    assert.equal(await idOf({ ...GAME, 'page.ts': page }, 'page.ts'), original);
  });
}

/** Each has `VALUE` in its rules, and `LOOK` in its view. */
const FORMS = {
  'setup inline in a function': `function play() { const coins = VALUE, look = LOOK;
    return { systems: [], setup: () => coins, drainInputs: () => look }; } export const game = play();`,
  'setup as a method':
    'export const game = { systems: [], setup() { return VALUE; }, draw() { return LOOK; } };',
  'setup used before it is declared':
    'export const game = { systems: [], setup }; function setup() { VALUE; }',
  'setup from a factory': `const make = (n: number) => { const setup = () => n; return setup; };
    export const systems = [], setup = make(VALUE);`,
  'exports under other names': `const list = [class { n = VALUE; }]; function begin() {}
    export { list as systems, begin as setup };`,
  'renamed exports of another file': `export { list as systems, default as setup } from './parts.js';`,
  'a list that a function makes': `const make = (n: number) => [class { n = n; }]; export const systems = make(VALUE);`,
  'a list of all that a module exports': `import * as all from './classes.js'; export const systems = Object.values(all);`,
  'a list with a condition': `class A { n = VALUE; } export const systems = [...(Date.now() > 0 ? [A] : [])];`,
  'a list that is pushed to': `class A { n = VALUE; } const systems = []; systems.push(A); export const game = { systems };`,
  'an exported list that is pushed to': `class A { n = VALUE; } export const systems = []; systems.push(A);`,
};
for (const [name, source] of Object.entries(FORMS)) {
  test(`${name} has an id that follows the rules and not the view`, async () => {
    const files = (value: number, look: number): Files => ({
      'a.ts': source.replace('VALUE', `${value}`).replace('LOOK', `${look}`),
      'parts.ts': `export const list = [class {}]; export default function () { return ${value}; }`,
      'classes.ts': `export class A { n = ${value}; }`,
    });
    const id = await idOf(files(1, 1), 'a.ts');
    await assertAnotherId(files(2, 1), id, 'a.ts');
    assert.equal(await idOf(files(1, 2), 'a.ts'), id);
  });
}

test('there is no id unless the tool has seen where every rule comes from', async () => {
  const { systems } = (await loadModule(join(root, 'game/index.ts'))) as { systems: [] };
  class Unseen {
    update(): void {}
  }
  assert.match(rulesIdOf({ systems }) ?? '', ID);
  assert.equal(rulesIdOf({ systems: [...systems, Unseen] }), undefined);
  assert.equal(rulesIdOf({ systems, setup: () => 1 }), undefined);
  assert.equal(rulesIdOf({ systems: [] }), undefined);
  const withReserve = (reserve: number): unknown =>
    rulesIdOf({
      systems,
      schema: { components: [], singletons: [], playerResources: [], tables: [{ reserve }] } as never,
    });
  assert.notEqual(withReserve(3), withReserve(6));
  const twoMakers = `const all = [class {}]; const pick = (n: number) => all[n * 0];
    export const other = { systems: [pick(1)] }, game = { systems: [pick(2)] };`;
  assert.equal(await idOf({ 'a.ts': twoMakers }, 'a.ts'), undefined);
});

test("hand-written JavaScript has an id, and a compiler's output, which would differ from its source, has none", async () => {
  const source = `import { Place } from './core.js'; export const systems = [class { static inject = [Place]; }];`;
  const files = { 'a.js': source, 'core.js': 'export class Place {}' };
  assert.match((await idOf(files, 'a.js')) ?? '', ID);
  assert.equal(
    await idOf({ ...files, 'a.js': `${source}\n//# sourceMappingURL=a.js.map` }, 'a.js'),
    undefined,
  );
  assert.equal(
    await idOf(edited(files, 'core.js', '{}', "{ static schemaName = 'Place'; }"), 'a.js'),
    undefined,
  );
});

test('code that nests more than 1,000 deep still loads, with no id', async () => {
  const idOfSum = (terms: number) =>
    idOf({ 'a.js': `export const systems = [class { n = 'a'${' + Date'.repeat(terms)}; }];` }, 'a.js');
  assert.match((await idOfSum(990)) ?? '', ID);
  for (const terms of [1000, 20_000]) assert.equal(await idOfSum(terms), undefined);
});

test('C systems are known by their sources and not by their bytes, with no other tool', async () => {
  const compiled = (sourceDigest: string, base64: string): Files => ({
    'systems.ts': `import * as retick from 'retick';
      const $module = { schemaHash: '', coreDigest: '', sourceDigest: '${sourceDigest}', base64: '${base64}' };
      export class Move extends retick.CSystem { static module = $module; static systemName = 'Move'; }`,
    'a.ts': `import { Move } from './systems.js'; export const systems = [Move, class { static inject = [Move]; }];`,
  });
  const id = await idOf(compiled('1', 'AA'), 'a.ts');
  await assertAnotherId(compiled('2', 'AA'), id, 'a.ts');
  assert.equal(await idOf(compiled('1', 'BB'), 'a.ts'), id);

  const idWithoutMarks = (sourceDigest: string): string | undefined => {
    class Move extends CSystem {
      static override readonly module = { schemaHash: '', coreDigest: '', sourceDigest, base64: '' };
      static override readonly systemName = 'Move';
    }
    return rulesIdOf({ systems: [Move] });
  };
  assert.match(idWithoutMarks('1') ?? '', ID);
  assert.notEqual(idWithoutMarks('1'), idWithoutMarks('2'));
});

test('a runIf is part of the id, for a system in C too', async () => {
  const files = (base: string, limit: number): Files => ({
    'systems.ts': `import * as retick from 'retick';
      const $module = { schemaHash: '', coreDigest: '', sourceDigest: '1', base64: '' };
      export class Move extends retick.CSystem { static module = $module; static systemName = 'Move'; }`,
    'stages.ts': `export const playing = (state) => state.tick > ${limit};`,
    'a.ts': `import { Move } from './systems.js'; import { playing } from './stages.js';
      class Gated ${base} { static runIf = playing; } export const systems = [Gated];`,
  });
  for (const base of ['', 'extends Move'])
    await assertAnotherId(files(base, 2), await idOf(files(base, 1), 'a.ts'), 'a.ts');
});

test('the digest of C sources follows their headers, and not their comments or layout', () => {
  const files = {
    'systems/move.c': '#include "../rules.h"\nint f(int a) { return a + + TWICE(a); }\nchar *s = "a // b";',
    'rules.h': '#define TWICE(x) 2 * x\nint g;',
  };
  const digest = (sources: Files): string =>
    digestOfSources([join(tempDir(sources), 'systems/move.c')], 'gen');
  const same: Edit[] = [
    ['systems/move.c', '{ return', '{ // Why.\r\n  /* And\nhow. */ return'],
    ['rules.h', '2 * x\n', '\\\r\n  2*x // Double.\r\n\r\n'],
  ];
  const different: Edit[] = [
    ['systems/move.c', '+ +', '++'],
    ['systems/move.c', '// b', '// c'],
    ['rules.h', '2', '3'],
    ['rules.h', 'TWICE(', 'TWICE ('],
    ['rules.h', '\n', ' '],
  ];
  for (const edit of same) assert.equal(digest(edited(files, ...edit)), digest(files), edit[2]);
  for (const edit of different) assert.notEqual(digest(edited(files, ...edit)), digest(files), edit[2]);
});

test('each declaration is described once, however many rules reach it and however deep it lies', async (t) => {
  const [systemCount, depth] = [100, 5000];
  const helpers = Array.from({ length: depth }, (_, i) => `function f${i}() { f${(i + 1) % depth}(); }`);
  const systems = Array.from({ length: systemCount }, (_, i) => `export class S${i} { n = f${i}(); }`);
  const path = join(tempDir({ 'a.ts': [...helpers, ...systems].join('\n') }), 'a.ts');
  await withResolver(async (resolve) => {
    const graph = new SourceGraph(resolve);
    const describe = t.mock.method(graph, 'describe');
    await new Digests(graph).of(await graph.read(path));
    assert.equal(describe.mock.callCount(), 1 + systemCount + depth);
  });
});
