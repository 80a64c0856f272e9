import type { SeededRandom } from '../network/seeded-random.js';
import { type ClientOptions, type MatchOptions, seatsOf } from './match-options.js';
import type { VirtualClient } from './virtual-client.js';
import type { VirtualMatch } from './virtual-match.js';

/** Does something to a client, for `durationMs` where that has a meaning. */
type Incident = (client: VirtualClient, durationMs: number, random: SeededRandom) => void;

const WAYS = ['up', 'down', 'both'] as const;

const INCIDENTS = {
  stalls: (client, durationMs, random) => client.stall(durationMs, random.pick(WAYS)),
  spikes: (client, durationMs, random) => client.addLatency(random.between(100, 600), durationMs),
  drops: (client, durationMs, random) => client.drop(durationMs, { silent: random.chance(0.4) }),
  hiddenTabs: (client, durationMs) => client.hide(durationMs),
  freezes: (client, durationMs, random) => client.freeze(durationMs, { clockStops: random.chance(0.5) }),
  slowFrames: (client, _durationMs, random) => client.freeze(random.between(40, 400)),
  refreshes: (client, durationMs) => client.refresh(durationMs),
  leaves: (client, durationMs) => client.leave(durationMs),
  blockedLanes: (client, durationMs, random) =>
    client.blockLane(random.chance(0.15) ? Infinity : durationMs, random.pick(WAYS)),
  brokenLanes: (client) => client.breakLane(),
} satisfies Record<string, Incident>;

/** What a client is like from its start. */
const TRAITS = {
  clockDrift: () => ({ clockDrift: [-0.005, 0.005] }),
  slowFrames: (random) => ({ frameRate: random.pick([60, 60, 60, 30, 144]) }),
  thinLinks: (random) =>
    random.chance(0.3) ? { uplinkKbps: [250, 2000], downlinkKbps: [500, 5000], queueMs: [50, 500] } : {},
  packetLoss: (random) =>
    random.chance(0.4) ? { loss: [0, 0.1], lossBurstMs: random.pick([0, 0, 30, 150]) } : {},
  garbledDatagrams: (random) =>
    random.chance(0.4) ? { duplication: [0, 0.1], reordering: [0, 0.1], damage: [0, 0.05] } : {},
  slowMachines: (random) => (random.chance(0.15) ? { tickMs: [1, 20] } : {}),
} satisfies Record<string, (random: SeededRandom) => ClientOptions>;

/** What happens to a client at a moment. Only `divergences` is not among the faults that are mixed in. */
export type IncidentKind = keyof typeof INCIDENTS | 'divergences';
export type Fault = keyof typeof INCIDENTS | keyof typeof TRAITS | 'lateJoins';

export const FAULTS = Object.keys({ ...INCIDENTS, lateJoins: true, ...TRAITS }) as readonly Fault[];

const SHORTEST_MS = 100;
const LONGEST_MS = 12_000;
/** The first player's faults stay short and apart, and it never leaves, so that the room is never empty. */
const ANCHOR_LONGEST_MS = 2000;
const ANCHOR_REST_MS = 4000;
/** Players who start together connect within this time. */
const RUSH_MS = 300;

/** Plays a match in which the seed decides who joins when, and what befalls them. */
export async function playWithFaults(
  match: VirtualMatch,
  options: MatchOptions,
  random: SeededRandom,
): Promise<void> {
  const { players } = seatsOf(options);
  const { spectators = 0, seconds = 30, faults = FAULTS, secondsBetweenFaults = 6 } = options;
  const { replicas = 0, divergences = 0 } = options;
  const matchMs = seconds * 1000;
  const incidents = faults.filter((fault): fault is keyof typeof INCIDENTS => fault in INCIDENTS);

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

  function rollTraits(anchor: boolean): ClientOptions {
    const traits = Object.entries(TRAITS)
      .filter(([fault]) => faults.includes(fault as Fault) && !(anchor && fault === 'slowMachines'))
      .flatMap(([, roll]) => Object.entries(roll(random)));
    return Object.fromEntries(traits.filter(([name]) => options[name as keyof ClientOptions] === undefined));
  }

  function enter(place: number): VirtualClient {
    const spectator = place >= players;
    const replica = !spectator && place >= players - replicas;
    const client = match.addClient({ spectator, replica, ...rollTraits(place === 0) });
    afflict(client, client.index === 0 ? ANCHOR_REST_MS : 0);
    return client;
  }

  /** The first player stays right, so that there is always a true state to be had. */
  function diverge(): void {
    const able = match.clients.filter(({ index, page }) => index > 0 && page.runner && !page.replica);
    if (able.length > 0) random.pick(able).diverge();
  }

  enter(0);
  for (let index = 1; index < players + spectators; index++) {
    const late = faults.includes('lateJoins') && random.chance(0.35);
    match.after(random.between(0, late ? matchMs * 0.8 : Math.min(RUSH_MS, matchMs)), () => enter(index));
  }
  for (let count = 0; count < divergences; count++) match.after(random.between(0.1, 0.9) * matchMs, diverge);
  await match.run(matchMs);
}
