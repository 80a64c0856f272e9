import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import type { Schema } from '../../schema/index.js';
import { loadGame } from '../../ts/project/load-game.js';
import { outputOf, runTypeScript } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';

interface Game {
  readonly schema: Schema;
  readonly systems: { inject: { name: string }[] }[];
}

const SCHEMA = 'export const schema = { hash: "0123456789abcdef" };';
const GAME = `${SCHEMA} export const systems = [];`;
const MARKER = 'const ECSSystem = () => () => {};';

const root = tempDir({
  'package.json': '{ "type": "module" }',
  'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./parts/*"] } } }',
  'parts/a.ts': 'export class A {}',
  'parts/b/index.ts': 'export class B {}',
  'parts/c.ts': 'export class C {}',
  'level.json': '{ "hash": "from json" }',
  'game.ts': `
    import { A } from './parts/a.js';
    import { B } from './parts/b';
    import type { C } from '@/c';
    import level from './level.json';
    ${MARKER}
    @ECSSystem() class Move { constructor(private a: A, b: B, c: C) {} }
    export const schema = level;
    export const systems = [Move];`,
  'print.ts': `import { systems } from './game.js'; console.log(systems[0].inject.length);`,
  'default.js': 'export default { schema: { hash: "0123456789abcdef" }, systems: [] };',
  'no-schema.js': 'export const systems = [];',
  'no-systems.js': SCHEMA,
  'syntax.ts': `${SCHEMA}\nconst x: = 1;`,
  'primitive.ts': `${MARKER}\n@ECSSystem() class Move { constructor(speed: number) {} }`,
  'setup.js': `${GAME} export function Setup() {}`,
  'subsystem.js': `${GAME} export const subsystem = [];`,
  'system.js': `${SCHEMA} export const system = [];`,
  'in-default.js': 'export default { schema: { hash: "" }, systems: [], confg: {} };',
  'beside-default.js': 'export default { schema: { hash: "" }, systems: [] }; export const referree = {};',
  'other-exports.js': `${GAME} export const config = {}, Config = {}, signal = 3, SIGNALS = []; export class Referee {}`,
  'throws.js': 'throw new Error("no window here");',
});

test('a TypeScript game loads with injection and the import styles that bundlers allow', async () => {
  const { schema, systems } = await loadGame<Game>(join(root, 'game.ts'));
  assert.equal(schema.hash, 'from json');
  assert.deepEqual(
    systems[0].inject.map(({ name }) => name),
    ['A', 'B', 'C'],
  );
});

test('retick/register gives a whole program the same', async () => {
  const register = new URL('../../ts/tools/register/index.ts', import.meta.url).href;
  assert.equal(await outputOf(runTypeScript(['--import', register, 'print.ts'], { cwd: root })), '3\n');
});

test('a game may be the default export', async () => {
  assert.deepEqual((await loadGame<Game>(join(root, 'default.js'))).systems, []);
});

test('a game may export other things, with names close to those that are read', async () => {
  assert.deepEqual((await loadGame<Game>(join(root, 'other-exports.js'))).systems, []);
});

for (const [file, message] of Object.entries({
  'absent.ts': /There is no file .*absent\.ts/,
  'no-schema.js': /does not export the schema/,
  'no-systems.js': /does not export its systems/,
  'syntax.ts': /syntax\.ts:2:10: Unexpected "="/,
  'primitive.ts': /primitive\.ts:2:39: Parameter 1 of this constructor/,
  'setup.js': /setup\.js exports "Setup", which nothing reads\. Did you mean "setup"\?/,
  'subsystem.js': /"subsystem".* Did you mean "subsystems"\?/,
  'system.js': /"system".* Did you mean "systems"\?/,
  'in-default.js': /"confg".* Did you mean "config"\?/,
  'beside-default.js': /"referree".* Did you mean "referee"\?/,
  'throws.js': /throws\.js: Error: no window here/,
})) {
  test(`${file} is refused with the cause`, async () => {
    await assert.rejects(loadGame(join(root, file)), { name: 'UserError', message });
  });
}
