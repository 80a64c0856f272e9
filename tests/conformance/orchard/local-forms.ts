// Each function uses some forms of the API and returns what it saw, for conformance.test.ts to judge.
import { LocalInputProvider, PRNG, computeStateHash } from 'retick';
import type { DrainInputs, ECSRunner } from 'retick';
import { MathOps } from 'retick/math';
import { Basket, PickerFilter, PlayerLeft, Shake, Spot, Umbrella, Walk, createRunner } from './gen/core.js';
import { EchoSignal, HarvestSignal } from './signals.js';
import { orchard } from './systems.js';
import { watch } from './watch.js';

async function start(drainInputs?: DrainInputs, seed = 1): Promise<ECSRunner> {
  const runner = await createRunner({ ...orchard, drainInputs, config: { seed, fps: 50 } });
  runner.start();
  return runner;
}

async function math(): Promise<unknown> {
  await MathOps.init();
  const { sin, cos, tan, atan2, sqrt, pow, log, exp, clamp } = MathOps;
  return {
    values: [
      sin(MathOps.PI_HALF),
      cos(0),
      tan(0),
      atan2(1, 0),
      sqrt(81),
      pow(3, 4),
      log(1),
      exp(0),
      clamp(7, 1, 3),
    ],
    nanPassesThrough: [clamp(NaN, 0, 1), sin(NaN)].every(Number.isNaN),
  };
}

async function randomness(): Promise<unknown> {
  const draw = async (seed: number): Promise<{ floats: number[]; rolls: number[] }> => {
    const prng = (await start(undefined, seed)).get(PRNG);
    const times = Array.from({ length: 200 });
    return { floats: times.map(() => prng.getFloat()), rolls: times.map(() => prng.getRandomInt(2, 5)) };
  };
  const [first, again, other] = [await draw(1), await draw(1), await draw(2)];
  return {
    floatsInRange: first.floats.every((value) => value >= 0 && value < 1),
    rolls: [...new Set(first.rolls)].sort((a, b) => a - b),
    sameAs: [again, other].map(({ floats }) => floats.join() === first.floats.join()),
  };
}

async function columns(): Promise<unknown> {
  const runner = await start((tick, addRPC) => {
    if (tick === 2) addRPC(Walk, { pace: 0.1 });
  });
  const pickers = runner.get(PickerFilter);
  const { positionX, prevPositionX } = runner.get(Spot).unsafe;
  const afterTick = (): number[][] => {
    runner.step(1);
    return [...pickers].map((entity) => [prevPositionX[entity], positionX[entity]]);
  };
  return [afterTick(), afterTick()];
}

async function inputs(): Promise<unknown> {
  const runner = await start((_tick, addRPC) => {
    addRPC(Shake, { tree: 7 });
    for (const pace of [1, NaN, -Infinity]) addRPC(Walk, { pace });
    addRPC(Shake, { tree: 8 });
    addRPC(Umbrella, { open: 1 });
  });
  const { Verified } = watch(runner.get(EchoSignal));
  runner.step(1);
  const fromPlayer = Verified.map(({ data }) => data).filter(({ from }) => from === 0);
  return {
    read: fromPlayer.map(({ input, value }) => `${input} ${value}`),
    sent: fromPlayer.sort((a, b) => a.seq - b.seq).map(({ input }) => input),
  };
}

async function clock(): Promise<unknown> {
  const drained: number[] = [];
  const runner = await start((tick) => drained.push(tick));
  for (const elapsedMs of [5, 5, 15, 45]) runner.update(elapsedMs);
  const { tick, verifiedTick, interpolationFactor } = runner.Simulation;
  return { drained, tick, verifiedTick, interpolationFactor };
}

async function localServerEvents(): Promise<unknown> {
  const inputProvider = new LocalInputProvider();
  const runner = await createRunner({ ...orchard, inputProvider });
  const { Verified } = watch(runner.get(EchoSignal));
  runner.start();
  runner.step(1);
  inputProvider.emitServerEvent(PlayerLeft, { slot: 3 });
  runner.step(1);
  return Verified.map(({ tick, data }) => [tick, data.input, data.from, data.value]);
}

async function localSignals(): Promise<unknown> {
  const runner = await start((_tick, addRPC) => addRPC(Shake, { tree: 0 }));
  const harvest = runner.get(HarvestSignal);
  const heard = watch(harvest);
  const untilUnsubscribed: number[] = [];
  const subscription = harvest.Predicted.subscribe((event) => untilUnsubscribed.push(event.tick));
  runner.step(2);
  subscription.unsubscribe();
  runner.step(1);
  return {
    ticks: Object.values(heard).map((events) => events.map(({ tick }) => tick)),
    untilUnsubscribed,
    fruitUnaccounted: heard.Verified.reduce(
      (left, { data }) => left - data.fruit,
      runner.get(Basket).fruit[0],
    ),
  };
}

async function hashes(): Promise<string[]> {
  const play = async (pace: number): Promise<string> => {
    const runner = await start((tick, addRPC) => {
      addRPC(Walk, { pace: pace * MathOps.sin(tick) });
      addRPC(Shake, { tree: tick });
    });
    runner.step(50);
    return computeStateHash(runner.Simulation.mem.buffer);
  };
  return [await play(1), await play(1), await play(1.5)];
}

export const localForms = {
  math,
  randomness,
  columns,
  inputs,
  clock,
  localServerEvents,
  localSignals,
  hashes,
};
