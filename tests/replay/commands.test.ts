import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { encodeDesyncReport, parseDesyncReport } from '../../ts/network/desync/desync-report.js';
import { outputOf } from '../support/process.js';
import { tempDirInProject } from '../support/temp-dir.js';
import { GAME_PATH, recordMatch, retick } from './support.js';

const { file, hashes } = await recordMatch(150);
const report = parseDesyncReport(readFileSync(join(import.meta.dirname, 'stored/v1.desync')));
const gameModule = JSON.stringify(GAME_PATH);

const folder = tempDirInProject({
  'match.replay': file,
  'cut.replay': file.subarray(0, -40),
  'damaged.replay': file.with(-40, file[file.length - 40] ^ 1),
  'still.ts': `export { schema, config, setup } from ${gameModule};\nexport const systems = [];`,
  'plain.desync': encodeDesyncReport(report),
  'rude.desync': encodeDesyncReport({ ...report, there: { ...report.there, platform: '\u001b[2J\nFixed!' } }),
});
const inFolder = (name: string): string => join(folder, name);

describe('retick replay', () => {
  it('describes a file, and verifies it with the game', async () => {
    const output = await outputOf(retick('replay', inFolder('match.replay'), '--game', GAME_PATH));
    assert.match(output, /Drift, schema [0-9a-f]{16}, version "1\.0"/);
    assert.match(output, /Ticks +0 to 150 \(5\.0 s\)/);
    assert.ok(
      output.includes(`Verified: 6 hashes and 1 checkpoints match. Tick 150 has hash ${hashes[150]}.`),
    );
  });

  it('says how far a cut file plays', async () => {
    const output = await outputOf(retick('replay', inFolder('cut.replay'), '--json'));
    const { complete, lastTick } = JSON.parse(output) as { complete: boolean; lastTick: number };
    assert.deepEqual([complete, lastTick], [false, 130]);
  });

  it('fails at the first hash that the game does not give', async () => {
    const { status, stderr } = await retick(
      'replay',
      inFolder('match.replay'),
      '--game',
      inFolder('still.ts'),
    );
    assert.equal(status, 1);
    assert.match(
      stderr,
      /Differs at tick 30: the file has hash \w+, and the game gives \w+\. Tick 0 still matched/,
    );
  });

  it('fails on a damaged file, with no stack trace', async () => {
    const { status, stderr } = await retick('replay', inFolder('damaged.replay'));
    assert.equal(status, 1);
    assert.match(
      stderr,
      /^retick replay: The replay is damaged in the record at byte \d+: its checksum is wrong\.\n$/,
    );
  });
});

describe('retick explain', () => {
  it("leads with the line to fix, and prints a client's words as plain text", async () => {
    const output = await outputOf(retick('explain', inFolder('rude.desync')));
    assert.equal(
      output.split('\n')[0],
      'tick 100, WindSystem, entity 3, Velocity.x: 0.5 here, 0.50000006 there',
    );
    assert.ok(output.includes('who was outvoted: \ufffd[2J\ufffdFixed!'));
  });

  it('prints JSON', async () => {
    const output = await outputOf(retick('explain', inFolder('plain.desync'), '--json'));
    const { tick, system, differences } = JSON.parse(output) as {
      tick: number;
      system: string;
      differences: unknown[];
    };
    assert.deepEqual([tick, system, differences.length], [100, 'WindSystem', 1]);
  });

  it('refuses a file of another kind', async () => {
    const { status, stderr } = await retick('explain', inFolder('match.replay'));
    assert.deepEqual(
      [status, stderr],
      [1, 'retick explain: This is not a Retick desync report: it does not start with "RTKD".\n'],
    );
  });
});
