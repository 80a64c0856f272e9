import { RetickError } from '../../../bindings/errors.js';

/** A direction no longer than 1. `x` grows to the right and `y` downwards, as on the screen. */
export interface Stick {
  readonly x: number;
  readonly y: number;
}

/** A stick that reads zero inside its dead zone and grows evenly from there to the rim. */
export class AnalogStick implements Stick {
  x = 0;
  y = 0;

  constructor(private readonly deadZone: number) {
    if (!(deadZone >= 0 && deadZone < 1)) {
      throw new RetickError('BadValue', `deadZone must be at least 0 and below 1, not ${deadZone}`);
    }
  }

  tilt(x: number, y: number): void {
    const length = Math.hypot(x, y);
    if (length > this.deadZone) {
      const scale = (Math.min(length, 1) - this.deadZone) / (1 - this.deadZone) / length;
      this.x = x * scale;
      this.y = y * scale;
    } else {
      this.x = this.y = 0;
    }
  }
}
