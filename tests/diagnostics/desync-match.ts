import type { GameModule } from 'retick';
import { type JoinOptions, type MatchOptions, simulateMatch, type VirtualMatch } from 'retick/testing';
import { system } from '../core/harness.js';
import * as game from '../replay/game.js';
import { Velocity } from '../replay/gen/core.js';
import { gameWith } from './broken-games.js';

export const FAULT_TICK = 100;

/** A game whose `WindSystem` sets the speed of entity 3 on one tick. `DragSystem` then halves it. */
export function windyGame(speed: () => number, base: Partial<GameModule> = {}): GameModule {
  const wind = system((tick, runner) => {
    if (tick === FAULT_TICK) runner.get(Velocity).unsafe.x[3] = speed();
  }, 'WindSystem');
  const drag = system((tick, runner) => {
    if (tick === FAULT_TICK) runner.get(Velocity).unsafe.x[3] /= 2;
  }, 'DragSystem');
  return { ...game, systems: [...gameWith(wind).systems, drag], ...base };
}

export const soundGame = windyGame(() => 1);
/** The next float32 up, as another browser's `Math.sin` might give. */
export const skewedGame = windyGame(() => 1.0000001);

/** Plays two sound clients and an odd one, and gives the reports that the relay's hook got. */
export async function reportsOf(
  odd: JoinOptions,
  options: Partial<MatchOptions> = {},
  direct = (match: VirtualMatch): Promise<void> => match.run(4000),
): Promise<Uint8Array[]> {
  const reports: Uint8Array[] = [];
  await simulateMatch({
    game: soundGame,
    roundTripMs: 60,
    throwOnFailure: false,
    hooks: { onDesyncReport: (_ctx, { bytes }) => reports.push(bytes) },
    async script(match) {
      await match.join();
      await match.join();
      await match.join(odd);
      await direct(match);
    },
    ...options,
  });
  return reports;
}
