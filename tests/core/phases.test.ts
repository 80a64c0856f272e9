import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  EntitiesManager,
  Prefab,
  PRNG,
  type Boundary,
  type Harvest,
  type RPCMeta,
  type SimulateA,
  type Subsystem,
} from 'retick';
import { Match, Position, Push, Velocity } from './gen/core.js';
import { localGame, manualGame, system } from './harness.js';

function tracer(name: string, trace: string[]) {
  return class implements Subsystem {
    readonly name = name;
    simulateA = () => void trace.push(`${name}.A`);
    simulateB = () => void trace.push(`${name}.B`);
    harvest = () => void trace.push(`${name}.harvest`);
    boundary = () => void trace.push(`${name}.boundary`);
    sync = () => void trace.push(`${name}.sync`);
  };
}

class Physics implements Subsystem {
  static readonly inject = [Match];
  static readonly methods = { roundPlus: { args: ['number'] }, cheat: { args: [] }, push: { input: Push } };
  readonly name = 'physics';
  constructor(private readonly match: Match) {}
  roundPlus(extra: number): number {
    return this.match.round + extra;
  }
  cheat(): void {
    this.match.round++;
  }
  push({ force }: { force: number }, meta: RPCMeta): void {
    this.match.round += force + meta.playerSlot;
  }
}

test('phases run in order, and re-simulation skips harvest and sync', async () => {
  const trace: string[] = [];
  const [one, two] = [tracer('one', trace), tracer('two', trace)];
  const late = Object.assign(
    system(() => trace.push('system.B')),
    { phase: 'simulateB' as const },
  );
  const { runner, simulation } = await manualGame({
    systems: [late, system(() => trace.push('system.A'))],
    subsystems: [one, two, one],
  });
  const simulate = ['system.A', 'one.A', 'two.A', 'system.B', 'one.B', 'two.B'];
  const boundary = ['one.boundary', 'two.boundary'];
  const newTick = [...simulate, 'one.harvest', 'two.harvest', ...boundary];
  runner.step(2);
  assert.deepEqual(trace.splice(0), [...newTick, ...newTick, 'one.sync', 'two.sync']);
  simulation.rollBackTo(1);
  simulation.reconcile();
  assert.deepEqual(trace, [...simulate, ...boundary]);
});

test('orphans are alive in harvest and retired before the boundary hook', async () => {
  const alive: boolean[] = [];
  class Dropper implements Subsystem {
    static readonly inject = [EntitiesManager];
    readonly name = 'dropper';
    constructor(private readonly entities: EntitiesManager) {}
    simulateA(phase: SimulateA): void {
      phase.get(EntitiesManager).retain(this.entities.createEntity());
      this.entities.release(0);
    }
    harvest = (phase: Harvest) => void alive.push(phase.get(EntitiesManager).isAlive(0));
    boundary = () => void alive.push(this.entities.isAlive(0));
  }
  (await localGame({ subsystems: [Dropper] })).runner.step();
  assert.deepEqual(alive, [true, false]);
});

test('a harvest that writes is refused by the types and, in development, at run time', async () => {
  class Meddler implements Subsystem {
    readonly name = 'meddler';
    harvest(phase: Harvest): void {
      // @ts-expect-error -- a singleton is read-only in harvest
      phase.get(Match).round = 9;
    }
  }
  const { runner } = await localGame({ subsystems: [Meddler], development: true });
  assert.throws(() => runner.step(), { code: 'WrongPhase', message: /meddler.harvest changed the state/ });
  assert.equal(runner.get(Match).round, 1);
});

test('a phase that is kept past its hook stops working', async () => {
  class Hoarder implements Subsystem {
    readonly name = 'hoarder';
    private kept?: SimulateA;
    simulateA = (phase: SimulateA) => void (this.kept = phase);
    boundary = (_phase: Boundary) => void this.kept?.get(PRNG);
  }
  const { runner } = await localGame({ subsystems: [Hoarder] });
  assert.throws(() => runner.step(), {
    code: 'WrongPhase',
    message: /simulateA phase was used during boundary/,
  });
});

test('subsystems are found by type and by name', async () => {
  const { runner } = await localGame({ subsystems: [Physics] });
  assert.ok(runner.subsystems.find(Physics) instanceof Physics);
  assert.equal(runner.subsystems.find('physics'), runner.get(Physics));
  assert.equal(runner.subsystems.find('audio'), undefined);
  await assert.rejects(localGame({ subsystems: [Physics, tracer('physics', [])] }), { code: 'BadSubsystem' });
});

test('dispatch checks its arguments', async () => {
  const { subsystems } = (await localGame({ subsystems: [Physics], development: true })).runner;
  assert.equal(subsystems.dispatch('physics', 'roundPlus', 2), 3);
  assert.throws(() => subsystems.dispatch('audio', 'play'), { code: 'UnknownSubsystem', message: /physics/ });
  assert.throws(() => subsystems.dispatch('physics', 'constructor'), { code: 'UnknownMethod' });
  for (const args of [[], ['2'], [1, 2]]) {
    assert.throws(() => subsystems.dispatch('physics', 'roundPlus', ...args), { code: 'BadArguments' });
  }
  for (const data of [undefined, 3, { force: '1' }, { force: NaN }, { force: 1, spin: 2 }]) {
    assert.throws(() => subsystems.dispatch('physics', 'push', data), { code: 'BadArguments' });
  }
  assert.throws(() => subsystems.dispatch('physics', 'cheat'), { code: 'WrongPhase' });
});

test('a dispatch that changes state travels as an input', async () => {
  const { runner, simulation } = await localGame({ subsystems: [Physics] });
  runner.subsystems.dispatch('physics', 'push', { force: 4 });
  assert.equal(runner.get(Match).round, 1);
  runner.step();
  assert.equal(runner.get(Match).round, 5);

  const remote = await manualGame({ subsystems: [Physics] });
  for (const entry of simulation.inputsAt(1)) remote.simulation.addInput(entry);
  remote.runner.step();
  assert.equal(remote.simulation.hashAt(1), simulation.hashAt(1));
});

test('declared writes give the same states, and development catches a false declaration', async () => {
  const move = () =>
    system((tick, runner) => {
      if (tick % 3 === 0)
        runner.get(EntitiesManager).createEntity(Prefab.create().with(Position).with(Velocity, { x: tick }));
      for (const [position, velocity] of runner.get(EntitiesManager).query([Position, Velocity]).items())
        position.x += velocity.x;
    }, 'Move');
  const declared = await manualGame({
    systems: [Object.assign(move(), { writes: [[Position, 'x']] })],
    development: true,
  });
  const undeclared = await manualGame({ systems: [move()] });
  for (const { runner, simulation } of [declared, undeclared]) {
    runner.step(10);
    simulation.rollBackTo(4);
    runner.step(1);
  }
  assert.deepEqual(declared.simulation.exportState(11), undeclared.simulation.exportState(11));

  const liar = await localGame({
    systems: [Object.assign(move(), { writes: [[Position, 'y']] })],
    development: true,
  });
  assert.throws(() => liar.runner.step(10), {
    code: 'UndeclaredWrite',
    message: /Move wrote entity 0, Position.x/,
  });
  await assert.rejects(localGame({ systems: [Object.assign(move(), { writes: [[Position, 'z']] })] }), {
    code: 'NoSuchField',
  });
});
