import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { ECSRunner, Replay, ReplayRecorder, type RunnerOptions, verifyReplay } from 'retick';
import { RelevanceSet, Snapshot } from 'retick/replication';
import { simulateMatch, syncTest } from 'retick/testing';
import { parseSchema } from '../../schema/index.js';
import { parseDesyncReport } from '../../ts/network/desync/desync-report.js';
import { explainDesync } from '../../ts/network/desync/explain.js';
import { describePlace } from '../../ts/simulation/state/places.js';
import { ManualProvider, system } from '../core/harness.js';
import * as game from './game.js';
import { Ledger } from './game.js';
import { Deposit, LedgerState } from './gen/core.js';

const YAML = readFileSync(new URL('ecs.yaml', import.meta.url), 'utf8');

function inputs(tick: number, addRPC: ECSRunner['addRPC']): void {
  if (tick % 5 === 0) addRPC(Deposit, { amount: tick % 251 });
}

const open = (options: Partial<RunnerOptions & { schema: typeof game.schema }> = {}): Promise<ECSRunner> =>
  ECSRunner.create({ ...game, drainInputs: inputs, ...options });

const amountsOf = (runner: ECSRunner): number[] => runner.get(Ledger).amounts;

const plus = (update: (tick: number, ledger: Ledger) => unknown, name?: string) => ({
  ...game,
  systems: [...game.systems, system((tick, runner) => void update(tick, runner.get(Ledger)), name)],
});

test('a late input rolls it back, and the hash covers it', async () => {
  const inputProvider = new ManualProvider();
  const runner = await open({ inputProvider, development: true });
  inputProvider.join(1, 0);
  inputProvider.send(4, 0, Deposit, { amount: 4 });
  runner.step(6);
  inputProvider.send(2, 0, Deposit, { amount: 2 });
  runner.step(0);
  assert.deepEqual(amountsOf(runner), [7, 2, 4]);

  const hashes = new Set<string>();
  for (const amounts of [[], [0], [0, 0], [0, 0, 0, 0], [0, 0, 0, 0, 0]]) {
    const { Simulation } = await open({ setup: (made) => (made.get(Ledger).amounts = amounts) });
    hashes.add(Simulation.hashAt(0));
  }
  assert.equal(hashes.size, 5);
});

test('equal bytes have equal hashes, whatever was saved before', async () => {
  const hashAfter = async (first: number[]): Promise<string> => {
    const script = system((tick, runner) => (runner.get(Ledger).amounts = tick === 1 ? first : [1]));
    const runner = await open({ systems: [script], setup: (made) => made.get(Ledger) });
    runner.step(2);
    return runner.Simulation.hashAt(2);
  };
  assert.equal(await hashAfter([9, 9, 9, 9]), await hashAfter([]));
});

test('late joiners, the referee and repairs get it, and a replica does not', async () => {
  const report = await simulateMatch({
    game,
    inputs,
    roundTripMs: 120,
    referee: true,
    room: { replicasOnly: false, checkpointIntervalTicks: 60 },
    async script(match) {
      await match.join();
      await match.join();
      await match.run(3000);
      const late = await match.join();
      assert.ok(late.runner.Simulation.verifiedTick >= 60 && amountsOf(late.runner).length > 10);
      const replica = await match.join({ replica: true });
      await match.run(2000);
      assert.deepEqual(amountsOf(replica.runner), [7]);
    },
  });
  assert.ok(report.activity.rollbacks > 20);
});

test('a desync report names it and the system, though no column differs yet', async () => {
  const gameWith = (amount: number) =>
    plus((tick, ledger) => tick === 100 && (ledger.amounts[0] = amount), 'Embezzle');
  const files: Uint8Array[] = [];
  await simulateMatch({
    game: gameWith(1),
    inputs,
    room: { hashIntervalTicks: 1 },
    throwOnFailure: false,
    hooks: { onDesyncReport: (_ctx, { bytes }) => files.push(bytes) },
    async script(match) {
      await match.join();
      await match.join();
      const { runner } = await match.join({ game: gameWith(2) });
      const loads: number[] = [];
      runner.Simulation.onStateLoaded.subscribe((tick) => loads.push(tick));
      await match.run(4000);
      assert.ok(
        loads.some((tick) => tick >= 100),
        'it is repaired',
      );
    },
  });
  const { system: culprit, differences } = await explainDesync(parseDesyncReport(files[0]), gameWith(1));
  assert.deepEqual([culprit, differences.map(describePlace)], ['Embezzle', ['LedgerState.$bytes']]);
  assert.match(String(differences[0].here), /^\d+ bytes with digest [0-9a-f]{16}$/);
  assert.ok(differences[0].writers.includes('Embezzle'));
});

test('the sync test passes, and names a system or a view that changes it unsoundly', async () => {
  await syncTest({ game, inputs, ticks: 100 });
  let calls = 0;
  await assert.rejects(syncTest({ game: plus((_, ledger) => (ledger.amounts[0] = calls++), 'Forgetful') }), {
    code: 'RerunDiffers',
    system: 'Forgetful',
    field: 'LedgerState.$bytes',
  });
  await assert.rejects(syncTest({ game, view: (runner) => amountsOf(runner).push(1) }), {
    code: 'WriteOutsideTick',
    field: 'LedgerState.$bytes',
  });
});

test('a replay verifies, and one from another version says what to install', async () => {
  const runner = await open();
  const recorder = new ReplayRecorder(runner, { checkpointIntervalTicks: 60 });
  runner.step(200);
  const replay = Replay.parse(recorder.bytes());
  const grown = parseSchema(YAML.replace('sum:', 'spare: uint8, sum:').replace('400', '800'));
  for (const schema of [game.schema, grown]) {
    const { mismatch, hashes } = await verifyReplay(replay, { ...game, schema });
    assert.deepEqual([mismatch, hashes > 1], [undefined, true]);
  }
  await assert.rejects(verifyReplay(replay, { ...game, schema: parseSchema(YAML.replace('2.1', '3.0')) }), {
    code: 'GameMismatch',
    message: /played with @acme\/ledger@2\.1, and this game has @acme\/ledger@3\.0\. Install the former/,
  });
});

test('snapshots hold it, in setup and after it', async () => {
  const source = await open();
  source.step(12);
  const snapshot = Snapshot.capture(source);
  assert.deepEqual(amountsOf(await open({ setup: (runner) => snapshot.restore(runner) })), [7, 5, 10]);
  const early = await open({
    systems: [],
    setup: (runner) => [snapshot.restore(runner), runner.get(Ledger)],
  });
  assert.deepEqual(amountsOf(early), [7, 5, 10]);

  const runner = await open({
    setup(made) {
      amountsOf(made).push(1);
      snapshot.restore(made, { mode: 'merge' });
    },
  });
  assert.deepEqual(amountsOf(runner), [7, 1]);
  snapshot.restore(runner);
  assert.deepEqual(amountsOf(runner), [7, 5, 10]);
  for (const part of [{ viewer: 0 }, { relevant: new RelevanceSet(source, []) }]) {
    Snapshot.capture(source, part).restore(runner);
    assert.deepEqual(amountsOf(runner), [7]);
  }
});

test('a snapshot from another version is refused whole, unless it is dropped', async () => {
  const source = await open();
  source.step(12);
  const snapshot = Snapshot.capture(source);
  const runner = await open({ schema: parseSchema(YAML.replace('2.1', '3.0')) });
  runner.step(5);
  assert.throws(() => snapshot.restore(runner), {
    code: 'SnapshotLoss',
    message: /Install @acme\/ledger@2\.1,/,
  });
  assert.deepEqual(amountsOf(runner), [7, 5]);
  snapshot.restore(runner, { dropped: ['LedgerState'] });
  assert.deepEqual([runner.Simulation.tick, amountsOf(runner)], [12, [7]]);
});

test('a tick that throws, or saves too much, is undone in it too', async () => {
  const overflow = await open(plus((tick, ledger) => tick === 3 && (ledger.amounts.length = 401)));
  assert.throws(() => overflow.step(3), {
    code: 'OutsideStateFull',
    message: 'Ledger.save failed on tick 3: LedgerState saved 401 bytes, and its $reserve is 400.',
  });
  const thrower = await open(plus((_, ledger) => ledger.amounts.push(1) && assert.fail('No')));
  assert.throws(() => thrower.step(), { code: 'SystemFailed' });
  assert.deepEqual([amountsOf(overflow), amountsOf(thrower)], [[7], [7]]);
});

test('a load that throws stops the runner, and a disposed runner frees it', async () => {
  const inputProvider = new ManualProvider();
  const runner = await open({ inputProvider });
  runner.step(4);
  let disposals = 0;
  Object.assign(runner.get(Ledger), { load: () => assert.fail('Torn'), dispose: () => disposals++ });
  inputProvider.join(2, 0);
  assert.throws(() => runner.step(), { message: 'Ledger.load failed on tick 1: Torn' });
  assert.equal(runner.Simulation.tick, 1);
  runner.dispose();
  runner.dispose();
  assert.equal(disposals, 1);
});

test('mistakes in using it are named', async () => {
  const asking = (Kind: never) => open({ setup: (runner) => runner.get(Kind) });
  await assert.rejects(asking(LedgerState as never), /LedgerState lacks save or load/);
  await assert.rejects(asking(class Twin extends Ledger {} as never), /Ledger and Twin are both LedgerState/);
  const late = await open({ systems: [] });
  assert.throws(() => late.get(Ledger), { code: 'StateFixed' });
  const runner = await open();
  runner.get(Ledger).save = () => [1] as never;
  assert.throws(() => runner.step(), /Ledger.save must return a Uint8Array/);
  assert.throws(() => parseSchema('outsideState: { A: {} }'), /"A" has no reserve/);
  assert.throws(
    () => parseSchema('outsideState: { A: { $reserve: 1, $library: x } }'),
    /a name and a version/,
  );
});
