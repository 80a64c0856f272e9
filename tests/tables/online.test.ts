import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type ECSRunner, Replay, ReplayRecorder, verifyReplay } from 'retick';
import { simulateMatch, type VirtualMatch } from 'retick/testing';
import { parseDesyncReport } from '../../ts/network/desync/desync-report.js';
import { explainDesync } from '../../ts/network/desync/explain.js';
import { describePlace } from '../../ts/simulation/state/places.js';
import { system } from '../core/harness.js';
import * as game from './game.js';
import { createRunner, Order, Orders } from './gen/core.js';
import { idsOf } from './support.js';

function inputs(tick: number, addRPC: ECSRunner['addRPC']): void {
  if (tick % 5 === 0) addRPC(Order, { kind: (tick * 7) % 11, at: tick % 251 });
}

test('a late joiner and a replica get the table from the checkpoint and the referee, and keep up', async () => {
  const report = await simulateMatch({
    game,
    inputs,
    roundTripMs: 120,
    referee: true,
    room: { replicasOnly: false, checkpointIntervalTicks: 60 },
    async script(match: VirtualMatch) {
      await match.join();
      await match.join();
      await match.run(3000);
      const late = await match.join();
      assert.ok(late.runner.Simulation.verifiedTick >= 60, 'it starts from a checkpoint');
      assert.ok(late.runner.get(Orders).length >= 7);
      const replica = await match.join({ replica: true });
      await match.run(3000);
      const shown = replica.runner.get(Orders);
      assert.ok(idsOf(shown).length >= 7 && idsOf(shown).every((id) => id > 0));
      assert.ok(shown.unsafe.bribe.subarray(0, shown.length).every((bribe) => bribe === 7));
    },
  });
  assert.ok(report.activity.rollbacks > 20);
});

test('a desync report names the table, the row and the field', async () => {
  const gameWith = (cost: number) => ({
    ...game,
    systems: [
      ...game.systems,
      system((tick, runner) => tick === 100 && runner.get(Orders).set(2, { cost }), 'Haggle'),
    ],
  });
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
      await match.join({ game: gameWith(2) });
      await match.run(4000);
    },
  });
  const { system: culprit, differences } = await explainDesync(parseDesyncReport(files[0]), gameWith(1));
  const found = differences.map((place) => [describePlace(place), place.here, place.there]);
  assert.deepEqual([culprit, found], ['Haggle', [['row 2, Orders.cost', 1, 2]]]);
});

test('a replay with a table verifies, also once the reserve has been raised', async () => {
  const runner = await createRunner({ systems: game.systems, config: game.config, drainInputs: inputs });
  const recorder = new ReplayRecorder(runner);
  runner.step(200);
  const replay = Replay.parse(recorder.bytes());
  const tables = game.schema.tables?.map((table) => ({ ...table, reserve: table.reserve + 100 }));
  for (const schema of [game.schema, { ...game.schema, tables }]) {
    const { mismatch, hashes } = await verifyReplay(replay, { ...game, schema });
    assert.deepEqual([mismatch, hashes > 1], [undefined, true]);
  }
  assert.ok(runner.get(Orders).length >= 7);
});
