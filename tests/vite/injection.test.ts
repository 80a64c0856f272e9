import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { build, createServer } from 'vite';
import { addInjection } from '../../ts/project/injection.js';
import retick from '../../ts/tools/vite/index.js';
import { tempDir } from '../support/temp-dir.js';

const IMPORTS = `
import { ECSSystem, ECSSystem as System, A, B as Renamed, type C } from './parts';
import type Default from './parts';
import type * as types from './parts';
import * as parts from './parts';
`;

/** Each source exports a class `S`; beside it, the classes that it should ask for. */
const CASES: Record<string, [source: string, inject: string[] | undefined]> = {
  'plain.ts': [
    '@ECSSystem() export class S { constructor(private readonly a: A, b: Renamed) {} }',
    ['A', 'B'],
  ],
  'after-export.ts': ['export @System() class S { constructor(a: A) {} x = 1 }', ['A']],
  'type-imports.ts': [
    '@ECSSystem() export class S { constructor(c: C, d: Default, a: types.A) {} }',
    ['C', 'D', 'A'],
  ],
  'namespace.ts': ['@parts.ECSSystem() export class S { constructor(c: parts.C<number>) {} }', ['C']],
  'declared-later.ts': [
    '@ECSSystem() export class S { constructor(l: Later) {} }\nclass Later {}',
    ['Later'],
  ],
  'defaults.ts': ['@ECSSystem() export class S { constructor(a: A, speed = 2, name?: string) {} }', ['A']],
  'overloads.ts': ['@ECSSystem() export class S { constructor(a: unknown); constructor(a: A) {} }', ['A']],
  'inherited.ts': [
    '@ECSSystem() class P { constructor(a: A) {} }\n@ECSSystem() export class S extends P {}',
    ['A'],
  ],
  'explicit.ts': [
    '@ECSSystem() export class S { static inject = [Renamed]; constructor(a: object) {} }',
    ['B'],
  ],
  'nested.ts': [
    'export const S = (() => { @ECSSystem() class N { constructor(a: A) {} } return N; })();',
    ['A'],
  ],
  'unicode.ts': ['// 🎮\r\n@ECSSystem(\r\n)\r\nexport class S { constructor(a: A) {} // é\r\n}', ['A']],
  'jsx.tsx': ['const f = () => <b />;\n@ECSSystem() export class S { constructor(a: A) {} }', ['A']],
  'untyped.js': ['@ECSSystem() export class S { static inject = [A]; }', ['A']],
  'no-constructor.ts': ['@ECSSystem() export class S {}', undefined],
};

// There is no tsconfig.json, so nothing here may depend on a decorator setting.
const root = tempDir({
  'parts.ts': `
    export const ECSSystem = () => (target: { marked: boolean }) => { target.marked = true; };
    export class A {} export class B {} export class C<T> {} export default class D {}`,
  'primitive.ts': `${IMPORTS}@ECSSystem() export class S {\n  constructor(a: A, speed: number) {}\n}`,
  'node_modules/react/jsx-dev-runtime.js': 'exports.jsxDEV = () => {};',
  'node_modules/react/package.json': '{ "name": "react" }',
  ...Object.fromEntries(
    Object.entries(CASES).map(([file, [source]]) => [
      file,
      (file.endsWith('.js') ? "import { ECSSystem, A } from './parts';" : IMPORTS) + source,
    ]),
  ),
});
const server = await createServer({
  root,
  configFile: false,
  logLevel: 'silent',
  plugins: [retick()],
  server: { middlewareMode: true, ws: false, watch: null },
});
after(() => server.close());

for (const [file, [, expected]] of Object.entries(CASES)) {
  test(`${file} is decorated and asks for ${expected?.join(', ') ?? 'nothing'}`, async () => {
    const { S } = (await server.ssrLoadModule(`/${file}`)) as {
      S: { marked: boolean; inject?: { name: string }[] };
    };
    assert.deepEqual(
      S.inject?.map(({ name }) => name),
      expected,
    );
    assert.equal(S.marked, true);
  });
}

test('a parameter that is not a class is an error at that parameter', async () => {
  await assert.rejects(server.ssrLoadModule('/primitive.ts'), {
    message: /Parameter 2 of this constructor cannot be injected/,
    loc: { file: join(root, 'primitive.ts'), line: 7, column: 20 },
  });
});

test('interfaces, unions, global types and missing types are refused', () => {
  for (const parameter of ['a: Shape', 'a: A | C', 'a: Readonly<A>', 'a', '...a: A[]']) {
    const source = `${IMPORTS}interface Shape {}\n@ECSSystem() class S { constructor(${parameter}) {} }`;
    assert.throws(() => addInjection(source, 'a.ts'), /Parameter 1/, parameter);
  }
});

test('code keeps its line and column, so stack traces stay true', () => {
  const source = `${IMPORTS}@ECSSystem(\n) class S {\n  constructor(c: C) { here(); }\n}\nthere();`;
  const result = addInjection(source, 'a.ts')?.split('\n') ?? [];
  const changed = source.split('\n').filter((line, index) => result[index] !== line);
  assert.deepEqual(changed, ['@ECSSystem(', ') class S {', '}']);
});

test('mentions in comments and strings, and files that do not parse, are left alone', () => {
  assert.equal(addInjection('// @ECSSystem()\nclass S { s = "@ECSSystem() class T {}" }', 'a.ts'), undefined);
  assert.equal(addInjection('@ECSSystem() class {{{', 'a.ts'), undefined);
});

test('a production build injects in workers too', async () => {
  const project = tempDir({
    'index.html': '<script type="module">new Worker(new URL("./worker.ts", import.meta.url));</script>',
    'worker.ts':
      'const ECSSystem = () => () => {}; class A {}\n@ECSSystem() class S { constructor(a: A) {} }\npostMessage(S);',
  });
  await build({
    root: project,
    configFile: false,
    logLevel: 'silent',
    plugins: [retick()],
    build: { minify: false },
  });
  const [worker] = readdirSync(join(project, 'dist/assets')).filter((name) => name.startsWith('worker'));
  assert.match(readFileSync(join(project, 'dist/assets', worker), 'utf8'), /get inject\(\) {\s*return \[A\]/);
});
