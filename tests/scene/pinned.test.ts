// tests/c/collision_pinned_test.c plays the same scene natively, and must reach the same digest. A change to it
// means that stored replays of games with collisions no longer play.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Body } from './gen/core.js';
import { stage } from './stage.js';

test('pushes and sweeps give the pinned bits', async () => {
  const bodies = Array.from({ length: 200 }, (_, i) => ({
    x: ((i * 37) % 101) / 3,
    y: ((i * 53) % 97) / 3,
    halfWidth: i % 3,
    radius: 1 + (i % 7) / 7,
  }));
  const { runner, index } = await stage(bodies);
  const { x, y } = runner.get(Body).unsafe;
  let digest = 0;
  const mix = (value: number): void => {
    digest = Math.imul(digest ^ new Uint32Array(Float32Array.of(value).buffer)[0], 16777619) >>> 0;
  };
  for (let round = 0; round < 20; round++) {
    const hit = index.sweepCircle(-40, round, 40, 20, 0.3);
    assert.ok(hit);
    for (const value of [hit.entity, hit.fraction, hit.normalY]) mix(value);
    index.pushApart(2, 0.7);
    for (let row = 0; row < bodies.length; row++) mix(x[row] - y[row]);
  }
  assert.equal(digest, 2943596691);
});
