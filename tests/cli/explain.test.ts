import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { encodeDesyncReport, parseDesyncReport } from '../../ts/network/desync/desync-report.js';
import { retick } from '../replay/support.js';
import { outputOf } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';

test('retick explain blames neither side of a tie', async () => {
  const report = parseDesyncReport(readFileSync(join(import.meta.dirname, '../replay/stored/v1.desync')));
  const path = join(tempDir({ 'tie.desync': encodeDesyncReport({ ...report, tie: true }) }), 'tie.desync');
  const output = await outputOf(retick('explain', path));
  assert.equal(output.match(/player \d, on one side of a tie/g)?.length, 2);
  assert.doesNotMatch(output, /won|outvoted/);
  const { tie } = JSON.parse(await outputOf(retick('explain', path, '--json'))) as { tie: boolean };
  assert.equal(tie, true);
});
