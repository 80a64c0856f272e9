import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { DrainInputs } from 'retick';
import type { RoomHooks } from 'retick/server';
import { MemoryDirectory } from '../../relay-server/cluster/memory-directory.js';
import type { RelayCoreOptions } from '../../relay-server/core/relay-core.js';
import { Move, Player, Tap } from './game/gen/core.js';
import { FIRST_URL, type LabClient, RefereeLab } from './lab.js';

const SECOND_URL = 'ws://b.invalid/';

/** Two relays, and a replica that walks and taps in a room on the first. The match ends on tick 900. */
async function startMatch(): Promise<{
  lab: RefereeLab;
  client: LabClient;
  beats: unknown[];
  results: unknown[];
}> {
  const [beats, results]: unknown[][] = [[], []];
  const hooks: RoomHooks = {
    onTick: (ctx, tick) => tick === 899 && ctx.endMatch(),
    onVerifiedSignal: (_ctx, { name, data }) => name === 'Beat' && beats.push(data.count),
    onFinalState: (_ctx, { result }) => results.push(result),
  };
  let directory!: MemoryDirectory;
  const optionsAt = (url: string): Partial<RelayCoreOptions> => ({
    hooks,
    room: { replicasOnly: true, checkpointIntervalTicks: 100 },
    cluster: { directory, url },
  });
  const lab = new RefereeLab((clock) => ((directory = new MemoryDirectory(clock)), optionsAt(FIRST_URL)));
  lab.addRelay(SECOND_URL, optionsAt(SECOND_URL));
  await lab.run(2500);
  let count = 0;
  const drainInputs: DrainInputs = (_tick, addRPC) => {
    addRPC(Move, { x: 1, y: 0 });
    addRPC(Tap, { count: ++count });
  };
  const client = await lab.join({ drainInputs });
  await lab.run(5400);
  return { lab, client, beats, results };
}

const ALL_BEATS = Array.from({ length: 90 }, (_, index) => index + 1);

test('a room that is handed to another relay keeps its replicas, and loses no signal or input', async () => {
  const { lab, client, beats, results } = await startMatch();
  const drained = lab.core.drain(5000);
  await lab.run(12_000);
  await drained;
  assert.deepEqual([lab.core.rooms.size, client.runner.Simulation.tick, results], [0, 900, [{ beats: 90 }]]);
  assert.deepEqual(
    [beats, client.beats, lab.truth.get(900)?.players[0].outOfOrder],
    [ALL_BEATS, ALL_BEATS, 0],
  );
});

test('when a relay dies, all that its replica was told stays true at the next, and no input is lost', async () => {
  const { lab, client, results } = await startMatch();
  const tapsBefore = client.runner.get(Player).taps[0];
  const told = new Map([...lab.truth].filter(([tick]) => tick <= client.runner.Simulation.tick));
  assert.ok(
    told.size > (lab.core.rooms.get('den')?.storedTick ?? NaN) + 30,
    'The last store should be a while ago',
  );
  const loadedTicks: number[] = [];
  client.runner.Simulation.onStateLoaded.subscribe((tick) => loadedTicks.push(tick));
  lab.killRelay();
  await lab.run(30_000);
  assert.deepEqual(
    [client.runner.Simulation.tick, client.stats.refusedDeltas, results],
    [900, 0, [{ beats: 90 }]],
  );
  assert.ok(
    loadedTicks.length > 0 && Math.min(...loadedTicks) >= told.size,
    `It went back to ${loadedTicks[0]}`,
  );
  for (const [tick, world] of told) assert.deepEqual(lab.truth.get(tick), world);
  assert.deepEqual([client.beats, lab.truth.get(900)?.players[0].outOfOrder], [ALL_BEATS, 0]);
  assert.ok(client.runner.get(Player).taps[0] > tapsBefore + 300, 'Its inputs have stopped');
});
