/** The counts that must all be zero. */
export interface FaultCounts {
  /** Clients whose verified state differed from an offline replay of the relay's log. */
  desyncs: number;
  /** Divergences announced while every client's state was right. */
  falseAlarms: number;
  /** Inputs that were refused with no hook's say, lost, doubled or reordered. */
  lostInputs: number;
  /** Breaches of the signal contract. */
  signalFaults: number;
  /** Clients that a system stopped, that the relay threw out, or that never caught up. */
  stuckClients: number;
  /** Predicted systems that read what a replica is not sent, or threw there. */
  predictionFaults: number;
}

const PROBLEMS_KEPT = 20;

export function noFaults(): FaultCounts {
  return { desyncs: 0, falseAlarms: 0, lostInputs: 0, signalFaults: 0, stuckClients: 0, predictionFaults: 0 };
}

/** Counts what went wrong, and keeps a description of the first cases. */
export class Findings {
  readonly counts = noFaults();
  readonly problems: string[] = [];

  add(kind: keyof FaultCounts, description: string, count = 1): void {
    this.counts[kind] += count;
    if (this.problems.length < PROBLEMS_KEPT) this.problems.push(description);
  }
}
