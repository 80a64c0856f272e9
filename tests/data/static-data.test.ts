import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner, ReplayRecorder, type RunnerOptions, StaticData, verifyReplay } from 'retick';
import { simulateMatch, syncTest } from 'retick/testing';
import { system } from '../core/harness.js';
import * as game from './game.js';
import { Score } from './gen/core.js';

const Data = StaticData<typeof game.data>;
const cheat = { ...game, data: { ...game.data, stats: { bonus: 11 } } };
const tilesOf = (runner: ECSRunner) => runner.get(Data).get('level').tiles as Uint8Array;

function writing(cells: number, options: Partial<RunnerOptions>): Promise<ECSRunner> {
  const data = { level: { tiles: new Uint8Array(cells) } };
  const Vandal = system((tick, runner) => tick === 2 && (tilesOf(runner)[cells - 1] = 9), 'Vandal');
  return ECSRunner.create({ ...game, data, systems: [Vandal], ...options });
}

test('systems and setup read the data, which is typed, frozen and outside the state', async () => {
  const runner = await ECSRunner.create(game);
  const bare = await ECSRunner.create({ schema: game.schema, config: game.config, systems: [] });
  assert.equal(runner.Simulation.exportState().length, bare.Simulation.exportState().length);
  runner.step(2);
  assert.equal(runner.get(Score).total, 7 + 2 + 3);
  const data = runner.get(Data);
  // @ts-expect-error: it is read-only.
  assert.throws(() => (data.get('stats').bonus = 1), TypeError);
  // @ts-expect-error: there is no such item.
  assert.throws(() => data.get('levle'), { code: 'NoSuchData', message: /"levle".*level, stats/ });
  // @ts-expect-error: nor can its type write to a typed array.
  data.get('level').tiles.subarray(1)[0] = 2;
});

test("a write to a typed array reaches neither the game's module nor another runner", async () => {
  const [first, second] = [await ECSRunner.create(game), await ECSRunner.create(game)];
  tilesOf(first)[6] = 0;
  const third = await ECSRunner.create(game);
  assert.deepEqual([game.data.level.tiles[6], tilesOf(second)[6], tilesOf(third)[6]], [7, 7, 7]);
  assert.throws(() => first.step(), { code: 'DataChanged', message: /wrote data\.level\.tiles\[6\]/ });
  assert.equal(tilesOf(first)[6], 7);
  first.step();
});

test('development mode and the sync test name the system that wrote', async () => {
  for (const options of [{ development: true }, { syncTest: true }]) {
    const runner = await writing(100, options);
    assert.throws(() => runner.step(2), { code: 'DataChanged', message: /tick 2: Vandal wrote .*\[99\]/ });
  }
});

test('a release finds a write to large data within a round, and at once after a load', async () => {
  const error = { code: 'DataChanged', message: /tiles\[99999\]/ };
  const [patient, repaired] = [await writing(100_000, {}), await writing(100_000, {})];
  assert.throws(() => Array.from({ length: 49 }, () => patient.step()), error);
  repaired.step(2);
  repaired.Simulation.loadState(repaired.Simulation.exportState());
  assert.throws(() => repaired.step(0), error);
});

test('a release finds a write to 16 MB within a second of the clock, however few ticks that is', async (t) => {
  let nowMs = 0;
  t.mock.method(Date, 'now', () => nowMs);
  const runner = await writing(16_000_000, {});
  const play = (frames: number): void => {
    for (let frame = 0; frame < frames; frame++, nowMs += 50) runner.step();
  };
  play(19);
  assert.throws(() => play(2), { code: 'DataChanged', message: /tiles\[15999999\]/ });
});

test('a client with other data is refused with the name of the item', async () => {
  for (const referee of [false, true]) {
    await simulateMatch({
      game,
      referee,
      async script(match) {
        const refuses = (data: object, message: RegExp, replica = false) =>
          assert.rejects(match.join({ game: { ...game, data }, replica }), {
            reason: 'DataMismatch',
            message,
          });
        if (referee) {
          await refuses(cheat.data, /"stats" .* the relay's/, true);
          await match.join({ replica: true, game: { ...game, data: { level: game.data.level } } });
        }
        await match.join();
        await refuses(
          cheat.data,
          /^The data item "stats" differs between the client's build and the \w+'s\.$/,
        );
        await refuses({ stats: game.data.stats }, /"level" is missing in the client's/);
        await refuses({ ...game.data, more: 1 }, /"more" is missing in the r/);
        await match.join({ game: { ...game, data: structuredClone(game.data) } });
        await match.run(500);
      },
    });
  }
});

test('a replay plays with the data that it was made with, and names an item that differs', async () => {
  const runner = await ECSRunner.create(game);
  const recorder = new ReplayRecorder(runner);
  runner.step(20);
  const replay = recorder.bytes();
  assert.ok((await verifyReplay(replay, { ...game, data: { ...game.data, more: 1 } })).ok);
  assert.equal((await syncTest({ game, replay })).hash, runner.Simulation.hashAt(20));
  await assert.rejects(verifyReplay(replay, cheat), { code: 'GameMismatch', message: /"stats"/ });
  assert.ok((await verifyReplay(replay, cheat, { anyGameVersion: true })).ok);
});
