import { Emitter } from '../../../simulation/emitter.js';
import type { Clock } from '../../protocol/index.js';

/** `limited`: the machine predicts less than the link calls for, to keep up. `behind`: it cannot keep up. */
export type Pace = 'full' | 'limited' | 'behind';

/** No new tick starts that would take a frame past this. */
const FRAME_BUDGET_MS = 70;
/** What frames may take if every one of them rolls back. */
const ROLLBACK_BUDGET_MS = 50;
/** A page whose frames are further apart than this anyway has to do more in each. */
const SLOW_PAGE_MS = 100;
const SLOW_PAGE_WORK = 4;
/** The cost of a tick follows about this many, and a pause of the whole page counts as no more than this many frames. */
const REMEMBERED_TICKS = 30;
const MAX_SAMPLE_FRAMES = 3;
/** Ticks that take this share of their time leave nothing to catch up with. */
const SATURATED_SHARE = 0.95;
/** So does half, on a machine that has been catching up for this long. */
const STRUGGLE_MS = 5000;
/** A pace is told once it has lasted this long, since the first ticks of any page are slow. */
const SETTLE_MS = 1000;

/** Measures what a tick costs on this machine, and says how many a frame may run and how far ahead. */
export class PaceKeeper {
  readonly onChange = new Emitter<Pace>();
  pace: Pace = 'full';
  tickMs = 0;
  private weight = 1;
  private frameBeganMs = 0;
  private budgetMs = FRAME_BUDGET_MS;
  private workMs = 0;
  private idleMs = 0;
  private laggingMs = 0;
  private unsettledMs = 0;

  constructor(private readonly clock: Clock) {}

  get hasTimeForTick(): boolean {
    return this.clock.now() - this.frameBeganMs + this.tickMs <= this.budgetMs;
  }

  /**
   * The most ticks to predict. A frame that rolls back d of them and runs those that fell due meanwhile takes
   * d × tickMs / (1 − tickMs / frameLength).
   */
  affordableDepth(frameLength: number): number {
    return Math.max(0, Math.floor((ROLLBACK_BUDGET_MS * (1 - this.tickMs / frameLength)) / this.tickMs));
  }

  beginFrame(elapsedMs: number): void {
    // One long gap is an absence. Two in a row are this page's rhythm.
    const idleMs = elapsedMs - this.workMs;
    const rhythmMs = Math.min(idleMs, this.idleMs);
    this.idleMs = idleMs;
    this.budgetMs = rhythmMs > SLOW_PAGE_MS ? SLOW_PAGE_WORK * rhythmMs : FRAME_BUDGET_MS;
    this.frameBeganMs = this.clock.now();
  }

  measure(ticks: number, sinceMs: number, frameLength: number): void {
    if (ticks <= 0) return;
    const sampleMs = Math.min((this.clock.now() - sinceMs) / ticks, MAX_SAMPLE_FRAMES * frameLength);
    this.weight = Math.min(this.weight + ticks, Math.max(REMEMBERED_TICKS, ticks));
    this.tickMs += ((sampleMs - this.tickMs) * ticks) / this.weight;
  }

  endFrame(
    elapsedMs: number,
    frameLength: number,
    { limited, lagging }: { limited: boolean; lagging: boolean },
  ): void {
    this.workMs = this.clock.now() - this.frameBeganMs;
    const stepMs = Math.min(elapsedMs, SLOW_PAGE_MS);
    const load = this.tickMs / frameLength;
    this.laggingMs = lagging ? this.laggingMs + stepMs : 0;
    const behind = load > SATURATED_SHARE || (load > 1 / 2 && this.laggingMs > STRUGGLE_MS);
    const pace = behind ? 'behind' : limited ? 'limited' : 'full';
    this.unsettledMs = pace === this.pace ? 0 : this.unsettledMs + stepMs;
    if (this.unsettledMs < SETTLE_MS) return;
    this.unsettledMs = 0;
    this.onChange.emit((this.pace = pace));
  }
}
