import type { QueueEntry } from '../../cluster/directory.js';
import type { QueueSettings } from '../../settings.js';

/** An entry among its neighbours by rating. */
interface Node {
  readonly entry: QueueEntry;
  lower?: Node;
  higher?: Node;
  taken: boolean;
}

/**
 * Splits a queue into matches. The longest-waiting player chooses first and takes the nearest ratings, or with
 * no `ratingGap` those who have waited longest. A group's first entry is the one who chose.
 */
export function formGroups(entries: readonly QueueEntry[], settings: QueueSettings): QueueEntry[][] {
  const byWait = withoutDoubles(entries).map((entry): Node => ({ entry, taken: false }));
  const rated = settings.ratingGap !== undefined;
  const line = rated ? byWait.toSorted((a, b) => a.entry.rating - b.entry.rating) : byWait;
  line.forEach((node, i) => Object.assign(node, { lower: line[i - 1], higher: line[i + 1] }));

  const groups: QueueEntry[][] = [];
  for (const anchor of byWait) {
    if (anchor.taken) continue;
    const group = gather(anchor, settings);
    const enough = anchor.entry.waitedMs >= settings.waitMs ? settings.minPlayers : settings.maxPlayers;
    if (group.length < enough) continue;
    for (const node of group) {
      node.taken = true;
      if (node.lower) node.lower.higher = node.higher;
      if (node.higher) node.higher.lower = node.lower;
    }
    groups.push(group.map((node) => node.entry));
  }
  return groups;
}

function gather(anchor: Node, { maxPlayers, ratingGap, ratingGapPerSecond }: QueueSettings): Node[] {
  const { rating, waitedMs } = anchor.entry;
  const reach = (ratingGap ?? 0) + (ratingGapPerSecond * waitedMs) / 1000;
  const distance = (node: Node | undefined): number =>
    !node ? Infinity : ratingGap === undefined ? 0 : Math.abs(node.entry.rating - rating);
  const group = [anchor];
  let { lower, higher } = anchor;
  while (group.length < maxPlayers) {
    const next = distance(lower) <= distance(higher) ? lower : higher;
    if (!next || distance(next) > reach) break;
    group.push(next);
    if (next === lower) lower = next.lower;
    else higher = next.higher;
  }
  return group;
}

/** Longest wait first. A player who queues on two relays counts once. */
function withoutDoubles(entries: readonly QueueEntry[]): QueueEntry[] {
  const subjects = new Set(
    entries.flatMap(({ reservation, identity }) => (reservation && identity?.subject) ?? []),
  );
  return entries
    .filter((entry) => !entry.reservation)
    .sort((a, b) => b.waitedMs - a.waitedMs || (a.id < b.id ? -1 : 1))
    .filter(
      ({ identity }) => !identity || (!subjects.has(identity.subject) && subjects.add(identity.subject)),
    );
}
