import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { outputOf, runTypeScript } from '../support/process.js';

/** Room for the measured frames with no collection, and an optimiser that finishes at the same point each time. */
const V8_FLAGS = ['--expose-gc', '--min-semi-space-size=64', '--no-concurrent-recompilation'];
const BOXED_NUMBER_BYTES = 16;

async function bytesPerFrame(game: string): Promise<number> {
  const output = await outputOf(
    runTypeScript([...V8_FLAGS, join(import.meta.dirname, 'steady-ticks.ts'), game]),
  );
  const measured = JSON.parse(output) as { bytesPerFrame: number; ticks: number };
  assert.ok(measured.ticks > 30_000, 'each frame ran a tick');
  // Reading the heap's size allocates a little itself.
  return Math.abs(Math.round(measured.bytesPerFrame));
}

for (const game of [
  'loops',
  'spawning',
  'inputs',
  'text',
  'structs',
  'signals',
  'collision',
  'physics',
  'rollbacks',
]) {
  test(`a steady tick allocates nothing: ${game}`, async () => assert.equal(await bytesPerFrame(game), 0));
}

test('a fraction that passes through a property costs no more than V8 takes to box it', async () => {
  const bytes = await bytesPerFrame('fractions');
  assert.ok(bytes <= 2 * BOXED_NUMBER_BYTES, `${bytes} bytes for a read and a write`);
});

test('the measurement sees one object in a tick', async () => {
  const bytes = await bytesPerFrame('littering');
  assert.ok(bytes >= 12, `${bytes} bytes`);
});
