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

/** Measures a row's sides in turn, `rounds` times, so that a change in the machine's load hits them alike. */
export async function compare(row: Row, rounds: number, host: Host): Promise<Comparison> {
  const sides = [row.ours, row.against].flat();
  const measurements = new Map<Side, Measurement[]>(sides.map((side) => [side, []]));
  for (let round = 0; round < rounds; round++) {
    for (const side of round % 2 === 0 ? sides : sides.toReversed()) {
      measurements.get(side)?.push(await host(side));
    }
  }
  checkAgreement(row, [...measurements.values()].flat());
  const [ours, ...others] = sides.map((side) => summarise(side.label, measurements.get(side) ?? []));
  others.sort((a, b) => (row.higherIsBetter ? b.median - a.median : a.median - b.median));
  return { row, ours, others, ratio: ours.median / others[0].median };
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
