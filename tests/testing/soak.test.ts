import assert from 'node:assert/strict';
import { test } from 'node:test';
import { soak } from './soak.js';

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
