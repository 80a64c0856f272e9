import { DivergenceSignal, HashVerificationSystem, createHashReporter } from 'retick';
import type { ECSRunner, HashReporter } from 'retick';
import { RelayConnection, RelayInputProvider } from 'retick/client';
import type { RelayInputProviderOptions } from 'retick/client';
import { Basket, ReportHash, Soaked, Umbrella, createRunner } from './gen/core.js';
import { EchoSignal } from './signals.js';
import { orchard } from './systems.js';
import { watch } from './watch.js';

export interface Venue {
  readonly serverUrl: string;
  readonly room: string;
}

interface Client {
  readonly runner: ECSRunner;
  readonly provider: RelayInputProvider;
  readonly reporter: HashReporter;
}

const FRAME_MS = 10;
const LATENCY_MS = 100;
const GIVE_UP_MS = 60_000;

async function join(venue: Venue, options?: RelayInputProviderOptions): Promise<Client> {
  const connection = new RelayConnection({ ...venue, resume: false, conditions: { latencyMs: LATENCY_MS } });
  const provider = new RelayInputProvider(connection, options);
  const runner = await createRunner({
    systems: [...orchard.systems, HashVerificationSystem],
    signals: [...orchard.signals, DivergenceSignal],
    inputProvider: provider,
    drainInputs: (tick, addRPC) => {
      reporter.drain(tick, addRPC);
      // No peer can foresee a change, so each one makes it roll back.
      addRPC(Umbrella, { open: Math.floor(tick / 10) % 2 });
    },
  });
  const reporter = createHashReporter(runner, {
    inputProvider: runner.InputProviderInstance,
    ReportHashInput: ReportHash,
  });
  runner.start();
  return { runner, provider, reporter };
}

/** A render loop that runs until `isDone`. */
async function play(clients: readonly Client[], isDone: () => boolean): Promise<void> {
  const startMs = performance.now();
  for (let lastMs = startMs; !isDone();) {
    if (lastMs - startMs > GIVE_UP_MS) {
      for (const { runner } of clients) runner.dispose();
      throw new Error(`The match never reached ${String(isDone)}`);
    }
    await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
    const nowMs = performance.now();
    for (const { runner } of clients) runner.update(nowMs - lastMs);
    lastMs = nowMs;
  }
}

async function match(venue: Venue): Promise<unknown> {
  const host = await join(venue);
  const echoes = watch(host.runner.get(EchoSignal));
  const soaked = watch(host.runner.get(Soaked));
  const divergences = watch(host.runner.get(DivergenceSignal)).Verified;
  const guest = await join(venue, { inputDelay: 0 });
  const both = [host, guest];

  const isAgreed = (): boolean => host.reporter.rows.some(({ agreeing }) => agreeing.length === 2);
  await play(both, () => isAgreed() && soaked.Cancelled.length > 0 && host.provider.inputDelay > 1);
  const { tick, verifiedTick } = host.runner.Simulation;
  const settled = [...soaked.Verified, ...soaked.Cancelled].map(({ id }) => id);
  const due = soaked.Predicted.filter((event) => event.tick <= verifiedTick);
  const agreed = {
    predictsAhead: tick > verifiedTick,
    eachPredictionSettledOnce:
      due.length > 0 && due.every(({ id }) => settled.filter((other) => other === id).length === 1),
    ownerKnown: host.runner
      .get(Basket)
      .owner.subarray(16, 32)
      .some((byte) => byte !== 0),
    fixedDelay: guest.provider.inputDelay,
    divergences: divergences.length,
  };

  await play(both, () => {
    guest.runner.get(Basket).fruit[0]++;
    return divergences.length > 0;
  });
  guest.runner.dispose();
  await play([host], () => echoes.Verified.some(({ data }) => data.input === 'left'));
  host.runner.dispose();
  return {
    ...agreed,
    divergedSlot: divergences[0].data.slot,
    serverEvents: echoes.Verified.map(({ data }) => [data.input, data.from, data.value]),
  };
}

export const onlineForms = { match };
