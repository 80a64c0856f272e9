const WINDOW_MS = 2000;
/** The share of recent deltas that would have been in time. */
const COVERED_SHARE = 0.95;
/** After a stall, waiting for its stragglers would only make the game slow to answer. */
const MAX_BUFFER_MS = 250;
const MARGIN_TICKS = 0.5;

/** Works out, from when deltas arrive, which tick can be shown now without running out of them. */
export class JitterBuffer {
  /** How much later than the quickest deltas their ticks are shown. */
  delayTicks = 0;
  /** For each recent delta, its time of arrival in ticks, less its own tick. */
  private offsets: number[] = [];
  private quickest = Infinity;
  private measured = true;

  constructor(
    private readonly frameLengthMs: number,
    private readonly fixedDelayTicks: number | undefined,
  ) {}

  noteArrival(tick: number, nowMs: number, isSnapshot: boolean): void {
    // The room may have moved to another relay, which keeps another time.
    if (isSnapshot) this.offsets = [];
    this.offsets.push(nowMs / this.frameLengthMs - tick);
    if (this.offsets.length > WINDOW_MS / this.frameLengthMs) this.offsets.shift();
    this.measured = false;
  }

  /** A fractional tick, and -Infinity before the first delta. */
  targetTick(nowMs: number): number {
    if (!this.measured) this.measure();
    return nowMs / this.frameLengthMs - this.quickest - this.delayTicks;
  }

  private measure(): void {
    const sorted = new Float64Array(this.offsets).sort();
    const spreadTicks = sorted[Math.floor(sorted.length * COVERED_SHARE)] - sorted[0];
    this.quickest = sorted[0];
    this.delayTicks =
      this.fixedDelayTicks ?? Math.min(spreadTicks, MAX_BUFFER_MS / this.frameLengthMs) + MARGIN_TICKS;
    this.measured = true;
  }
}
