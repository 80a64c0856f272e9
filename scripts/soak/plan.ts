import type { GameModule } from '../../ts/core/index.js';
import type { MatchOptions } from '../../ts/testing/index.js';
import { SeededRandom } from '../../ts/testing/network/seeded-random.js';

/** The match of one seed: 2 to 8 players, every fault, and room settings that make the rare paths common. */
export function planMatch(game: GameModule, seed: number, seconds: number): MatchOptions {
  const random = new SeededRandom(~seed);
  return {
    game,
    seed,
    seconds,
    players: random.integer(2, 8),
    spectators: random.chance(0.2) ? 1 : 0,
    roundTripMs: random.chance(0.15) ? [20, 500] : [10, 160],
    inputDelay: random.pick([undefined, undefined, undefined, 0, 2]),
    catchUp: { maxTicksPerFrame: random.pick([120, 120, 12]) },
    room: {
      graceMs: random.pick([6000, 30_000]),
      hashIntervalTicks: random.pick([10, 60]),
      checkpointIntervalTicks: random.pick([120, 300, 600]),
    },
    // Keeping evidence changes no state, and is a sixth of a match's cost.
    desyncEvidence: random.chance(0.1),
    throwOnFailure: false,
  };
}
