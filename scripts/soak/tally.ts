import { type FaultCounts, noFaults } from '../../ts/tools/testing/checks/findings.js';
import type { MatchReport } from '../../ts/tools/testing/index.js';

function addInto(totals: object, counts: object, keys = Object.keys(counts)): void {
  const sums = totals as Record<string, number | undefined>;
  for (const key of keys) sums[key] = (sums[key] ?? 0) + (counts as Record<string, number>)[key];
}

function listed(counts: object): string {
  const words = (key: string): string => key.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return Object.entries(counts as Record<string, number>)
    .map(([key, count]) => `${count.toLocaleString('en')} ${words(key)}`)
    .join(', ');
}

/** Sums the matches played so far. */
export class Tally {
  matches = 0;
  failedMatches = 0;
  readonly failures: FaultCounts = noFaults();
  private readonly faults = {};
  private readonly activity = {};

  add(report: MatchReport): void {
    this.matches++;
    if (report.problems.length > 0) this.failedMatches++;
    addInto(this.failures, report, Object.keys(this.failures));
    addInto(this.faults, report.faults);
    addInto(this.activity, { inputs: report.inputs, ...report.activity });
  }

  toJSON(): object {
    const { desyncs, falseAlarms, lostInputs, signalFaults } = this.failures;
    return { matches: this.matches, desyncs, falseAlarms, lostInputs, signalFaults };
  }

  toString(): string {
    return [
      `Matches:  ${this.matches.toLocaleString('en')} played, ${this.failedMatches} failed`,
      `Failures: ${listed(this.failures)}`,
      `Faults:   ${listed(this.faults)}`,
      `Activity: ${listed(this.activity)}`,
    ].join('\n');
  }
}
