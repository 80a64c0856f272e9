/** What the round trips say about a link. */
export interface LinkEstimate {
  /** The median of the recent round trips. */
  readonly roundTripMs: number;
  /** How much slower than the median a slow round trip is, leaving out the rare stall. */
  readonly jitterMs: number;
}

/** One round trip: the relay's clock minus ours lies within `roundTripMs / 2` of `offsetMs`. */
interface Sample {
  readonly atMs: number;
  readonly offsetMs: number;
  readonly roundTripMs: number;
}

const SAMPLES_KEPT = 12;
/** The fastest that we expect two clocks to part: old samples lose their worth at this rate. */
const MAX_DRIFT = 0.01;
/** Browsers coarsen their clocks to a millisecond or two. */
const CLOCK_GRAIN_MS = 2;

/**
 * Estimates the relay's clock from pings. Queueing only ever adds delay, so it trusts the sample
 * with the tightest error bound and does not average the rest in.
 */
export class ClockSync implements LinkEstimate {
  roundTripMs = 0;
  jitterMs = 0;
  private offsetMs = 0;
  private samples: Sample[] = [];

  get sampleCount(): number {
    return this.samples.length;
  }

  /** The relay's time at our time `localMs`. */
  relayTimeAt(localMs: number): number {
    return localMs + this.offsetMs;
  }

  addSample(sentAtMs: number, relayTimeMs: number, receivedAtMs: number): void {
    const roundTripMs = receivedAtMs - sentAtMs;
    if (!(roundTripMs >= 0)) return;
    const atMs = sentAtMs + roundTripMs / 2;
    const sample: Sample = { atMs, offsetMs: relayTimeMs - atMs, roundTripMs };

    const previous = this.samples.at(-1);
    if (previous && wereHeldUpTogether(previous, sample)) this.samples.pop();
    // Samples that cannot both be true mean that a clock jumped, as ours does when a laptop sleeps.
    this.samples = this.samples.filter((old) => canBothBeTrue(old, sample)).slice(1 - SAMPLES_KEPT);
    this.samples.push(sample);

    this.offsetMs = this.samples.reduce((best, next) =>
      errorBoundMs(next, atMs) <= errorBoundMs(best, atMs) ? next : best,
    ).offsetMs;
    const sorted = this.samples.map((each) => each.roundTripMs).sort((a, b) => a - b);
    const last = sorted.length - 1;
    this.roundTripMs = sorted[Math.floor(last / 2)];
    this.jitterMs = sorted[Math.floor(last * 0.8)] - this.roundTripMs;
  }

  /** Forgets every sample. The estimates stand until the next one. */
  reset(): void {
    this.samples = [];
  }
}

function errorBoundMs(sample: Sample, nowMs: number): number {
  return sample.roundTripMs / 2 + Math.abs(nowMs - sample.atMs) * MAX_DRIFT;
}

/** A stall releases many answers at once. They are one event, and must not outvote the pings before it. */
function wereHeldUpTogether(earlier: Sample, later: Sample): boolean {
  const sentApartMs = later.atMs - earlier.atMs - (later.roundTripMs - earlier.roundTripMs) / 2;
  const receivedApartMs = sentApartMs + later.roundTripMs - earlier.roundTripMs;
  return receivedApartMs < sentApartMs / 4;
}

function canBothBeTrue(old: Sample, fresh: Sample): boolean {
  const slackMs = errorBoundMs(old, fresh.atMs) + fresh.roundTripMs / 2 + CLOCK_GRAIN_MS;
  return Math.abs(old.offsetMs - fresh.offsetMs) <= slackMs;
}
