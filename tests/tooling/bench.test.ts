import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compare } from '../../bench/harness/compare.js';
import { type Host, inChromium, inNode } from '../../bench/harness/hosts.js';
import { jsonLine, table } from '../../bench/harness/report.js';
import { measured, program, timed } from '../../bench/harness/suite.js';

const sides = new URL('bench-sides.ts', import.meta.url);
const [ours, slow, fast] = ['ours', 'slow', 'fast'].map((label) => program(label));

test('sides alternate, and the ratio is of our median to the best other', async () => {
  const values: Record<string, number[]> = { ours: [3, 900, 2], slow: [20, 20, 20], fast: [1, 6, 7] };
  const order: string[] = [];
  const host: Host = async ({ label }) => {
    order.push(label);
    return { value: values[label].shift() ?? NaN };
  };
  const comparison = await compare({ name: 'row', ours, against: [slow, fast], target: 0.4 }, 3, host);
  assert.equal(order.join(' '), 'ours slow fast fast slow ours ours slow fast');
  assert.equal(jsonLine(comparison), '{"name":"row","ratio":0.5}');
  assert.match(table([comparison]), /fast 6 µs, slow 20 µs .*≤ 0.4 MISSED/);
});

test('sides that give different results fail the row', async () => {
  const host: Host = async ({ label }) => ({ value: 1, result: label });
  await assert.rejects(compare({ name: 'row', ours, against: slow }, 1, host), /disagree: ours and slow/);
});

test("a workload's check is told how often it ran, and can fail the side", async () => {
  assert.equal((await inNode(timed('right', sides, 'counter', 1))).result, 'counted');
  await assert.rejects(inNode(timed('wrong', sides, 'counter', 2)), /miscounted/);
});

test('a side runs in the chosen host', async () => {
  const side = measured('host', sides, 'hostName');
  assert.deepEqual(await inNode(side), { value: 1, result: 'node' });
  assert.deepEqual(await inChromium(side), { value: 1, result: 'browser' });
  assert.deepEqual(await inNode(program('echo', 'echo', 'noise\n{"value":2}')), { value: 2 });
});
