import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { ECSRunner, Replay, ReplayRecorder, verifyReplay } from 'retick';
import { Physics, Shape } from 'retick/physics3d';
import { Snapshot } from 'retick/replication';
import { simulateMatch, syncTest } from 'retick/testing';
import { parseSchema } from '../../schema/index.js';
import { RAPIER_PACKAGE, RAPIER_VERSION } from '../../schema/physics/rapier.js';
import * as all from './game.js';
import { RigidBody, Score, Transform3d } from './gen/core.js';
import { near, stage, terrain, v } from './stage.js';

const { schema, systems, setup, data, config, inputs, GROUND, WALKER, FIRST_LOOSE } = all;
const game = { schema, systems, setup, data, config };
const open = (options = {}) => ECSRunner.create({ ...game, drainInputs: inputs, ...options });
const hashOf = ({ Simulation }: ECSRunner) => Simulation.hashAt(Simulation.tick);
const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');

test('the sync test passes, with a view that queries', async () => {
  const view = (runner: ECSRunner) => {
    const physics = runner.get(Physics);
    physics.castShape(Shape.sphere(1), v(0, 9), v());
    physics.contactsOf(GROUND);
    physics.massOf(WALKER);
  };
  await syncTest({ game, inputs, view, ticks: 120, depth: 3 });
});

test('a runner that loads its state on every tick keeps the bits of one that never does', async () => {
  const [plain, loading] = [await open(), await open()];
  for (let tick = 0; tick < 400; tick++) {
    plain.step();
    loading.step();
    assert.equal(hashOf(loading), hashOf(plain), `tick ${tick}`);
    loading.Simulation.loadState(loading.Simulation.exportState());
    if (tick === 0) plain.Simulation.loadState(plain.Simulation.exportState());
  }
  assert.ok(plain.get(Score).sum > 500, `little happened: ${plain.get(Score).sum}`);
});

test('late joiners, the referee and a repaired client all agree', async () => {
  const report = await simulateMatch({
    game,
    inputs,
    roundTripMs: 100,
    referee: true,
    room: { checkpointIntervalTicks: 60 },
    throwOnFailure: false,
    async script(match) {
      const first = await match.join();
      await match.run(2500);
      const late = await match.join();
      await match.run(500);
      let repairs = 0;
      late.runner.Simulation.onStateLoaded.subscribe(() => repairs++);
      // A write from outside may be rolled back at once, so make it for a while.
      for (let i = 0; i < 20; i++) {
        if (repairs === 0) late.runner.get(RigidBody).unsafe.velocityY[FIRST_LOOSE] += 3;
        await match.run(17);
      }
      await match.run(3000);
      assert.ok(repairs > 0, 'it is repaired');
      const hashes = [first, late].map(({ runner: { Simulation } }) => {
        const seen = new Map<number, string>();
        Simulation.onVerified.subscribe((tick) => seen.set(tick, Simulation.hashAt(tick)));
        return seen;
      });
      await match.run(500);
      const [tick, hash] = [...hashes[0]][10];
      assert.equal(hashes[1].get(tick), hash);
    },
  });
  assert.ok(report.activity.rollbacks > 5, 'there were rollbacks');
});

test('a replay verifies, and a snapshot plays on as its source does', async () => {
  const source = await open();
  const recorder = new ReplayRecorder(source, { checkpointIntervalTicks: 60 });
  source.step(130);
  assert.equal((await verifyReplay(Replay.parse(recorder.bytes()), game)).mismatch, undefined);
  const snapshot = Snapshot.capture(source);
  const copy = await open({ setup: (runner) => snapshot.restore(runner) });
  for (const runner of [source, copy]) runner.step(60);
  assert.deepEqual(copy.get(Transform3d).unsafe, source.get(Transform3d).unsafe);
});

test("another Rapier's files say what to install, and a snapshot can go on without its bytes", async () => {
  const tables = schema.tables.map((table) =>
    table.outside
      ? {
          ...table,
          fields: [{ name: 'bytes_0_1_0', type: 'uint32' }],
          outside: { library: `${RAPIER_PACKAGE}@0.1.0` },
        }
      : table,
  );
  const source = await open({ schema: { ...schema, tables, hash: '0123456789abcdef' } });
  const recorder = new ReplayRecorder(source);
  source.step(100);
  const message = /@dimforge\/rapier3d-deterministic-compat@0\.1\.0/;
  await assert.rejects(verifyReplay(Replay.parse(recorder.bytes()), game), message);
  const [snapshot, runner] = [Snapshot.capture(source), await open()];
  assert.throws(() => snapshot.restore(runner), message);
  snapshot.restore(runner, { dropped: ['PhysicsWorld'] });
  for (const each of [source, runner]) each.step();
  near(
    runner.get(Transform3d).unsafe.positionY[FIRST_LOOSE],
    source.get(Transform3d).unsafe.positionY[FIRST_LOOSE],
  );
});

test('the version is the one that the package pins, and a schema can raise the reserve', () => {
  assert.equal(JSON.parse(read('../../package.json')).peerDependencies[RAPIER_PACKAGE], RAPIER_VERSION);
  const raised = parseSchema(`${read('ecs.yaml')}outsideState: { PhysicsWorld: { $reserve: 16000000 } }`);
  assert.deepEqual([raised.hash, raised.tables.at(-1).reserve], [schema.hash, 4_000_001]);
  assert.throws(
    () => parseSchema(`${read('ecs.yaml')}outsideState: { PhysicsWorld: { $library: a@1 } }`),
    /comes with physics3d/,
  );
});

test("a level's triangles are not in the state, and a save follows a level that has been edited", async () => {
  const before = await stage({}, { data });
  before.fixed(v(), Shape.mesh(data.level));
  const { id } = before.add(v(0, 1));
  before.step(200);
  assert.ok(before.runner.Simulation.exportState().length < 25_000, 'the state is small');
  const after = await stage({}, { data: { level: terrain(38, () => -2) } });
  after.runner.Simulation.loadState(before.runner.Simulation.exportState());
  after.step(120);
  near(after.runner.get(Transform3d).unsafe.positionY[id], -1.5);
});
