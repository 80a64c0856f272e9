import type { GameModule } from '../../ts/index.js';
import type { MatchOptions } from '../../ts/tools/testing/index.js';
import { SeededRandom } from '../../ts/tools/testing/network/seeded-random.js';

export interface SoakGames {
  readonly usual: readonly GameModule[];
  /** Made for replicas, with at least four slots. */
  readonly replicated: readonly GameModule[];
  /** The same, with predicted systems. If there are any, every match is of one, and has only replicas. */
  readonly predicted?: readonly GameModule[];
  /** Large enough for a checkpoint to take seconds on a thin link. */
  readonly large: readonly GameModule[];
}

/** These cost more than the usual match, or cover less. */
const REPLICATED_SHARE = 0.1;
const LARGE_SHARE = 0.04;

/** The match of one seed: 2 to 8 players, every fault, and room settings that make the rare paths common. */
export function planMatch(games: SoakGames, seed: number, seconds: number): MatchOptions {
  const random = new SeededRandom(~seed);
  const usual: MatchOptions = {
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
      replicasOnly: false,
    },
    // Keeping evidence changes no state, and is a sixth of a match's cost.
    desyncEvidence: random.chance(0.1),
    datagrams: random.chance(0.8),
    divergences: random.chance(0.2) ? 1 : 0,
    game: random.pick(games.usual),
    throwOnFailure: false,
  };
  const kind = random.float();
  const players = random.integer(2, 4);
  if (games.predicted) {
    // These matches are short, so their faults come faster.
    const count = random.integer(2, 3);
    const replicas = {
      players: count,
      replicas: count,
      spectators: 0,
      divergences: 0,
      secondsBetweenFaults: 1,
    };
    return {
      ...usual,
      ...replicas,
      game: random.pick(games.predicted),
      room: { ...usual.room, replicasOnly: true },
    };
  }
  if (kind < LARGE_SHARE && games.large.length > 0)
    return {
      ...usual,
      game: random.pick(games.large),
      players,
      uplinkKbps: [500, 5000],
      downlinkKbps: [1000, 10_000],
    };
  if (kind >= 1 - REPLICATED_SHARE && games.replicated.length > 0) {
    const replicated = { ...usual, game: random.pick(games.replicated), players };
    if (random.chance(0.5)) return { ...replicated, replicas: random.integer(1, players - 1) };
    return { ...replicated, replicas: players, spectators: 0, room: { ...usual.room, replicasOnly: true } };
  }
  return { ...usual, players: Math.min(usual.players ?? 2, usual.game.config?.maxPlayers ?? Infinity) };
}
