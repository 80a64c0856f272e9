import type { Host } from './hosts.js';
import type { Measurement, Row, Side } from './suite.js';
import { median } from './timing.js';

export interface Figure {
  label: string;
  median: number;
  /** The range of the rounds, as a fraction of the median. */
  spread: number;
}

export interface Comparison {
  row: Row;
  ours: Figure;
  /** Best first. */
  others: Figure[];
  ratio: number;
}

const sidesOf = (row: Row): Side[] => [row.ours, row.against].flat();

/**
 * Measures the rows' sides in turn, `rounds` times, so that a change in the machine's load hits them alike.
 * A side that several rows share is measured once in each round.
 */
export async function compareAll(rows: readonly Row[], rounds: number, host: Host): Promise<Comparison[]> {
  const keyOf = (side: Side): string => JSON.stringify(side);
  const sides = [...new Map(rows.flatMap(sidesOf).map((side) => [keyOf(side), side])).values()];
  const measurements = new Map<string, Measurement[]>(sides.map((side) => [keyOf(side), []]));
  const measurementsOf = (side: Side): Measurement[] => measurements.get(keyOf(side)) ?? [];
  for (let round = 0; round < rounds; round++) {
    for (const side of round % 2 === 0 ? sides : sides.toReversed())
      measurementsOf(side).push(await host(side));
  }
  return rows.map((row) => {
    checkAgreement(row, sidesOf(row).flatMap(measurementsOf));
    const [ours, ...others] = sidesOf(row).map((side) => summarise(side.label, measurementsOf(side)));
    others.sort((a, b) => (row.higherIsBetter ? b.median - a.median : a.median - b.median));
    return { row, ours, others, ratio: ours.median / others[0].median };
  });
}

export async function compare(row: Row, rounds: number, host: Host): Promise<Comparison> {
  return (await compareAll([row], rounds, host))[0];
}

/** Divides rows into the shortest stretches that keep those with a side in common together. */
export function groupRows(rows: readonly Row[]): Row[][] {
  const keys = rows.map((row) => sidesOf(row).map((side) => JSON.stringify(side)));
  const groups: Row[][] = [];
  let reach = -1;
  rows.forEach((row, index) => {
    if (index > reach) groups.push([]);
    groups[groups.length - 1].push(row);
    reach = Math.max(
      reach,
      keys.findLastIndex((other) => other.some((key) => keys[index].includes(key))),
    );
  });
  return groups;
}

function checkAgreement(row: Row, measurements: readonly Measurement[]): void {
  if (!measurements.every(({ value }) => Number.isFinite(value))) {
    throw new Error(`${row.name}: a side gave no number`);
  }
  const results = new Set(
    measurements.flatMap(({ result }) => (result === undefined ? [] : [String(result)])),
  );
  if (results.size > 1) throw new Error(`${row.name}: the sides disagree: ${[...results].join(' and ')}`);
}

function summarise(label: string, measurements: readonly Measurement[]): Figure {
  const values = measurements.map(({ value }) => value);
  const middle = median(values);
  const range = Math.max(...values) - Math.min(...values);
  return { label, median: middle, spread: range === 0 ? 0 : range / middle };
}
