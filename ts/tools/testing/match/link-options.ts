import type { KeysOf } from '../../../../schema/known-keys.js';
import type { LinkQuality } from '../network/direction.js';
import type { Range, SeededRandom } from '../network/seeded-random.js';
import { checkRange } from './bounds.js';

/** One client's link. Unless a fault is mixed in, it has no limit and loses nothing by default. */
export interface LinkOptions {
  /** Default: 20 to 200. */
  readonly roundTripMs?: Range;
  /** A round trip takes up to this much longer. Default: 0 to 30. */
  readonly jitterMs?: Range;
  /** Kilobits a second to the relay and from it, headers included. */
  readonly uplinkKbps?: Range;
  readonly downlinkKbps?: Range;
  /** How long a packet may wait for its turn on a busy link before it is dropped. Default 250. */
  readonly queueMs?: Range;
  /** The share of packets that are lost, each way. The socket sends its own again. */
  readonly loss?: Range;
  /** With this, the losses come together, in outages of this mean length. */
  readonly lossBurstMs?: Range;
  /** The shares of datagrams that arrive twice, that are overtaken, and that arrive with other bytes. */
  readonly duplication?: Range;
  readonly reordering?: Range;
  readonly damage?: Range;
}

const BOUNDS: Record<keyof LinkOptions, readonly [min: number, max: number]> = {
  roundTripMs: [0, 10_000],
  jitterMs: [0, 10_000],
  uplinkKbps: [8, Infinity],
  downlinkKbps: [8, Infinity],
  queueMs: [0, 10_000],
  loss: [0, 1],
  lossBurstMs: [0, 10_000],
  duplication: [0, 1],
  reordering: [0, 1],
  damage: [0, 1],
};
const NAMES = Object.keys(BOUNDS) as (keyof LinkOptions)[];

export const LINK_KEYS = Object.fromEntries(NAMES.map((name) => [name, true])) as KeysOf<LinkOptions>;

/** Picks a value from each range that is given. */
export function rollLink(options: LinkOptions, random: SeededRandom): Partial<LinkQuality> {
  const quality: Partial<LinkQuality> = {};
  for (const name of NAMES) {
    const range = options[name];
    if (range === undefined) continue;
    checkRange(name, range, ...BOUNDS[name]);
    quality[name] = random.within(range);
  }
  return quality;
}
