import { checkOptionKeys } from '../../../../bindings/check-options.js';
import { RetickError } from '../../../../bindings/errors.js';
import type { LinkEstimate } from './clock-sync.js';

/** Bounds on the input delay, in ticks. Equal bounds fix it. */
export interface InputDelayOptions {
  /** Default 1. */
  readonly min?: number;
  /** Default 4. An adaptive delay goes past it only when the prediction window would overflow. */
  readonly max?: number;
}

/** The part of a game's configuration that timing depends on. */
export interface TickTiming {
  readonly frameLength: number;
  readonly predictionWindow: number;
}

const MAX_DELAY_TICKS = 60;
/** An input waits for the next frame before it is sent, and timers on both sides are a little late. */
const MARGIN_TICKS = 1.5;
/** Window kept free, so that a late bundle does not halt the game. */
const WINDOW_RESERVE_TICKS = 3;
/** A change of delay can be felt, so the link has to ask for it this long. */
const RAISE_AFTER_MS = 250;
const LOWER_AFTER_MS = 2000;
/** Keeps a link that sits between two delays from flipping between them. */
const HYSTERESIS_TICKS = 0.75;

/**
 * Splits the time that an input needs to reach the relay into input delay, which the player feels,
 * and a lead over the relay's clock, which costs deeper rollbacks.
 */
export class InputDelayController {
  private readonly min: number;
  private readonly max: number;
  private delay: number;
  private lead = 0;
  private measured = false;
  /** How long the link has asked for a longer (positive) or shorter (negative) delay. */
  private pressureMs = 0;

  /** A number fixes the delay at that many ticks. */
  constructor(options: InputDelayOptions | number = {}) {
    const bounds = typeof options === 'number' ? { min: options, max: options } : options;
    checkOptionKeys('inputDelay', bounds, { min: true, max: true });
    this.min = bounds.min ?? Math.min(1, bounds.max ?? 1);
    this.max = bounds.max ?? Math.max(4, this.min);
    const whole = Number.isInteger(this.min) && Number.isInteger(this.max);
    if (!whole || this.min < 0 || this.min > this.max || this.max > MAX_DELAY_TICKS) {
      throw new RetickError(
        'BadValue',
        `The input delay must be whole ticks with 0 <= min <= max <= ${MAX_DELAY_TICKS}; got min ${this.min}, max ${this.max}.`,
      );
    }
    this.delay = this.min;
  }

  /** Ticks between reading an input and the tick it applies on. */
  get delayTicks(): number {
    return this.delay;
  }

  /** How far ahead of the relay's clock the client should run, in fractional ticks. */
  get leadTicks(): number {
    return this.lead;
  }

  /** Call once a frame. After the first call the delay moves one tick at a time. */
  update(link: LinkEstimate, timing: TickTiming, elapsedMs: number): void {
    const oneWayTicks = link.roundTripMs / 2 / timing.frameLength;
    const jitterTicks = link.jitterMs / timing.frameLength;
    const reachTicks = oneWayTicks + jitterTicks + MARGIN_TICKS;

    if (this.min !== this.max) {
      // Prediction spans our lead plus the time that a seal takes to come back.
      const spanTicks = reachTicks + oneWayTicks + jitterTicks + WINDOW_RESERVE_TICKS;
      const floor = Math.min(Math.ceil(spanTicks - timing.predictionWindow), MAX_DELAY_TICKS);
      const comfortable = Math.min(Math.max(oneWayTicks, this.min), this.max);
      this.approach(Math.max(comfortable, floor), elapsedMs);
    }
    this.lead = Math.max(0, reachTicks - this.delay);
  }

  private approach(wantedTicks: number, elapsedMs: number): void {
    if (!this.measured) this.delay = Math.round(wantedTicks);
    this.measured = true;

    const gap = wantedTicks - this.delay;
    if (gap > HYSTERESIS_TICKS) this.pressureMs = Math.max(this.pressureMs, 0) + elapsedMs;
    else if (gap < -HYSTERESIS_TICKS) this.pressureMs = Math.min(this.pressureMs, 0) - elapsedMs;
    else this.pressureMs = 0;

    const lowerAfterMs = this.delay > this.max ? RAISE_AFTER_MS : LOWER_AFTER_MS;
    if (this.pressureMs >= RAISE_AFTER_MS || this.pressureMs <= -lowerAfterMs) {
      this.delay += Math.sign(this.pressureMs);
      this.pressureMs = 0;
    }
  }
}
