import assert from 'node:assert/strict';
import { spawnSync, type SpawnSyncReturns } from 'node:child_process';
import { test } from 'node:test';
import { rootDir } from '../../scripts/lib/project.js';

function soak(...args: string[]): SpawnSyncReturns<string> {
  const command = ['--import', 'tsx', 'scripts/soak.ts', ...args];
  return spawnSync(process.execPath, command, { cwd: rootDir, encoding: 'utf8' });
}

test('a hundred matches, with all faults mixed, break no promise', () => {
  const { status, stdout, stderr } = soak('--matches', '100', '--json');
  assert.equal(status, 0, stderr);
  assert.deepEqual(JSON.parse(stdout), {
    matches: 100,
    desyncs: 0,
    falseAlarms: 0,
    lostInputs: 0,
    signalFaults: 0,
  });
});

test('a game that desyncs fails the soak, which prints the seed, the faults and the rollbacks', () => {
  const game = 'tests/testing/leaky-game.ts';
  const { status, stdout, stderr } = soak('--game', game, '--matches', '1', '--seed', '3', '--seconds', '10');
  assert.equal(status, 1);
  assert.match(stderr, /^Seed 3 failed:\n {2}client 0: tick \d+ has hash/);
  assert.match(
    stdout,
    /1 played, 1 failed\nFailures: [1-9]\d* desyncs.*\nFaults: +\d.*\n.* [1-9][\d,]* rollbacks/,
  );
});

test('a bad option is refused with the usage', () => {
  const { status, stderr } = soak('--matches', 'many');
  assert.equal(status, 2);
  assert.match(stderr, /^--matches must be a whole number above 0\.\nUsage:/);
});
