import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Signal, type SignalEvent } from 'retick';
import { ManualProvider, system } from './harness.js';
import { createRunner, Struck } from './values/gen/core.js';

const REACH = 8;

interface Blow {
  readonly x: number;
  readonly victim: number;
}

class Bang extends Signal<Blow> {}

class Thud extends Signal<Blow> {
  static readonly identity = ['victim'];
}

type Scripted = Blow & { readonly tick: number };
type Heard = Scripted & { readonly stream: string; readonly id: number };

/** A game that emits what its script says. Rewriting the script rolls back, as a late input does. */
async function scripted(Kind: typeof Bang | typeof Struck, config = {}) {
  let script: readonly Scripted[] = [];
  const emitter = system((now) => {
    for (const { tick, x, victim } of script) if (tick === now) signal.emit(tick, { x, victim });
  });
  const runner = await createRunner({
    systems: [emitter],
    inputProvider: new ManualProvider(),
    config: { maxEntities: 1, ...config },
  });
  const signal = runner.get<Signal<Blow>>(Kind);
  const simulation = runner.Simulation;
  const heard: Heard[] = [];
  for (const stream of ['Predicted', 'Verified', 'Cancelled'] as const)
    signal[stream].subscribe(({ id, tick, data }: SignalEvent<Blow>) =>
      heard.push({ stream, id, tick, ...data }),
    );
  return {
    runner,
    simulation,
    heard,
    rewrite: (events: readonly Scripted[]): void => {
      script = events;
      simulation.rollBackTo(simulation.verifiedTick);
    },
    /** Runs a frame, and gives what it delivered. */
    frame: (ticks: number): string[] => {
      runner.step(ticks);
      return heard.splice(0).map(({ stream, id, tick, x }) => `${stream} #${id} @${tick} x${x}`);
    },
  };
}

const at = (tick: number, x = 0, victim = 0): Scripted => ({ tick, x, victim });

test('an event keeps its id as it moves back, and then twice to a tick that has not run', async () => {
  const { simulation, rewrite, frame } = await scripted(Bang);
  rewrite([at(5)]);
  assert.deepEqual(frame(5), ['Predicted #1 @5 x0']);
  for (const [tick, ticks] of [
    [2, 0],
    [7, 0],
    [7, 2],
    [15, 7],
    [15, 1],
  ]) {
    rewrite([at(tick)]);
    assert.deepEqual(frame(ticks), []);
  }
  simulation.seal(15);
  assert.deepEqual(frame(0), ['Verified #1 @15 x0']);
});

test('an event that moves too far is cancelled once it is out of reach', async () => {
  const { rewrite, frame } = await scripted(Bang);
  rewrite([at(1)]);
  frame(1);
  rewrite([at(2 + REACH)]);
  assert.deepEqual(frame(REACH - 1), []);
  assert.deepEqual(frame(1), ['Cancelled #1 @1 x0']);
  assert.match(frame(1).join(), /^Predicted #\d+ @10 x0$/);
});

test('an event that stays keeps its id when an equal one turns up just before it', async () => {
  const { simulation, rewrite, frame } = await scripted(Bang);
  rewrite([at(3)]);
  frame(4);
  rewrite([at(2), at(3)]);
  simulation.seal(4);
  assert.deepEqual(frame(0), ['Predicted #2 @2 x0', 'Verified #2 @2 x0', 'Verified #1 @3 x0']);
});

for (const Kind of [Struck, Thud]) {
  test(`${Kind.name}: a correction outside the identity is no new event`, async () => {
    const { simulation, rewrite, frame } = await scripted(Kind);
    rewrite([at(2, 10, 1), at(2, 20, 2)]);
    frame(4);
    rewrite([at(2, 20, 3), at(3, 11, 1)]);
    simulation.seal(4);
    assert.deepEqual(frame(0), [
      'Cancelled #2 @2 x20',
      'Predicted #3 @2 x20',
      'Verified #3 @2 x20',
      'Verified #1 @3 x11',
    ]);
  });
}

test('an identity that the payload lacks is refused with the nearest name', async () => {
  class Typo extends Signal<Blow> {
    static readonly identity = ['victm'];
  }
  const game = await scripted(Typo);
  game.rewrite([at(1)]);
  game.simulation.seal(1);
  assert.throws(() => game.frame(1), { code: 'NoSuchField', message: /"victm"\. Did you mean "victim"\?/ });
});

test('missing events cannot pile up while the simulation stands still', async () => {
  const { simulation, rewrite, runner, heard } = await scripted(Struck, { signalBytesPerTick: 64 });
  for (let victim = 0; victim < 250; victim++) {
    rewrite([at(1, 0, victim)]);
    runner.step(victim === 0 ? 1 : 0);
  }
  const count = (wanted: string): number => heard.filter(({ stream }) => stream === wanted).length;
  assert.ok(count('Cancelled') > 230);
  simulation.seal(1);
  runner.step(0);
  assert.deepEqual(['Predicted', 'Cancelled', 'Verified'].map(count), [250, 249, 1]);
});

/** The rules in the docs, over plain lists. It counts ids in the order of prediction. */
class Model {
  private open: (Scripted & { id: number })[] = [];
  private missing: (Scripted & { id: number })[] = [];
  private lastId = 0;

  constructor(private readonly same: (a: Blow, b: Blow) => boolean) {}

  /** `events` are those after the last frame's verified tick, up to `tick`. */
  frame(events: readonly Scripted[], tick: number, verifiedTick: number): Heard[] {
    const now = events.map((event) => ({ ...event, id: 0 }));
    const pair = (from: typeof now, fits: (a: Scripted, b: Scripted) => boolean): void => {
      for (const event of now.filter(({ id }) => id === 0)) {
        const [earliest] = from.filter((old) => fits(old, event)).sort((a, b) => a.tick - b.tick);
        if (earliest) event.id = from.splice(from.indexOf(earliest), 1)[0].id;
      }
    };
    pair(this.open, (a, b) => a.tick === b.tick && a.x === b.x && a.victim === b.victim);
    const missing = [...this.missing, ...this.open];
    for (const reach of [0, REACH])
      pair(missing, (a, b) => Math.abs(a.tick - b.tick) <= reach && this.same(a, b));

    const fresh = now.filter(({ id }) => id === 0);
    for (const event of fresh) event.id = ++this.lastId;
    this.open = now.filter((event) => event.tick > verifiedTick);
    this.missing = missing.filter((event) => verifiedTick < tick && event.tick + REACH > tick);
    return [
      ...missing.filter((event) => !this.missing.includes(event)).map((e) => ({ ...e, stream: 'Cancelled' })),
      ...fresh.map((event) => ({ ...event, stream: 'Predicted' })),
      ...now.filter((event) => event.tick <= verifiedTick).map((e) => ({ ...e, stream: 'Verified' })),
    ];
  }
}

const blows = fc.record({ tick: fc.integer({ min: 1, max: 24 }), x: fc.nat(1), victim: fc.nat(2) });
const frames = fc.record({
  added: fc.array(blows, { maxLength: 3 }),
  dropped: fc.nat(20),
  shifts: fc.array(fc.integer({ min: -10, max: 10 }), { maxLength: 3 }),
  ticks: fc.nat(4),
  sealed: fc.nat(4),
});

for (const Kind of [Bang, Struck, Thud]) {
  test(`${Kind.name}: any run of rewrites is heard as the model says`, async () => {
    const totals = { Predicted: 0, Verified: 0, Cancelled: 0, moved: 0 };
    const { runner, simulation, rewrite, heard } = await scripted(Kind, { predictionWindow: 128 });
    const start = simulation.exportState();
    const property = fc.property(fc.array(frames, { minLength: 10, maxLength: 25 }), (plan) => {
      simulation.loadState(start);
      const model = new Model((a, b) => a.victim === b.victim && (Kind !== Bang || a.x === b.x));
      const predictions = new Map<number, { id: number; tick: number; ended: boolean }>();
      let script: Scripted[] = [];
      for (const { added, dropped, shifts, ticks, sealed } of [...plan, { ...plan[0], sealed: Infinity }]) {
        const from = simulation.verifiedTick;
        const tick = simulation.tick + ticks;
        script = script
          .map((event, place) => ({ ...event, tick: event.tick + (shifts[place] ?? 0) }))
          .filter((_, place) => place !== dropped)
          .concat(added.map((event) => ({ ...event, tick: tick - 12 + event.tick })))
          .filter((event) => event.tick > from)
          .sort((a, b) => a.tick - b.tick);
        rewrite(script);
        simulation.seal(Math.min(tick, from + sealed));
        runner.step(ticks);

        const delivered = heard.splice(0).map((event) => {
          if (event.stream === 'Predicted') {
            assert.ok(!predictions.has(event.id));
            predictions.set(event.id, { id: predictions.size + 1, tick: event.tick, ended: false });
          }
          const prediction = predictions.get(event.id);
          assert.ok(prediction && !prediction.ended);
          prediction.ended = event.stream !== 'Predicted';
          totals[event.stream as keyof typeof totals]++;
          if (event.stream === 'Verified' && event.tick !== prediction.tick) totals.moved++;
          return { ...event, id: prediction.id };
        });
        const simulated = script.filter((event) => event.tick <= tick);
        assert.deepEqual(delivered, model.frame(simulated, tick, simulation.verifiedTick));
      }
      assert.ok([...predictions.values()].every(({ ended }) => ended));
    });
    fc.assert(property, { seed: 14, numRuns: 400 });
    assert.ok(
      Object.values(totals).every((count) => count > 300),
      JSON.stringify(totals),
    );
  });
}
