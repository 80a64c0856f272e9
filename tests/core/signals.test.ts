import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AbstractInputProvider, Signal, type ECSRunner } from 'retick';
import { Hit, Push } from './gen/core.js';
import { localGame, manualGame, system } from './harness.js';

class Note extends Signal<unknown> {}

function listen(signal: Signal<unknown> | Hit): string[] {
  const heard: string[] = [];
  for (const stream of ['Predicted', 'Verified', 'Cancelled'] as const) {
    signal[stream].subscribe(({ id, tick, late }) =>
      heard.push(`${stream} #${id} @${tick}${late ? ' late' : ''}`),
    );
  }
  return heard;
}

const pushes = (tick: number, runner: ECSRunner): number =>
  runner.get(AbstractInputProvider).collectTickRPCs(tick, Push).length;

/** Three equal hits on tick 2, less one for each push on that tick. */
const hitter = system((tick, runner) => {
  for (let hit = pushes(tick, runner); tick === 2 && hit < 3; hit++)
    runner.get(Hit).emit(tick, { victim: -1, damage: NaN });
});

test('equal events are counted, keep their ids, and are cancelled as soon as they cannot come back', async () => {
  const { runner, provider, simulation } = await manualGame({ systems: [hitter] });
  const heard = listen(runner.get(Hit));
  runner.step(10);
  assert.deepEqual(heard.splice(0), ['Predicted #1 @2', 'Predicted #2 @2', 'Predicted #3 @2']);
  provider.send(2, 0, Push, {});
  runner.step(0);
  assert.deepEqual(heard.splice(0), ['Cancelled #3 @2']);
  simulation.seal(2);
  runner.step(0);
  assert.deepEqual(heard, ['Verified #1 @2', 'Verified #2 @2']);
});

test('an event that is undone before anyone heard of it is never delivered', async () => {
  const { runner, provider, simulation } = await manualGame({ systems: [hitter] });
  const heard = listen(runner.get(Hit));
  simulation.advance();
  simulation.advance(true);
  for (let push = 0; push < 2; push++) provider.send(2, 0, Push, {});
  runner.step(0);
  assert.deepEqual(heard, ['Predicted #1 @2 late']);
});

test('a hand-written payload keeps its primitives, and key order does not matter', async () => {
  const data = {
    text: 'héllo \ud800',
    big: 2n ** 70n,
    zero: -0,
    nan: NaN,
    yes: true,
    none: null,
    gone: undefined,
  };
  const noter = system((tick, runner) => {
    const reversed = pushes(tick, runner) > 0;
    runner.get(Note).emit(tick, reversed ? Object.fromEntries(Object.entries(data).reverse()) : data);
    runner.get(Note).emit(tick, undefined);
  });
  const { runner, provider, simulation } = await manualGame({ systems: [noter], signals: [Note] });
  const heard = listen(runner.get(Note));
  const payloads: unknown[] = [];
  runner.get(Note).Verified.subscribe((event) => payloads.push(event.data));
  runner.step(1);
  provider.send(1, 0, Push, {});
  simulation.seal(1);
  runner.step(0);
  assert.deepEqual(payloads, [data, undefined]);
  assert.equal(heard.length, 4);
});

test('a payload that cannot be compared or is too large is refused', async () => {
  for (const [data, code] of [
    [{ at: { x: 1 } }, 'BadValue'],
    [[1], 'BadValue'],
    [{ text: 'x'.repeat(9000) }, 'SignalLimit'],
  ]) {
    const { runner } = await localGame({
      systems: [system((tick, game) => game.get(Note).emit(tick, data))],
    });
    assert.throws(() => runner.step(), { code, message: /Note/ });
  }
  const { runner } = await localGame({ systems: [hitter], config: { signalBytesPerTick: 100 } });
  assert.throws(() => runner.get(Note).emit(0, 1), { code: 'OutsideTick' });
  assert.throws(() => runner.step(2), { code: 'SignalLimit' });
});

test("subscribers run after the frame's ticks, and one that throws stops no other", async () => {
  const { runner, simulation } = await localGame({ systems: [hitter] });
  const ticksSeen: number[] = [];
  const faulty = runner.get(Hit).Predicted.subscribe(() => runner.step());
  runner.get(Hit).Verified.subscribe(() => ticksSeen.push(simulation.tick));
  assert.throws(() => runner.step(5), { code: 'InsideTick' });
  assert.deepEqual(ticksSeen, [5, 5, 5]);
  faulty.unsubscribe();
  runner.step();
});

test('a long step loses none of more events than the ledger holds', async () => {
  const chatter = system((tick, runner) => runner.get(Note).emit(tick, tick));
  const { runner } = await localGame({ systems: [chatter], config: { signalBytesPerTick: 64 } });
  const ticks: unknown[] = [];
  runner.get(Note).Verified.subscribe(({ data }) => ticks.push(data));
  runner.step(1000);
  assert.deepEqual(
    ticks,
    Array.from({ length: 1000 }, (_, index) => index + 1),
  );
});

test('a state transfer cancels open predictions and keeps subscriptions', async () => {
  const { runner, simulation } = await manualGame({
    systems: [system((tick, game) => game.get(Note).emit(tick, 0))],
  });
  const heard = listen(runner.get(Note));
  const start = simulation.exportState();
  runner.step(2);
  simulation.seal(1);
  simulation.reconcile();
  simulation.loadState(start, { quietUntil: 1 });
  runner.step(2);
  assert.deepEqual(heard.slice(2), ['Cancelled #2 @2', 'Predicted #4 @2', 'Verified #1 @1']);
});

test('an announcement is predicted and verified, outside the ledger', async () => {
  const { runner } = await localGame();
  const heard = listen(runner.get(Note));
  runner.get(Note).announce(7, { any: ['value'] });
  runner.step(0);
  assert.deepEqual(heard, ['Predicted #-1 @7', 'Verified #-1 @7']);
});
