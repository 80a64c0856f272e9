import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { rootDir } from '../../scripts/lib/project.js';
import { runTypeScript, type Outcome } from '../support/process.js';
import { tempDir } from '../support/temp-dir.js';

const ONE = '3ff0000000000000';
const ZERO = '0000000000000000';

function check(cosines: object[], outputs: number[]): Promise<Outcome> {
  const folder = tempDir({
    'math/cos.jsonl': cosines.map((vector) => JSON.stringify(vector)).join('\n'),
    'xoshiro128starstar.jsonl': JSON.stringify({ state: [0, 1, 0, 0], outputs }),
  });
  return runTypeScript([join(rootDir, 'scripts/check-vectors.ts'), folder]);
}

const right = { in: [ZERO], out: ONE, dy: 0 };
/** The first draw is the second word times 5, rotated by 7 bits, times 9. */
const FIRST_DRAW = 5 * 128 * 9;

test('the vector checker passes right answers', async () => {
  const { status, stdout } = await check([right, { ...right, out: ZERO, js: ONE }], [FIRST_DRAW]);
  assert.equal(stdout, 'cos.jsonl: 2 of 2 pass\nxoshiro128starstar.jsonl: 1 of 1 pass\n');
  assert.equal(status, 0);
});

test('the vector checker fails on one ulp, a wrong draw or an empty file', async () => {
  const [offByOne, wrongDraw, empty] = await Promise.all([
    check([right, { ...right, out: '3ff0000000000001' }], [FIRST_DRAW]),
    check([right], [FIRST_DRAW + 1]),
    check([], [FIRST_DRAW]),
  ]);
  assert.match(offByOne.stderr, /cos\.jsonl:2: cos\(0\) gave 1, 1 ulp off/);
  assert.match(wrongDraw.stderr, /xoshiro128starstar\.jsonl:1: drew 5760/);
  assert.match(empty.stderr, /holds no vectors/);
  assert.deepEqual([offByOne.status, wrongDraw.status, empty.status], [1, 1, 1]);
});
