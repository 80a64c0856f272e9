import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import type { DeterminismError, RunnerOptions, SystemClass } from 'retick';
import { MathOps } from 'retick/math';
import { system } from '../core/harness.js';
import * as game from '../replay/game.js';
import { Position } from '../replay/gen/core.js';
import { startGame } from '../replay/support.js';
import { gameWith, windSystem } from './broken-games.js';

async function warningsOf(
  extra: SystemClass,
  options: Partial<RunnerOptions> = {},
): Promise<DeterminismError[]> {
  const warnings: DeterminismError[] = [];
  const onWarning = (warning: DeterminismError): number => warnings.push(warning);
  const runner = await startGame({
    systems: gameWith(extra).systems,
    development: true,
    onWarning,
    ...options,
  });
  runner.step(60);
  return warnings;
}

const messagesOf = (warnings: DeterminismError[]): string[] => warnings.map(({ message }) => message);
const globals = (): unknown[] => [Math.random, Math.sin, Date, Date.now, Reflect.get(performance, 'now')];

describe('development mode', () => {
  it('names the first NaN or Infinity, and not those that follow from it', async () => {
    for (const value of [NaN, Infinity, -Infinity, 1e39]) {
      const warnings = await warningsOf(windSystem(21, () => value));
      const expected = `tick 21, WindSystem, entity 3, Velocity.x: became ${Math.fround(value)}.`;
      assert.deepEqual(messagesOf(warnings), [expected]);
      assert.deepEqual(
        [warnings[0].code, warnings[0].entity, warnings[0].field],
        ['NonFinite', 3, 'Velocity.x'],
      );
    }
  });

  it('blames no system for a NaN from setup', async () => {
    const setup: RunnerOptions['setup'] = (runner) => {
      game.setup(runner);
      runner.get(Position).unsafe.y[1] = NaN;
    };
    const [{ tick, system, entity }] = await warningsOf(
      windSystem(1, () => 0),
      { setup },
    );
    assert.deepEqual([tick, system, entity], [0, undefined, 1]);
  });

  const calls: Record<string, () => number> = {
    'Math.random': () => Math.random(),
    'Date.now': () => Date.now(),
    'new Date': () => new Date().getTime(),
    'performance.now': () => performance.now(),
    'Math.sin': () => Math.sin(1),
    'Math.hypot': () => Math.hypot(3, 4),
    'Math.pow': () => Math.pow(2, 0.5),
  };
  for (const [name, call] of Object.entries(calls)) {
    it(`reports ${name} once, with the line that called it`, async () => {
      const warnings = await warningsOf(windSystem(5, call));
      assert.equal(warnings.length, 1);
      assert.ok(warnings[0].message.startsWith(`tick 5, WindSystem: calls ${name}.`), warnings[0].message);
      assert.match(warnings[0].stack ?? '', /development\.test\.ts:\d+/);
    });
  }

  it('says nothing of exact math, of fixed dates, or of calls between ticks', async () => {
    const exact = windSystem(1, () => {
      assert.ok(new Date(5) instanceof Date);
      return Math.sqrt(Math.abs(MathOps.sin(2))) + MathOps.pow(2, 0.5) + new Date(5).getTime();
    });
    assert.deepEqual(await warningsOf(exact, { drainInputs: () => void (Math.random() + Date.now()) }), []);
  });

  it('leaves results as they are, and the globals as it found them, even after a throw', async () => {
    const before = globals();
    const failing = system((tick) => {
      assert.equal(Math.hypot(3, 4), 5);
      if (tick === 2) throw new Error('Out of fuel');
    });
    await assert.rejects(warningsOf(failing, { syncTest: true }), /failed on tick 2: Out of fuel/);
    assert.deepEqual(globals(), before);
    assert.equal(Object.hasOwn(performance, 'now'), false);
  });

  it('warns on the console by default', async (context) => {
    const warn = context.mock.method(console, 'warn', () => undefined);
    await warningsOf(
      windSystem(1, () => NaN),
      { onWarning: undefined },
    );
    assert.match(String(warn.mock.calls[0].arguments[0]), /Velocity\.x: became NaN/);
  });

  it('touches nothing when it is off', async () => {
    const before = globals();
    const checking = windSystem(1, () => {
      assert.deepEqual(globals(), before);
      return Math.random() * NaN;
    });
    assert.deepEqual(await warningsOf(checking, { development: false }), []);
  });
});
