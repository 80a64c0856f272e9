import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { GameRules } from '../../ts/index.js';
import { rulesIdOf } from '../../ts/simulation/runner/rules-id.js';
import { loadModule } from '../../ts/project/load-game.js';
import { tempDirInProject } from '../support/temp-dir.js';

export type Files = Readonly<Record<string, string>>;

/** A game that reaches its rules in each way that a project can, and has a view among them. */
export const GAME: Files = {
  'package.json': '{ "type": "module" }',
  'tsconfig.json': '{ "compilerOptions": { "paths": { "@/*": ["./game/*"] } } }',
  'game/index.ts': `
    import { HashVerificationSystem } from 'retick';
    import { FieldWriteSystem } from 'retick/replication';
    import { Gravity } from 'installed';
    import { Fast, makeSystem } from './factory.js';
    import * as all from './systems';
    import { Weather, Taunt } from './extras.js';
    export { setup } from './setup.js';
    const movement = [all.Move, all.Plain];
    export const systems = [...movement, Fast, makeSystem(7), Gravity, FieldWriteSystem, HashVerificationSystem];
    export const subsystems = [Weather];
    export const signals = [Taunt];`,
  'game/systems/index.ts': `export * from './move.js'; export { default as Plain } from './plain.js';`,
  'game/systems/move.ts': `
    import { ECSSystem } from 'retick';
    import type { Pathfinder } from '../pathfinder.js';
    import * as rules from '@/rules';
    import level from '../level.json';
    import { even } from '../even.js';
    @ECSSystem()
    export class Move {
      constructor(private readonly paths: Pathfinder) {}
      update(tick: number): unknown {
        const COLOUR = 'SECRET RULE';
        return [rules.SPEED, rules.TABLE, rules.Team.Red, level.walls, even(tick), COLOUR];
      }
    }
    export const COLOUR = 'blue';`,
  'game/systems/plain.js': `
    import { drag } from 'linked';
    import { legacy } from 'commonjs';
    export default class Plain { update() { return drag * legacy + \`two
lines\`; } }
    Plain.phase = 'simulateA';`,
  'game/pathfinder.ts': 'export class Pathfinder { steps = 8; }',
  'game/rules.ts': `
    export const SPEED = 3;
    export const FONT = 'serif';
    export enum Team { Red = 1 }
    export const TABLE: number[] = [];
    for (let i = 0; i < 4; i++) TABLE.push(i);
    function extend(by: number) { TABLE[0] += by; }
    extend(5);
    export function drawTable() { return TABLE.join(' and '); }`,
  'game/level.json': '{ "walls": [1, 2] }',
  'game/even.ts': `import { odd } from './odd.js'; export const even = (n: number): boolean => n === 0 || odd(n - 1);`,
  'game/odd.ts': `import { even } from './even.js'; export function odd(n: number) { return n !== 0 && even(n - 1); }`,
  'game/factory.ts': `
    export function makeSystem(speed: number) { return class { update() { return speed * 2; } }; }
    export const Fast = makeSystem(9);`,
  'game/extras.ts': `
    import { Signal } from 'retick';
    export class Weather { name = 'weather'; simulateA() { return 'rain'; } }
    export class Taunt extends Signal<object> { static loudness = 1; }
    export class Minimap { name = 'minimap'; sync() {} }
    export class Trails { name = 'trails'; harvest() {} sync() {} }
    export class Console { static methods = { score: { args: [] } }; name = 'console'; score() {} }`,
  'game/setup.ts': `
    const COINS = 10;
    export function setup() { if (COINS > 0) throw new Error('SECRET SETUP'); }
    export const title = () => 'Coins';`,
  'game/view.ts': `import { systems } from './index.js'; export const draw = () => systems.length + ' systems';`,
  'node_modules/installed/package.json': '{ "name": "installed", "type": "module", "exports": "./index.js" }',
  'node_modules/installed/index.js': `export class Gravity { update() { return 9.8; } } export const unused = 1;`,
  'node_modules/commonjs/package.json': '{ "name": "commonjs" }',
  'node_modules/commonjs/index.js': `exports.legacy = require('./inner.js');`,
  'node_modules/commonjs/inner.js': 'module.exports = 11;',
  'workspace/package.json': '{ "name": "linked", "type": "module", "exports": "./index.js" }',
  'workspace/index.js': 'export const drag = 0.5;',
};

export function writeProject(files: Files): string {
  const root = tempDirInProject(files);
  mkdirSync(join(root, 'node_modules'), { recursive: true });
  if ('workspace/index.js' in files && !('node_modules/linked/index.js' in files))
    symlinkSync(join(root, 'workspace'), join(root, 'node_modules/linked'));
  return root;
}

export function edited(files: Files, path: string, before: string, after: string): Files {
  assert.ok(files[path].includes(before), `${path} has no ${before}`);
  return { ...files, [path]: files[path].replace(before, after) };
}

/** The id of a module's rules, or of its export `game`, as the referee's thread would load it. */
export async function idInNode(root: string, entry = 'game/index.ts'): Promise<string | undefined> {
  const exports = await loadModule(join(root, entry));
  return rulesIdOf((exports.game ?? exports) as GameRules);
}
