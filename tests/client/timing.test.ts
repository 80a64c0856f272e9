import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CatchUp } from '../../ts/network/client/log/catch-up.js';
import { ClockSync } from '../../ts/network/client/timing/clock-sync.js';
import { InputDelayController } from '../../ts/network/client/timing/input-delay-controller.js';
import { Playhead } from '../../ts/network/client/timing/playhead.js';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';
import { PageClock } from '../../ts/tools/testing/network/page-clock.js';
import { VirtualClock } from '../../ts/tools/testing/network/virtual-clock.js';

const TIMING = { frameLength: 1000 / 60, predictionWindow: 32 };

function ping(sync: ClockSync, sentAtMs: number, upMs: number, downMs: number, offsetMs: number): void {
  sync.addSample(sentAtMs, sentAtMs + upMs + offsetMs, sentAtMs + upMs + downMs);
}

function run(controller: InputDelayController, roundTripMs: number, frames: number): number[] {
  return Array.from({ length: frames }, () => {
    controller.update({ roundTripMs, jitterMs: 0 }, TIMING, TIMING.frameLength);
    return controller.delayTicks;
  });
}

test('a stalled ping moves neither the clock nor the round trip', () => {
  const sync = new ClockSync();
  for (let index = 0; index < 8; index++) ping(sync, index * 500, 30, 30, 7000);
  ping(sync, 4000, 30, 1800, 7000);
  assert.deepEqual([sync.relayTimeAt(0), sync.roundTripMs, sync.jitterMs], [7000, 60, 0]);
});

test('the many pings that one long stall holds up count as one', () => {
  const sync = new ClockSync();
  for (let index = 0; index < 8; index++) ping(sync, index * 500, 30, 30, 0);
  for (let sentAtMs = 4000; sentAtMs < 10_000; sentAtMs += 500)
    ping(sync, sentAtMs, 12_000 - sentAtMs, 30, 0);
  assert.deepEqual([sync.roundTripMs, sync.jitterMs], [60, 0]);
});

test('the estimate follows a drift of 0.5% through jitter', () => {
  const random = new SeededRandom(1);
  const sync = new ClockSync();
  for (let nowMs = 0; nowMs < 600_000; nowMs += 500) {
    ping(sync, nowMs, random.between(40, 60), random.between(40, 60), nowMs * 0.005);
    assert.ok(Math.abs(sync.relayTimeAt(nowMs) - nowMs * 1.005) < TIMING.frameLength, `at ${nowMs} ms`);
  }
});

test('one ping after a sleep replaces all that came before, though it is slower', () => {
  const sync = new ClockSync();
  for (let index = 0; index < 8; index++) ping(sync, index * 500, 10, 10, 0);
  ping(sync, 4000, 80, 80, 300_000);
  assert.equal(sync.relayTimeAt(0), 300_000);
});

test('the playhead removes a small error by bending its speed a tenth at most', () => {
  for (const errorTicks of [-5, 5]) {
    const playhead = new Playhead();
    playhead.follow(100, 1);
    for (let frame = 1; frame <= 120; frame++) {
      const before = playhead.position;
      playhead.follow(100 + errorTicks + frame, 1);
      assert.ok(Math.abs(playhead.position - before - 1) <= 0.1 + 1e-9);
    }
    assert.ok(Math.abs(playhead.position - (220 + errorTicks)) < 0.01);
  }
});

test('a playhead far ahead waits and never goes back; one far behind jumps', () => {
  const playhead = new Playhead();
  playhead.follow(100, 1);
  playhead.follow(20, 1);
  assert.equal(playhead.position, 100);
  playhead.follow(500, 1);
  assert.equal(playhead.position, 500);
});

test('the adaptive delay stays at or under 4 until the window would overflow', () => {
  const delayAt = (roundTripMs: number): number => run(new InputDelayController(), roundTripMs, 1)[0];
  assert.deepEqual([0, 60, 100, 200, 500].map(delayAt), [1, 2, 3, 4, 4]);

  const controller = new InputDelayController();
  run(controller, 800, 1);
  assert.ok(controller.delayTicks > 4);
  assert.ok(controller.leadTicks + 400 / TIMING.frameLength < TIMING.predictionWindow);
});

test('the delay moves one tick at a time, and a short spike does not move it', () => {
  const controller = new InputDelayController();
  run(controller, 20, 60);
  assert.deepEqual([...new Set(run(controller, 400, 10))], [1]);
  assert.deepEqual([...new Set(run(controller, 400, 120))], [1, 2, 3, 4]);
  assert.deepEqual([...new Set(run(controller, 20, 600))], [4, 3, 2, 1]);
});

test('a fixed delay never moves, and the lead makes up the rest', () => {
  const controller = new InputDelayController(2);
  assert.deepEqual([...new Set(run(controller, 900, 300))], [2]);
  assert.ok(controller.leadTicks + 2 > 450 / TIMING.frameLength);
});

test('catch-up stops at its time budget, but always gains, and a slow pace makes a reload worth it', () => {
  const clock = new VirtualClock();
  const catchUp = new CatchUp(clock);
  const ticksRun = (paceTicks: number, tickMs: number): number => {
    let ticks = 0;
    catchUp.run(paceTicks, () => {
      clock.advance(tickMs);
      return ++ticks > 0;
    });
    return ticks;
  };
  assert.deepEqual([ticksRun(1, 0), catchUp.callsForReload(600, 100, false)], [120, false]);
  assert.deepEqual([ticksRun(1, 1), catchUp.callsForReload(600, 100, false)], [8, true]);
  assert.deepEqual(
    [600, 30_000].map((ticks) => catchUp.callsForReload(ticks, 100, true)),
    [false, true],
  );
  assert.deepEqual([ticksRun(1, 10), ticksRun(60, 10), ticksRun(500, 10)], [3, 62, 120]);
});

test('bad bounds are refused', () => {
  for (const bounds of [-1, 1.5, NaN, 61, { min: 3, max: 2 }]) {
    assert.throws(() => new InputDelayController(bounds), /input delay must be whole ticks/);
  }
});

test("a hidden page's chained timers fire once a second, and after five minutes once a minute", () => {
  const world = new VirtualClock();
  const page = new PageClock(world, 0, 1);
  const firedAtMs: number[] = [];
  const repeat = (): unknown => page.schedule(() => (firedAtMs.push(world.now()), repeat()), 100);
  page.hideUntil(450_000);
  repeat();
  world.advance(450_100);
  assert.deepEqual(firedAtMs.slice(0, 2), [1000, 2000]);
  assert.deepEqual(firedAtMs.slice(-5), [300_000, 360_000, 420_000, 450_000, 450_100]);
});
