import type { SeededRandom } from '../network/seeded-random.js';
import { type MatchOptions, seatsOf } from './match-options.js';
import type { VirtualClient } from './virtual-client.js';
import type { VirtualMatch } from './virtual-match.js';

/** Does something to a client, for `durationMs` where that has a meaning. */
type Incident = (client: VirtualClient, durationMs: number, random: SeededRandom) => void;

const INCIDENTS = {
  stalls: (client, durationMs, random) => client.stall(durationMs, random.pick(['up', 'down', 'both'])),
  spikes: (client, durationMs, random) => client.addLatency(random.between(100, 600), durationMs),
  drops: (client, durationMs, random) => client.drop(durationMs, { silent: random.chance(0.4) }),
  hiddenTabs: (client, durationMs) => client.hide(durationMs),
  freezes: (client, durationMs, random) => client.freeze(durationMs, { clockStops: random.chance(0.5) }),
  slowFrames: (client, _durationMs, random) => client.freeze(random.between(40, 400)),
  refreshes: (client, durationMs) => client.refresh(durationMs),
  leaves: (client, durationMs) => client.leave(durationMs),
} satisfies Record<string, Incident>;

/** The faults that happen at a moment; the other two shape a client from its start. */
export type IncidentKind = keyof typeof INCIDENTS;
export type Fault = IncidentKind | 'lateJoins' | 'clockDrift';

export const FAULTS: readonly Fault[] = [
  ...(Object.keys(INCIDENTS) as IncidentKind[]),
  'lateJoins',
  'clockDrift',
];

const SHORTEST_MS = 100;
const LONGEST_MS = 12_000;
/** The first player's faults stay short and apart, and it never leaves, so that the room is never empty. */
const ANCHOR_LONGEST_MS = 2000;
const ANCHOR_REST_MS = 4000;
/** Players who start together connect within this time. */
const RUSH_MS = 300;
const MAX_CLOCK_DRIFT = 0.005;

/** Plays a match in which the seed decides who joins when, and what befalls them. */
export async function playWithFaults(
  match: VirtualMatch,
  options: MatchOptions,
  random: SeededRandom,
): Promise<void> {
  const { players } = seatsOf(options);
  const { spectators = 0, seconds = 30, faults = FAULTS, secondsBetweenFaults = 6 } = options;
  const matchMs = seconds * 1000;
  const incidents = faults.filter((fault): fault is IncidentKind => fault in INCIDENTS);

  function afflict(client: VirtualClient, restMs: number): void {
    const anchor = client.index === 0;
    const kinds = incidents.filter((kind) => !anchor || kind !== 'leaves');
    if (kinds.length === 0) return;
    const waitMs = restMs + random.exponential(secondsBetweenFaults) * 1000;
    if (match.timeMs + waitMs >= matchMs) return;
    match.after(waitMs, () => {
      const kind = random.pick(kinds);
      const durationMs =
        SHORTEST_MS * ((anchor ? ANCHOR_LONGEST_MS : LONGEST_MS) / SHORTEST_MS) ** random.float();
      INCIDENTS[kind](client, durationMs, random);
      afflict(client, anchor ? durationMs + ANCHOR_REST_MS : 0);
    });
  }

  function enter(spectator: boolean): VirtualClient {
    const clockDrift =
      options.clockDrift ?? (faults.includes('clockDrift') ? [-MAX_CLOCK_DRIFT, MAX_CLOCK_DRIFT] : 0);
    const frameRate =
      options.frameRate ?? (faults.includes('slowFrames') ? random.pick([60, 60, 60, 30, 144]) : 60);
    const client = match.addClient({ spectator, clockDrift, frameRate });
    afflict(client, client.index === 0 ? ANCHOR_REST_MS : 0);
    return client;
  }

  enter(false);
  for (let index = 1; index < players + spectators; index++) {
    const late = faults.includes('lateJoins') && random.chance(0.35);
    match.after(random.between(0, late ? matchMs * 0.8 : Math.min(RUSH_MS, matchMs)), () =>
      enter(index >= players),
    );
  }
  await match.run(matchMs);
}
