import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AbstractInputProvider, CSystem, type RunIf, type SystemClass } from 'retick';
import { simulateMatch, syncTest } from 'retick/testing';
import { createRunner, Match, Pause, schema } from './gen/core.js';

const playing: RunIf = (state) => !state.get(Match).paused;

class PauseSystem {
  static readonly inject = [AbstractInputProvider, Match];
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly match: Match,
  ) {}

  update(tick: number): void {
    this.match.ticksSeen++;
    for (const { data } of this.inputs.collectTickRPCs(tick, Pause)) this.match.paused = data.paused;
  }
}

function clockIf(runIf: unknown): SystemClass {
  return class Clock {
    static readonly inject = [Match];
    static readonly runIf = runIf as RunIf;
    constructor(private readonly match: Match) {}

    update(): void {
      this.match.ticksPlayed++;
    }
  };
}

test('a system is skipped from the tick on which an earlier one pauses, until it resumes', async () => {
  const runner = await createRunner({ systems: [PauseSystem, clockIf(playing)], development: true });
  runner.step(3);
  runner.addRPC(Pause, { paused: true });
  runner.step(4);
  assert.equal(runner.get(Match).ticksPlayed, 3);
  runner.addRPC(Pause, { paused: false });
  runner.step(2);
  assert.deepEqual([runner.get(Match).ticksPlayed, runner.get(Match).ticksSeen], [5, 9]);
});

test("a subsystem's runIf governs its simulating hooks, and not its methods or other hooks", async () => {
  const calls: string[] = [];
  class Stage {
    static readonly runIf: RunIf = ({ tick }) => tick === 2;
    static readonly methods = { pause: { input: Pause } };
    readonly name = 'stage';
    simulateA = () => void calls.push('A');
    simulateB = () => void calls.push('B');
    harvest = () => void calls.push('harvest');
    pause = () => void calls.push('pause');
  }
  const runner = await createRunner({ systems: [], subsystems: [Stage] });
  runner.addRPC(Pause);
  runner.step(2);
  assert.deepEqual(calls, ['pause', 'harvest', 'A', 'B', 'harvest']);
});

test('pauses survive rollbacks, online and in the sync test', async () => {
  const game = { schema, systems: [PauseSystem, clockIf(playing)] };
  const inputs = (tick, addRPC, { random }) => tick % 7 === 0 && addRPC(Pause, { paused: random() < 0.5 });
  await syncTest({ game, inputs, ticks: 60 });
  const { activity } = await simulateMatch({ game, inputs, players: 2, seconds: 3, faults: [] });
  assert.ok(activity.rollbacks > 0);
});

test('the sync test and the development checks blame the system for its runIf', async () => {
  let calls = 0;
  await assert.rejects(syncTest({ game: { schema, systems: [clockIf(() => calls++ % 2 === 0)] } }), {
    code: 'RerunDiffers',
    system: 'Clock',
  });
  const warnings: string[] = [];
  const runner = await createRunner({
    systems: [clockIf(() => Math.random() < 2)],
    development: true,
    onWarning: ({ message }) => warnings.push(message),
  });
  runner.step();
  assert.match(warnings.join(), /Clock: calls Math.random/);
});

test('a runIf that could not work is refused by name', async () => {
  class Forgetful {
    runIf = playing;
    update(): void {}
  }
  class Generated extends CSystem {
    static override readonly systemName = 'Generated';
    static readonly runIf = playing;
  }
  const create = (Kind: SystemClass) => createRunner({ systems: [Kind] });
  await assert.rejects(create(clockIf(undefined)), /Clock.runIf must be a function/);
  await assert.rejects(create(clockIf(async () => true)), /Clock.runIf is async/);
  await assert.rejects(create(Forgetful), /Forgetful.runIf must be static/);
  const runner = await create(clockIf(() => undefined));
  assert.throws(() => runner.get(Generated), /in a class that extends it/);
  assert.throws(() => runner.step(), /Clock.runIf must return true or false, not undefined/);
});
