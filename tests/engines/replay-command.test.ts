import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { ECSRunner, type GameModule, ReplayRecorder } from 'retick';
import { rootDir } from '../../scripts/lib/project.js';
import { loadGame } from '../../ts/project/load-game.js';
import { type Outcome, runTypeScript } from '../support/process.js';
import { tempDirInProject, writeFiles } from '../support/temp-dir.js';

const generated = JSON.stringify(join(import.meta.dirname, 'sparks/gen/core.js'));

/** A game whose one system stores the value of an expression on each tick. Every engine must give its data one hash. */
const gameSource = (expression: string): string => `
  import { Pilot } from ${generated};
  export { schema } from ${generated};
  class AimSystem {
    static inject = [Pilot];
    constructor(private pilot: Pilot) {}
    update(tick: number) { this.pilot.aim[0] = ${expression}; }
  }
  export const data = { level: { name: 'ß', sizes: [0.1, -0, null], heights: Float32Array.of(0.1) } };
  export const systems = [AimSystem];`;

const cwd = tempDirInProject({
  'game.ts': gameSource('tick'),
  'node-only.ts': gameSource("tick >= 7 && typeof process === 'undefined' ? 0 : tick"),
  'throwing.ts': gameSource("tick < 3 ? tick : JSON.parse('')"),
});
const runner = await ECSRunner.create(await loadGame<GameModule>(join(cwd, 'game.ts')));
const recorder = new ReplayRecorder(runner);
runner.step(120);
writeFiles(cwd, { 'match.replay': recorder.bytes() });

function replay(args: string, env?: NodeJS.ProcessEnv): Promise<Outcome> {
  return runTypeScript([join(rootDir, 'ts/tools/cli/bin.ts'), 'replay', 'match.replay', ...args.split(' ')], {
    cwd,
    env,
  });
}

test('a replay is verified on every engine that is installed', async () => {
  const { status, stdout, stderr } = await replay('--game game.ts --engines all');
  assert.equal(status, 0, stdout + stderr);
  for (const engine of ['node', 'chromium', 'firefox', 'jsc'])
    assert.match(stdout, new RegExp(`${engine} +Verified`));
});

test('an engine that departs is named with the tick, even between two recorded hashes', async () => {
  const { status, stdout } = await replay('--game node-only.ts --engines node,jsc');
  assert.equal(status, 1);
  assert.match(stdout, /node +Verified.*\n +jsc +Differs from node at tick 7:/);
});

test('a system that throws is named', async () => {
  const { status, stdout } = await replay('--game throwing.ts --engines jsc --json');
  assert.equal(status, 1);
  assert.match(stdout, /"engine":"jsc".*"tick":3,"system":"AimSystem","error":"SyntaxError/);
});

test('a mistake is explained without a stack trace', async () => {
  const mistakes: [string, RegExp, NodeJS.ProcessEnv?][] = [
    ['--engines node', /--engines needs --game/],
    ['--game game.ts --engines firefx', /Unknown engine "firefx".*firefox/],
    ['--game game.ts --engines jsc', /jsc is not installed.*RETICK_JSC/, { PATH: '' }],
    ['--game game.ts --engines firefox', /firefox failed.*ENOENT/, { RETICK_FIREFOX: join(cwd, 'absent') }],
  ];
  for (const [args, message, env] of mistakes) {
    const { status, stderr } = await replay(args, env);
    assert.notEqual(status, 0);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /\n +at /);
  }
});
