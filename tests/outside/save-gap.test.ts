import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ECSRunner } from 'retick';
import { simulateMatch } from 'retick/testing';
import { ManualProvider, system } from '../core/harness.js';
import * as game from './game.js';
import { Ledger } from './game.js';
import { Deposit } from './gen/core.js';

const [DEPTH, POISON] = [8, 255];

/** A deposit of `POISON` makes the third tick after it throw. */
async function open() {
  const inputProvider = new ManualProvider();
  const fuse = system((_, runner) => {
    const { amounts } = runner.get(Ledger);
    const at = amounts.findIndex((amount) => amount > POISON - 5);
    if (at >= 0 && --amounts[at] === POISON - 4) throw new Error('Poisoned');
  });
  const runner = await ECSRunner.create({ ...game, systems: [...game.systems, fuse], inputProvider });
  const { Simulation: simulation } = runner;
  const [ledger, seen] = [runner.get(Ledger), { saves: 0, hashes: [] }];
  ledger.save = () => (seen.saves++, Ledger.prototype.save.call(ledger));
  simulation.onVerified.subscribe((tick) => seen.hashes.push(simulation.hashAt(tick)));
  inputProvider.join(1, 0);
  runner.step(DEPTH - 1);
  const send = (tick: number, amount: number) => inputProvider.send(tick, 0, Deposit, { amount });
  const frame = (late = true) => {
    if (late) send(simulation.sealedTick + 1, simulation.tick % 200);
    simulation.seal(simulation.sealedTick + 1);
    runner.step();
  };
  return { runner, simulation, ledger, seen, send, frame };
}

test('while every frame rolls back, the ticks that the next will discard are not saved', async () => {
  const { seen, frame } = await open();
  const savesOf = (late: boolean) => ((seen.saves = 0), frame(late), seen.saves);
  assert.equal(savesOf(true), DEPTH);
  for (let i = 0; i < 20; i++) frame();
  assert.deepEqual([true, false, false, true].map(savesOf), [3, DEPTH, 1, DEPTH]);
});

test('whatever then needs such a tick gets what a runner that saves them all gives', async () => {
  type Side = Awaited<ReturnType<typeof open>>;
  const interruptions: ((side: Side, offset: number) => unknown)[] = [
    ({ simulation }, offset) => simulation.seal(simulation.sealedTick + offset),
    ({ simulation, send }, offset) => send(simulation.sealedTick + offset, 9),
    ({ simulation }, offset) => simulation.exportState(simulation.sealedTick + offset),
    ({ simulation, send }, offset) => {
      send(simulation.sealedTick + 1, 9);
      simulation.hashAt(simulation.sealedTick + offset);
    },
    ({ simulation, ledger }, offset) => {
      simulation.rollBackTo(simulation.sealedTick + offset);
      return [simulation.tick, ...ledger.amounts];
    },
    ({ simulation, runner, ledger, send }, offset) => {
      const entry = send(simulation.sealedTick + Math.min(offset, 3), POISON);
      runner.step(0);
      const stalled = [simulation.canAdvance, simulation.tick, ...ledger.amounts];
      simulation.removeInput(entry);
      return stalled;
    },
  ];
  for (const [kind, interrupt] of interruptions.entries()) {
    for (const offset of [1, 2, 6, 7]) {
      const sides = [await open(), await open()];
      Object.assign(sides[1].simulation['parts'].outside, { savesEveryTick: true });
      const [lazy, eager] = sides.map((side) => {
        for (let i = 0; i < 20; i++) side.frame();
        const answer = interrupt(side, offset);
        side.runner.step(0);
        const verified = side.simulation.verifiedTick;
        side.runner.step(offset);
        for (let i = 0; i < DEPTH; i++) side.frame(false);
        return { answer, verified, hashes: side.seen.hashes, amounts: side.ledger.amounts };
      });
      assert.deepEqual(lazy, eager, `interruption ${kind}, ${offset} ticks on`);
    }
  }
});

test('over a network, it saves less than it simulates and still agrees', async () => {
  const counts = { ticks: 0, saves: 0 };
  await simulateMatch({
    game,
    inputs: (tick, addRPC) => addRPC(Deposit, { amount: tick % 199 }),
    roundTripMs: 200,
    async script(match) {
      await match.join();
      const { runner } = await match.join();
      await match.run(2000);
      const ledger = runner.get(Ledger);
      ledger.save = () => (counts.saves++, Ledger.prototype.save.call(ledger));
      runner.Simulation.observe({ afterTick: () => counts.ticks++ });
      await match.run(3000);
    },
  });
  assert.ok(counts.saves < 0.75 * counts.ticks, JSON.stringify(counts));
});
