import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Control, InputCodec, type ECSRunner, type LogEntry, type Signal } from 'retick';
import { busyGame, Shout } from './busy-game.js';
import { Fire, Hit, Move, Push, schema } from './gen/core.js';
import { manualGame } from './harness.js';

const TICKS = 48;
const codec = await InputCodec.create(schema);

const input = fc.record({
  tick: fc.integer({ min: 1, max: TICKS }),
  slot: fc.nat(3),
  type: fc.constantFrom(
    ...[Move, Move, Fire, Fire, Fire, Push].map((Kind) => codec.typeOf(Kind)),
    ...Object.values(Control),
  ),
  value: fc.integer({ min: -2, max: 60 }),
  /** Frames after its tick that it arrives; early if negative. */
  delay: fc.integer({ min: -3, max: 20 }),
  /** It is first predicted this many ticks too soon, or never happens at all. */
  fate: fc.constantFrom(0, 0, 1, 4, 'refused'),
});

function toEntry(
  { tick, slot, type, value }: { tick: number; slot: number; type: number; value: number },
  seq: number,
): LogEntry {
  const facts = { x: Math.sign(value), running: value > 30, power: value, angle: value % 3, force: value };
  return {
    tick,
    slot,
    type,
    seq,
    payload: type >= Control.Join ? new Uint8Array(0) : codec.encodeDeclared(type, facts),
  };
}

/** Checks the contract as events arrive, and returns the verified ones. */
function audit(runner: ECSRunner) {
  const open = new Map<number, string>();
  const ended = new Set<number>();
  const verified: string[] = [];
  const counts = { cancelled: 0 };
  for (const signal of [runner.get(Hit), runner.get(Shout)] as Signal<unknown>[]) {
    for (const stream of ['Predicted', 'Verified', 'Cancelled'] as const) {
      signal[stream].subscribe(({ id, tick, data }) => {
        const payload = JSON.stringify(data);
        assert.ok(!ended.has(id));
        assert.equal(open.get(id), stream === 'Predicted' ? undefined : payload);
        if (stream === 'Predicted') return void open.set(id, payload);
        open.delete(id);
        ended.add(id);
        if (stream === 'Verified') verified.push(`${tick} ${payload}`);
        else counts.cancelled++;
      });
    }
  }
  return { open, verified, counts };
}

async function start() {
  const game = await manualGame(busyGame);
  for (const slot of [0, 1, 2]) game.provider.join(1, slot);
  const states: Uint8Array[] = [];
  game.simulation.onVerified.subscribe((tick) => states.push(game.simulation.exportState(tick)));
  return { ...game, states, ...audit(game.runner) };
}

test('any arrival order and delay ends in the bytes and signals of a straight run', async () => {
  const totals = { rollbacks: 0, cancelled: 0, verified: 0 };
  const property = fc.asyncProperty(
    fc.array(input, { minLength: 20, maxLength: 120, size: 'max' }),
    async (inputs) => {
      const plans = inputs.map((drawn, seq) => ({
        ...drawn,
        entry: toEntry(drawn, seq + 1),
        arrival: Math.max(0, drawn.tick + drawn.delay),
      }));
      const straight = await start();
      for (const { entry, fate } of plans) if (fate !== 'refused') straight.simulation.addInput(entry);
      straight.simulation.seal(TICKS);
      straight.runner.step(TICKS);

      const { runner, simulation, states, open, verified, counts } = await start();
      const guess = ({ entry, fate }: (typeof plans)[number]): LogEntry => ({
        ...entry,
        tick: Math.max(1, entry.tick - (Number(fate) || 0)),
      });
      for (const plan of plans) if (plan.fate !== 0) simulation.addInput(guess(plan));
      for (let frame = 0; simulation.verifiedTick < TICKS; frame++) {
        for (const plan of plans.filter(({ arrival }) => arrival === frame)) {
          if (plan.fate !== 0) simulation.removeInput(guess(plan));
          if (plan.fate !== 'refused') simulation.addInput(plan.entry);
        }
        simulation.seal(
          Math.min(
            TICKS,
            ...plans.filter(({ arrival }) => arrival > frame).map((plan) => guess(plan).tick - 1),
          ),
        );
        runner.step(simulation.tick < TICKS ? 1 : 0);
      }

      assert.deepEqual(states, straight.states);
      assert.deepEqual(verified, straight.verified);
      assert.equal(open.size, 0);
      totals.rollbacks += simulation.stats.rollbacks;
      totals.cancelled += counts.cancelled;
      totals.verified += verified.length;
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 85 });
  assert.ok(Math.min(...Object.values(totals)) > 300, JSON.stringify(totals));
});
