import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { Linter } from 'eslint';
import typescript from 'typescript-eslint';
import retick from '../../ts/tools/eslint/index.js';
import { MathOps } from '../../ts/simulation/math/index.js';
import { tempDir } from '../support/temp-dir.js';

const root = tempDir({
  'game/ecs.yaml': `
    components:
      Body: { positionX: float32, prevPositionX: float32, mass: float32 }
      Wall: { positionX: float32, height: float32 }
      Spin: { angle: float32, prevAngle: float32 }
    tables:
      Trail: { $reserve: 9, angle: float32 }
    inputs:
      Move: { x: float32, fire: bool }`,
});
const linter = new Linter({ cwd: root });
const IMPORT = "import { MathOps } from 'retick/math';\n";

/** The code, how many problems it has, and the code after `--fix` or after its first suggestion. */
type Case = [code: string, problems: number, result?: { fixed: string } | { suggested: string }];

const f = (body: string): string => `function f() { ${body} }`;
const system = (body: string): string =>
  `@ECSSystem() export class S { constructor(private prng: PRNG, private input: AbstractInputProvider, private body: Body) {} ${body} }`;
const update = (body: string): string => system(`update(tick: number) { ${body} }`);
const rpcs = (body: string): string =>
  update(`for (const rpc of this.input.collectTickRPCs(tick, Move)) { ${body} }`);

const CASES: Record<string, Case[]> = {
  'no-inexact-math': [
    [f('Math.abs(x) + Math.floor(x) + Math.fround(x) + Math.imul(x, x) + Math.PI;'), 0],
    ['function f(Math) { Math.sin(x); }', 0],
    ['type Sine = typeof Math.sin;', 0],
    [f("Math.sin(x) + Math['cos'](x);"), 2, { fixed: IMPORT + f('MathOps.sin(x) + MathOps.cos(x);') }],
    [IMPORT + f('globalThis.Math.sqrt(x);'), 1, { fixed: IMPORT + f('MathOps.sqrt(x);') }],
    [
      `import 'a';\n${f('Math.hypot(x, y);')}`,
      1,
      { fixed: `import 'a';\n${IMPORT}${f('MathOps.hypot(x, y);')}` },
    ],
    [f('const M = Math; M.exp(x);'), 1, { fixed: IMPORT + f('const M = Math; MathOps.exp(x);') }],
    [f('Math.hypot(...v) + Math.hypot(a, b, c, d) + Math.cbrt(x) + Math.tanh(x);'), 4],
    ['const { sin, abs } = Math;', 1],
    ['const RUNS_BEFORE_INIT = Math.sin(1);', 1],
    ['function f(MathOps) { Math.sin(x); }', 1],
    [`import { Vector3, MathUtils as M } from 'three';${update('new Vector3(); M.damp(a, b, 1, 2);')}`, 2],
    [`import * as T from 'three/webgpu';${update('let q: T.Euler = new T.Euler(); const { Ray } = T;')}`, 2],
    [`import { Octree } from 'three/addons/math/Octree.js';${system('tree = new Octree();')}`, 1],
    [update("new THREE.Quaternion(); import('three'); require('three');"), 3],
    ["export { Vector3 } from 'three'; export * from 'three-stdlib';", 2],
    ["import { Vector3, type Mesh } from 'three'; let v: Vector3, m: typeof Mesh;", 0],
    ["export type { Ray } from 'three'; import { a } from 'threes'; import b from './three'; a(b);", 0],
    [`import { Vector3 } from 'retick/math';${update('new Vector3().normalize();')}`, 0],
  ],
  'no-exponent-operator': [
    [f('2 ** 32; 3n ** k; BigInt(a) ** b;'), 0],
    [f('(a + b) ** c ** 2;'), 2, { fixed: IMPORT + f('MathOps.pow(a + b, MathOps.pow(c, 2));') }],
    [f('v.x[i] **= (a, b);'), 1, { fixed: IMPORT + f('v.x[i] = MathOps.pow(v.x[i], (a, b));') }],
    [f('v[i++] **= 2; a /* why */ ** b;'), 2],
  ],
  'no-unseeded-random': [
    [update('this.prng.getFloat();'), 0],
    [update('() => Math.random();'), 1, { fixed: update('() => this.prng.getFloat();') }],
    [update('function g() { return Math.random(); }'), 1],
    [system('static m() { Math.random(); }'), 1],
    [f('Math.random(); window.crypto.getRandomValues(a); crypto.randomUUID();'), 3],
    ["import { createHash, randomInt } from 'node:crypto';", 1],
  ],
  'no-wall-clock': [
    ['let d: Date = new Date(0);', 0],
    [f('Date.now(); new Date(); Date(); performance.now(); globalThis.performance?.now();'), 5],
    ['const { now } = Date;', 1],
  ],
  'require-sort-comparator': [
    [f('a.sort((x, y) => x - y); a.sort(compare); Object.keys(o).sort();'), 0],
    [f('a.sort();'), 1, { suggested: f('a.sort((a, b) => a - b);') }],
    [f('a.toSorted(undefined);'), 1, { suggested: f('a.toSorted((a, b) => a - b);') }],
    ['(a: Uint32Array) => a.sort();', 1, { fixed: '(a: Uint32Array) => a.sort((a, b) => a - b);' }],
    [f('a.sort((x, y) => x > y); a.sort(function (x, y) { return x <= y; });'), 2],
  ],
  'no-for-in': [
    [f('for (const k of a) {}'), 0],
    [f('for (const k in a.b) {}'), 1, { suggested: f('for (const k of Object.keys(a.b).sort()) {}') }],
  ],
  'require-finite-input': [
    [rpcs('use(finite(rpc.data.x), rpc.data.fire, other.data.x);'), 0],
    [rpcs('if (!Number.isFinite(rpc.data.x)) continue; use(rpc.data.x);'), 0],
    [rpcs('const { x } = rpc.data; if (Number.isFinite(x)) use(x);'), 0],
    [rpcs('use(rpc.data.x);'), 1, { fixed: rpcs('use((Number.isFinite(rpc.data.x) ? rpc.data.x : 0));') }],
    [rpcs('const { x, fire } = rpc.data; use(x);'), 1],
    [
      update(
        'const all = this.input.collectTickRPCs(tick, Move); for (const { data: { x } } of all) use(x);',
      ),
      1,
    ],
  ],
  'require-previous-position': [
    [f('p.with(Body, { positionX: x, prevPositionX: x }).with(Wall, { positionX: x });'), 0],
    [f('p.with(Body, { positionX: x, ...rest }).with(Body, { mass: 1 });'), 0],
    [update('this.body.set(e, { positionX: x });'), 0],
    [f('function spawn(trail: Trail) { trail.set(0, { angle }); }'), 0],
    [f('const e = m.createEntity(); s.angle[e] = 1; s.prevAngle[e] = 1;'), 0],
    [f('const e = m.createEntity(); s.unsafe.angle[e] = 1;'), 1],
    [f('p.with(Spin, { angle });'), 1, { fixed: f('p.with(Spin, { angle, prevAngle: angle });') }],
    [f('m.addComponent(e, Body, { positionX: draw() });'), 1],
    [
      system('respawn() { this.body.set(e, { positionX: a.x }); }'),
      1,
      { fixed: system('respawn() { this.body.set(e, { positionX: a.x, prevPositionX: a.x }); }') },
    ],
  ],
  'no-external-state': [
    [system('static runIf = (state) => !state.get(Match).paused;'), 0],
    [system('static runIf = (state) => state.get(AbstractInputProvider).playerSlot === 0;'), 1],
    ['let paused = false; export const playing = () => (paused = !paused);', 1],
    [`const SPEED = 2, table = []; table.push(1); ${f('let n = SPEED; n++; globalThis.Math.abs(n);')}`, 0],
    [`const hits = [], v = new Vector2(); ${f('hits.length = 0; hits.push(1); v.set(1, 2); v.add(v);')}`, 0],
    [rpcs('use(rpc.meta.playerSlot, this.body.unsafe.playerSlot);'), 0],
    [f('document.title; window.innerWidth; globalThis.score = 1; setTimeout(g); process.env.MODE;'), 5],
    [f('a.localeCompare(b); new Intl.Collator();'), 2],
    [`let n = 0; const seen = new Set(), stats = { n: 0 }; ${f('n++; seen.add(1); stats.n += 1;')}`, 3],
    [update('use(this.input.playerSlot, simulation.verifiedTick);'), 2],
  ],
  'no-system-state': [
    [update('this.body.push({}); this.body.pop();'), 0],
    [update('this.body.unsafe.mass[e] += 1; this.body.set(e, {});'), 0],
    [
      system(
        'n = 0; hits = []; update() { this.n = 0; this.hits.length = 0; this.m(); } m() { this.n++; this.hits.push(1); }',
      ),
      0,
    ],
    ['class View { n = 0; update() { this.n++; } }', 0],
    [system('n = 0; save() { return this.n; } load(n) { this.n = n; }'), 0],
    [system('#n = 0; update() { this.#n++; }'), 1],
    [system('static n = 0; static runIf() { return this.n++ > 3; } update() {}'), 1],
    [system('n = 0; update() { this.n = this.n + 1; }'), 1],
    [
      system('last = 0; update(tick) { if (tick > this.last) this.m(tick); } m(tick) { this.last = tick; }'),
      1,
    ],
    [system('seen = new Map(); queue = []; update() { this.seen.set(1, 2); this.queue.push(1); }'), 2],
    ['class MoveSystem { update(tick) { if (tick === 1) this.rpcs = read(); } }', 1],
  ],
  'no-unordered-prng': [
    [update('if (tick > 1) rows.forEach(() => this.prng.getFloat());'), 0],
    [update('a.sort(() => this.prng.getFloat() - 0.5);'), 1],
    [update('for (const k in o) this.prng.getRandomInt(0, 2);'), 1],
    [update('setTimeout(() => this.prng.getFloat()); s.Predicted.subscribe(() => this.prng.getFloat());'), 2],
    [update('if (slot === this.input.playerSlot) this.prng.getFloat(); this.prng.getFloat();'), 1],
    [update('this.prng.getFloat(); if (slot !== this.input.playerSlot) return; this.prng.getFloat();'), 1],
  ],
};

const TYPESCRIPT: Linter.Config = { files: ['**/*.ts'], languageOptions: { parser: typescript.parser } };

function check(rule: string, [code, problems, result]: Case, folder = 'game/systems'): void {
  const config: Linter.Config[] = [
    TYPESCRIPT,
    { plugins: { retick }, rules: { [`retick/${rule}`]: 'error' } },
  ];
  const filename = join(root, folder, 'a.ts');
  const messages = linter.verify(code, config, filename);
  assert.deepEqual(
    messages.map(({ ruleId }) => ruleId),
    Array(problems).fill(`retick/${rule}`),
  );
  assert.equal(
    linter.verifyAndFix(code, config, { filename }).output,
    result && 'fixed' in result ? result.fixed : code,
  );
  if (result && 'suggested' in result) {
    const { range, text } = messages[0].suggestions?.[0].fix ?? assert.fail('no suggestion');
    assert.equal(code.slice(0, range[0]) + text + code.slice(range[1]), result.suggested);
  }
}

for (const rule of Object.keys(retick.rules)) {
  describe(rule, () => {
    for (const each of CASES[rule])
      test(each[0].replace(system('').slice(0, -2), '… '), () => check(rule, each));
  });
}

test('without a schema, fixes that rely on one are only suggested', () => {
  const suggested = 'p.with(Any, { positionY: y, prevPositionY: y });';
  check('require-previous-position', ['p.with(Any, { positionY: y });', 1, { suggested }], 'elsewhere');
  check('require-finite-input', [rpcs('use(rpc.data.fire);'), 1], 'elsewhere');
});

test('every Math function is either exact, or reported; and every fix names a function of MathOps', () => {
  const exact = 'abs ceil clz32 f16round floor fround imul max min round sign sumPrecise trunc'.split(' ');
  for (const name of Object.getOwnPropertyNames(Math).filter((key) => /^[a-z]/.test(key))) {
    const code = f(`Math.${name}(x, y);`);
    assert.equal(linter.verify(code, retick.configs.recommended).length, exact.includes(name) ? 0 : 1, name);
    const { fixed } = linter.verifyAndFix(code, retick.configs.recommended);
    assert.equal(fixed, name in MathOps, name);
  }
});

test('the configs work together, on plain JavaScript, and differ only in the check that the codec makes', () => {
  const code = f('for (const rpc of input.collectTickRPCs(tick, Move)) use(rpc.data.x, Date.now());');
  const rulesOf = (...configs: Linter.Config[]): unknown[] =>
    linter.verify(code, configs).map(({ ruleId }) => ruleId);
  assert.deepEqual(rulesOf(retick.configs.recommended), ['retick/no-wall-clock']);
  assert.deepEqual(rulesOf(retick.configs.recommended, retick.configs.all), [
    'retick/require-finite-input',
    'retick/no-wall-clock',
  ]);
});
