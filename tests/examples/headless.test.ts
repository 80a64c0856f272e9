import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { rootDir } from '../../scripts/lib/project.js';
import { outputOf, runTypeScript } from '../support/process.js';

test('the headless example repeats a race exactly, and follows its seed and inputs', async () => {
  const output = await outputOf(
    runTypeScript(['--import', 'retick/register', join(rootDir, 'examples/headless/main.ts')]),
  );
  const races = [...output.matchAll(/state ([0-9a-f]{16}), finishers ((\d).*)/g)];
  const [first, repeat, otherInputs, otherSeed] = races;

  assert.deepEqual(
    races.map((race) => race[3]),
    ['2', '2', '0', '2'],
    'the cheered lane wins',
  );
  assert.equal(repeat[0], first[0]);
  assert.notEqual(otherInputs[2], first[2]);
  assert.notEqual(otherSeed[1], first[1]);
});
