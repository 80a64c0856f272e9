// Files written by earlier releases must open for ever. If one of these fails, fix the code and not the file.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Replay, verifyReplay } from 'retick';
import { parseDesyncReport, REPORT_FORMAT } from '../../ts/network/desync/desync-report.js';
import { explainDesync } from '../../ts/network/desync/explain.js';
import { REPLAY_FORMAT } from '../../ts/network/replay/replay-format.js';
import { soundGame } from '../diagnostics/desync-match.js';
import * as game from './game.js';

const stored = (name: string): Uint8Array => readFileSync(join(import.meta.dirname, 'stored', name));

test('the versions written today each have a stored file', () => {
  assert.ok(Replay.parse(stored(`v${REPLAY_FORMAT.version}.replay`)).complete);
  assert.ok(parseDesyncReport(stored(`v${REPORT_FORMAT.version}.desync`)).narrowed);
});

test('a replay of version 1 still plays to its recorded hashes and states', async () => {
  const replay = Replay.parse(stored('v1.replay'));
  const { ok, tick, hashes, checkpoints } = await verifyReplay(replay, game);
  assert.deepEqual([ok, tick, hashes], [true, replay.lastTick, replay.hashes.size]);
  assert.ok(replay.firstTick > 0 && replay.gaps.length > 0 && replay.inputCount > 50);
  assert.ok(hashes > 0 && checkpoints > 0);
});

test('a desync report of version 1 is still explained', async () => {
  const { system, moduleMatches, differences } = await explainDesync(
    parseDesyncReport(stored('v1.desync')),
    soundGame,
  );
  const { record, field, index, here, there } = differences[0];
  assert.deepEqual([system, moduleMatches], ['WindSystem', 'here']);
  assert.deepEqual([record, field, index, here, there], ['Velocity', 'x', 3, 0.5, Math.fround(0.50000006)]);
});
