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
  /** The same in ascending order. */
  private sorted: number[] = [];
  private quickest = Infinity;
  private measured = true;

  constructor(
    private readonly frameLengthMs: number,
    private readonly fixedDelayTicks: number | undefined,
  ) {}

  noteArrival(tick: number, nowMs: number, isSnapshot: boolean): void {
    // The room may have moved to another relay, which keeps another time.
    if (isSnapshot) [this.offsets, this.sorted] = [[], []];
    const { offsets, sorted } = this;
    const offset = nowMs / this.frameLengthMs - tick;
    let place = sorted.length;
    if (offsets.push(offset) > WINDOW_MS / this.frameLengthMs)
      place = sorted.indexOf(offsets.shift() as number);
    // The newest takes the place of the oldest, and moves from there to its own.
    for (; place > 0 && sorted[place - 1] > offset; place--) sorted[place] = sorted[place - 1];
    for (; place + 1 < sorted.length && sorted[place + 1] < offset; place++)
      sorted[place] = sorted[place + 1];
    sorted[place] = offset;
    this.measured = false;
  }

  /** A fractional tick, and -Infinity before the first delta. */
  targetTick(nowMs: number): number {
    if (!this.measured) this.measure();
    return nowMs / this.frameLengthMs - this.quickest - this.delayTicks;
  }

  private measure(): void {
    const { sorted } = this;
    const spreadTicks = sorted[Math.floor(sorted.length * COVERED_SHARE)] - sorted[0];
    this.quickest = sorted[0];
    this.delayTicks =
      this.fixedDelayTicks ?? Math.min(spreadTicks, MAX_BUFFER_MS / this.frameLengthMs) + MARGIN_TICKS;
    this.measured = true;
  }
}
