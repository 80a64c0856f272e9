import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { concatBytes } from '@noble/hashes/utils.js';
import {
  computeStateHash,
  type ECSRunner,
  Replay,
  ReplayInputProvider,
  type ReplayMismatch,
  ReplayRecorder,
  type RunnerOptions,
  verifyReplay,
} from 'retick';
import { ReplayWriter } from '../../ts/network/replay/replay-writer.js';
import { system } from '../core/harness.js';
import * as game from './game.js';
import { Fired, Position } from './gen/core.js';
import { recordMatch, startGame } from './support.js';

const { file, hashes } = await recordMatch(345);
const hashOf = (runner: ECSRunner): string => computeStateHash(runner.Simulation.mem.buffer);

const nudge = system((tick, runner) => {
  if (tick === 130) runner.get(Position).unsafe.y[2] += 1;
});

async function watch(
  bytes: Uint8Array,
  options: Partial<RunnerOptions> = {},
): Promise<{ provider: ReplayInputProvider; runner: ECSRunner }> {
  const provider = new ReplayInputProvider(bytes);
  return { provider, runner: await startGame({ ...options, inputProvider: provider }) };
}

describe('ReplayInputProvider', () => {
  it("gives every tick of the match, with the file's seed and rate, and stops at the end", async () => {
    const { provider, runner } = await watch(file);
    const played = [hashOf(runner)];
    while (!provider.ended) {
      runner.step(1);
      played.push(hashOf(runner));
    }
    runner.step(10);
    assert.deepEqual(played, hashes);
    assert.deepEqual([runner.Simulation.tick, runner.config.fps], [345, 30]);
  });

  it('follows the clock, its speed and its pause', async () => {
    const { provider, runner } = await watch(file);
    const tickAfter = (elapsedMs: number): number => (runner.update(elapsedMs), runner.Simulation.tick);
    assert.equal(tickAfter(550), 16);
    assert.ok(Math.abs(runner.Simulation.interpolationFactor - 0.5) < 1e-9);
    provider.speed = 4;
    assert.equal(tickAfter(500), 76);
    provider.speed = 0;
    assert.equal(tickAfter(500), 76);
    provider.speed = 1;
    provider.paused = true;
    assert.equal(tickAfter(500), 76);
    assert.throws(() => (provider.speed = NaN), /speed must be from 0 to 64/);
  });

  it('seeks both ways, simulating no more than from the checkpoint before', async () => {
    let simulated = 0;
    const { provider, runner } = await watch(file, { systems: [...game.systems, system(() => simulated++)] });
    const cases = [
      [250, 250, 50],
      [260, 260, 10],
      [30, 30, 30],
      [200, 200, 0],
      [-5, 0, 0],
      [Infinity, 345, 45],
      [99.9, 99, 99],
    ];
    for (const [wanted, tick, cost] of cases) {
      simulated = 0;
      provider.seek(wanted);
      assert.deepEqual([runner.Simulation.tick, hashOf(runner), simulated], [tick, hashes[tick], cost]);
    }
    runner.step(150);
    assert.equal(hashOf(runner), hashes[249]);
  });

  it('emits no signals for the ticks that a seek passes, and says when it has arrived', async () => {
    const loaded: number[] = [];
    const fired: number[] = [];
    const { provider, runner } = await watch(file, { onStateLoaded: (tick) => loaded.push(tick) });
    runner.get(Fired).Verified.subscribe(({ tick }) => fired.push(tick));
    provider.seek(160);
    runner.step(40);
    provider.seek(20);
    runner.step(5);
    provider.seek(100);
    runner.step(25);
    assert.deepEqual(fired, [175, 200, 25, 125]);
    assert.deepEqual(loaded, [100, 160, 0, 20, 100]);
  });

  it('reports a hash that the game does not reach', async () => {
    const { provider, runner } = await watch(file, { systems: [...game.systems, nudge] });
    const mismatches: ReplayMismatch[] = [];
    provider.onMismatch.subscribe((mismatch) => mismatches.push(mismatch));
    runner.step(150);
    assert.deepEqual(mismatches, [{ tick: 150, recorded: hashes[150], computed: hashOf(runner) }]);
  });

  it('refuses another schema or version, and says which', async () => {
    const schema = { ...game.schema, hash: '00000000000000ff' };
    await assert.rejects(verifyReplay(file, { ...game, schema }), /this game has schema 00000000000000ff/);
    const next = { ...game, config: { gameVersion: '2.0' } };
    await assert.rejects(verifyReplay(file, next), /game version "1.0", and this is "2.0"/);
    assert.ok((await verifyReplay(file, next, { anyGameVersion: true })).ok);
  });
});

describe('ReplayRecorder', () => {
  it('starts in mid-match', async () => {
    const runner = await startGame();
    runner.step(70);
    const recorder = new ReplayRecorder(runner);
    runner.step(33);
    const { provider, runner: viewer } = await watch(recorder.bytes());
    assert.equal(viewer.Simulation.tick, 70);
    viewer.step(100);
    assert.equal(hashOf(viewer), hashOf(runner));
    provider.seek(0);
    assert.equal(viewer.Simulation.tick, 70);
  });

  it('follows a state loaded from ahead, and one from behind', async () => {
    const ahead = await startGame();
    ahead.step(200);
    const runner = await startGame();
    const recorder = new ReplayRecorder(runner);
    runner.step(50);
    runner.Simulation.loadState(ahead.Simulation.exportState());
    runner.step(30);
    const saved = runner.Simulation.exportState();
    runner.step(40);
    runner.Simulation.loadState(saved);
    runner.drainInputs = undefined;
    runner.step(75);

    const replay = Replay.parse(recorder.bytes());
    assert.deepEqual(replay.gaps, [
      { afterTick: 50, resumeTick: 200 },
      { afterTick: 270, resumeTick: 270 },
    ]);
    const { ok, tick, hash } = await verifyReplay(replay, game);
    assert.deepEqual([ok, tick, hash], [true, 305, hashOf(runner)]);
    const { provider, runner: viewer } = await watch(recorder.bytes());
    provider.seek(120);
    assert.equal(hashOf(viewer), hashOf(ahead));
  });

  it('streams to a sink, and stops at its size limit with a whole file', async () => {
    const runner = await startGame();
    const pieces: Uint8Array[] = [];
    const recorder = new ReplayRecorder(runner, { sink: (bytes) => pieces.push(bytes), maxBytes: 3000 });
    runner.step(2000);
    const replay = Replay.parse(concatBytes(...pieces));
    assert.deepEqual([recorder.recording, replay.complete], [false, true]);
    assert.ok(replay.lastTick > 100 && replay.lastTick < 2000);
    assert.equal((await verifyReplay(replay, game)).matchedTick, replay.lastTick);
    assert.throws(() => recorder.bytes(), /keeps no bytes/);
  });
});

describe('verifyReplay', () => {
  it('checks every hash and checkpoint', async () => {
    const seen: string[] = [];
    const verdict = await verifyReplay(file, game, { onHash: (tick, hash) => (seen[tick] = hash) });
    assert.deepEqual(verdict, {
      ok: true,
      tick: 345,
      hash: hashes[345],
      hashes: 13,
      checkpoints: 3,
      matchedTick: 345,
    });
    assert.deepEqual(seen, hashes);
  });

  it('stops at the first difference, or where a system throws', async () => {
    const changed = await verifyReplay(file, { ...game, systems: [...game.systems, nudge] });
    assert.deepEqual([changed.ok, changed.matchedTick, changed.mismatch?.tick], [false, 120, 150]);
    const thrower = system((tick) => assert.notEqual(tick, 77), 'Thrower');
    const failed = await verifyReplay(file, { ...game, systems: [...game.systems, thrower] });
    assert.deepEqual([failed.ok, failed.failure?.tick, failed.failure?.system], [false, 77, 'Thrower']);
  });

  it('notices a checkpoint that the log does not lead to', async () => {
    const runner = await startGame();
    runner.step(10);
    const pieces: Uint8Array[] = [];
    const writer = new ReplayWriter(runner, (bytes) => pieces.push(bytes));
    writer.seal(10);
    writer.checkpoint(10, runner.Simulation.exportState());
    const { ok, wrongCheckpoint } = await verifyReplay(concatBytes(...pieces), game);
    assert.deepEqual([ok, wrongCheckpoint], [false, true]);
  });

  it('refuses a state that is of another tick than the file says', async () => {
    const runner = await startGame();
    runner.step(10);
    for (const ticksBefore of [0, 20]) {
      const pieces: Uint8Array[] = [];
      const writer = new ReplayWriter(runner, (bytes) => pieces.push(bytes));
      writer.seal(ticksBefore);
      writer.resume(30, runner.Simulation.exportState());
      writer.seal(40);
      writer.end();
      const played = watch(concatBytes(...pieces)).then((viewer) => viewer.runner.step(100));
      await assert.rejects(played, { code: 'BadFile', message: /tick 30 is damaged: it is that of tick 10/ });
    }
  });
});
