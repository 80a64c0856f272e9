// One player of the two-browser test. The second sets the fault off, and whoever is repaired calls the end.
import { DivergenceSignal, ECSRunner } from 'retick';
import { RelayConnection, RelayInputProvider } from 'retick/client';
import { Fire, Steer } from '../replay/gen/core.js';
import * as game from './one-browser-game.js';

const CLOSING_POWER = 100;

export interface PageOutcome {
  readonly lastTick: number;
  readonly lastHash: string;
  readonly repairs: number;
  readonly divergences: number;
  readonly report: readonly number[];
}

export async function play(serverUrl: string): Promise<PageOutcome> {
  const provider = new RelayInputProvider(new RelayConnection({ serverUrl, room: 'two-browsers' }));
  const runner = await ECSRunner.create({ ...game, inputProvider: provider });
  const simulation = runner.Simulation;
  let divergences = 0;
  let report: Promise<Uint8Array | undefined> | undefined;
  runner.get(DivergenceSignal).Verified.subscribe(() => divergences++);
  provider.onDesyncReport.subscribe(() => void (report ??= provider.fetchDesyncReport()));

  let drains = 0;
  let closing = false;
  runner.drainInputs = (tick, addRPC) => {
    addRPC(Steer, { x: ((tick >> 4) % 3) - 1 });
    if (closing) return;
    if (provider.playerSlot === 1 && ++drains === 30) addRPC(Fire, { power: game.HOMING_POWER });
    closing = report !== undefined && provider.stats.repairs > 0;
    if (closing) addRPC(Fire, { power: CLOSING_POWER });
  };

  const fire = simulation.codec.typeOf(Fire);
  const ended = new Promise<{ lastTick: number; lastHash: string }>((resolve) => {
    simulation.onVerified.subscribe((tick) => {
      const closes = simulation
        .inputsAt(tick)
        .some(({ type, payload }) => type === fire && payload[0] === CLOSING_POWER);
      if (closes) resolve({ lastTick: tick, lastHash: simulation.hashAt(tick) });
    });
  });
  let lastFrameMs = performance.now();
  runner.start();
  setInterval(() => {
    const elapsedMs = performance.now() - lastFrameMs;
    lastFrameMs += elapsedMs;
    runner.update(elapsedMs);
  }, 16);

  const end = await ended;
  return { ...end, repairs: provider.stats.repairs, divergences, report: [...((await report) ?? [])] };
}
