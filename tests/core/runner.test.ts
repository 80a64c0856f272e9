import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  AbstractInputProvider,
  computeStateHash,
  ECSConfig,
  EntitiesManager,
  LocalInputProvider,
  Prefab,
  PRNG,
  type ECSRunner,
  type SystemFailure,
} from 'retick';
import { Hit, Match, Position, Push } from './gen/core.js';
import { localGame, manualGame, system } from './harness.js';

/** Changes much and then throws on tick 3, unless that tick has a push. */
const fragile = system((tick, runner) => {
  runner.get(Match).round = tick;
  if (tick !== 3) return;
  runner
    .get(EntitiesManager)
    .createEntity(Prefab.create().with(Position, { x: runner.get(PRNG).getFloat() }));
  runner.get(Hit).emit(tick, { victim: -1, damage: 1 });
  if (runner.get(AbstractInputProvider).collectTickRPCs(tick, Push).length === 0) throw new Error('no push');
}, 'Fragile');

test('a predicted tick that throws is undone, and waits for its real inputs', async () => {
  const { runner, provider, simulation, entities } = await manualGame({ systems: [fragile] });
  const hits: number[] = [];
  runner.get(Hit).Predicted.subscribe(({ tick }) => hits.push(tick));
  runner.step(5);
  assert.deepEqual([simulation.tick, simulation.canAdvance, entities.count, hits], [2, false, 0, []]);
  assert.equal(computeStateHash(simulation.mem.buffer), simulation.hashAt(2));
  provider.send(3, 0, Push, {});
  runner.step(2);
  assert.deepEqual([simulation.tick, entities.count, hits], [5, 1, [3]]);
});

test('a re-simulation that throws keeps later predictions open', async () => {
  const { runner, provider, simulation } = await manualGame({ systems: [fragile] });
  const heard: string[] = [];
  for (const stream of ['Predicted', 'Cancelled'] as const)
    runner.get(Hit)[stream].subscribe(() => heard.push(stream));
  const push = provider.send(3, 0, Push, {});
  runner.step(5);
  simulation.removeInput(push);
  runner.step(0);
  assert.equal(simulation.tick, 2);
  provider.send(3, 1, Push, {});
  runner.step(0);
  assert.deepEqual([simulation.tick, heard], [5, ['Predicted']]);
});

test('a verified tick that throws stops the runner, and names tick and system once', async () => {
  const failures: SystemFailure[] = [];
  const { runner, simulation } = await manualGame({
    systems: [fragile],
    onError: (failure) => failures.push(failure),
  });
  runner.step(5);
  simulation.seal(10);
  runner.step(5);
  runner.step(5);
  assert.deepEqual(failures, [{ tick: 3, system: 'Fragile', error: new Error('no push') }]);
  assert.deepEqual([simulation.verifiedTick, runner.get(Match).round], [2, 2]);
});

test('the simulation waits at the end of its window', async () => {
  const { runner, simulation } = await manualGame({ config: { predictionWindow: 8 } });
  runner.step(20);
  assert.equal(simulation.tick, 8);
  simulation.seal(3);
  runner.step(20);
  assert.deepEqual([simulation.tick, simulation.verifiedTick], [11, 3]);
  assert.throws(() => simulation.rollBackTo(2), { code: 'NotInHistory' });
  assert.throws(() => simulation.hashAt(12), { code: 'NotInHistory' });
});

test('update keeps time after start, and does not race after a long pause', async () => {
  const { runner, simulation } = await localGame({ config: { fps: 50 } });
  runner.update(50);
  assert.deepEqual(
    [simulation.tick, simulation.interpolationFactor, runner.config.frameLength],
    [2, 0.5, 20],
  );
  runner.update(3_600_000);
  assert.equal(simulation.tick, 52);
  assert.throws(() => runner.update(NaN), { code: 'BadValue' });
  runner.dispose();
  runner.update(100);
  assert.equal(simulation.tick, 52);
  assert.throws(() => runner.step(), { code: 'Disposed' });
});

test('a helper class is built once and shared', async () => {
  class Dice {
    static readonly inject = [PRNG, ECSConfig];
    constructor(
      readonly prng: PRNG,
      readonly config: ECSConfig,
    ) {}
  }
  class Base {
    static readonly inject = [Dice, AbstractInputProvider];
    constructor(
      readonly dice: Dice,
      readonly inputs: AbstractInputProvider,
    ) {}
    update(): void {}
  }
  class Derived extends Base {}
  const { runner } = await localGame({ systems: [Base, Derived] });
  assert.equal(runner.get(Derived).dice, runner.get(Base).dice);
  assert.equal(runner.get(Dice).config, runner.config);
  assert.equal(runner.get(Base).inputs, runner.get(LocalInputProvider));
});

test('each mistake in wiring is named', async () => {
  class Undeclared {
    constructor(readonly prng: PRNG) {}
    update(): void {}
  }
  class Circular extends Undeclared {
    static readonly inject = [Circular];
  }
  class Foreign extends Position {}
  Object.defineProperty(Foreign, 'schemaName', { value: 'Foreign' });
  await assert.rejects(localGame({ systems: [Undeclared] }), {
    code: 'BadDependency',
    message: /Undeclared.*static inject/,
  });
  await assert.rejects(localGame({ systems: [Circular] }), { message: /Circular → Circular/ });
  await assert.rejects(localGame({ systems: [PRNG as never] }), { code: 'BadSystem' });
  await assert.rejects(localGame({ setup: (runner: ECSRunner) => runner.get(Foreign) }), {
    code: 'NotInSchema',
  });
  const inputProvider = new LocalInputProvider();
  await localGame({ inputProvider });
  await assert.rejects(localGame({ inputProvider }), { message: /serves one runner/ });
});

test('each mistake in the config is named', async () => {
  const mistakes = [
    { maxEntities: 0 },
    { maxEntities: 2 ** 22 + 1 },
    { maxPlayers: 256 },
    { fps: 0 },
    { fps: '60' },
    { seed: [1] },
    { seed: NaN },
    { maxEntites: 5 },
    { frameLength: 33 },
  ];
  for (const config of mistakes) {
    assert.throws(() => new ECSConfig(config as never), {
      code: 'BadConfig',
      message: new RegExp(`config.${Object.keys(config)[0]} `),
    });
  }
  await assert.rejects(localGame({ config: { maxEntities: 2 ** 22 } }), { code: 'WorldTooLarge' });
});

test('the generator is xoshiro128** on the seed, and its integers have no bias', async () => {
  const seed = new Uint8Array(Uint32Array.of(1, 2, 3, 4).buffer);
  const prng = (await localGame({ config: { seed } })).runner.get(PRNG);
  // The first output is rotl(2 * 5, 7) * 9, and the update then leaves the second word zero.
  assert.deepEqual([prng.getUint32(), prng.getFloat()], [11520, 0]);

  // Taking the remainder would put half of these in the first third.
  const draws = Array.from({ length: 30_000 }, () => prng.getRandomInt(0, 3 * 2 ** 30));
  assert.ok(Math.abs(draws.filter((draw) => draw < 2 ** 30).length - 10_000) < 400);
  assert.ok(Math.abs(draws.filter((draw) => draw % 3 === 0).length - 10_000) < 400);
  const faces = new Set(Array.from({ length: 200 }, () => prng.getRandomIntInclusive(-1, 4)));
  assert.deepEqual([...faces].sort(), [-1, 0, 1, 2, 3, 4]);
  assert.equal(prng.getRandomInt(5, 5), 5);
  assert.throws(() => prng.getRandomInt(5, 4), { code: 'BadValue' });

  const firstDraw = async (config: { seed: number | Uint8Array }) =>
    (await localGame({ config })).runner.get(PRNG).getUint32();
  const firsts = await Promise.all([0, 1, 2, new Uint8Array(16)].map((other) => firstDraw({ seed: other })));
  assert.equal(new Set([0, ...firsts]).size, 5);
});

test('a frame stamped before the last one counts as no time', async () => {
  const { runner } = await localGame({ config: { fps: 50 } });
  runner.update(-0.5);
  runner.update(-100);
  runner.update(40);
  assert.equal(runner.Simulation.tick, 2);
});

test("a misspelt or misplaced option is refused, but not what else a game's module exports", async () => {
  const refusal = (message: RegExp): object => ({ code: 'UnknownOption', message });
  await assert.rejects(localGame({ drainInput() {} } as object), refusal(/"drainInput".*"drainInputs"/));
  await assert.rejects(localGame({ fps: 30 } as object), refusal(/"fps".*"config.fps"/));
  assert.throws(() => new ECSConfig({ maxEntites: 5 } as object), /Did you mean "maxEntities"/);
  const exported = { referee: {}, GRAVITY: 9, fps: 30, SIGNALS: [] };
  const { runner } = await localGame({ ...exported, config: { fps: 30 } });
  assert.equal(runner.config.fps, 30);
});
