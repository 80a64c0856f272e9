import type { InputOutbox } from '../../../simulation/inputs/input-outbox.js';
import type { Place } from '../../log/placement.js';
import { HeldInputs } from './held-inputs.js';

/** One seat's share of a connection's inputs: what its player holds, and where its next input can land. */
export class Sender {
  earliestTick = 0;
  lastPlace: Place = { tick: 0, room: 0 };

  /** The connection's first player has no `slot` here, since its inputs name none. */
  constructor(
    readonly held = new HeldInputs(),
    readonly slot?: number,
  ) {}

  /** The relay has zeroed the held inputs, after those of `tick`. */
  onReleased(tick: number): void {
    this.earliestTick = Math.max(this.earliestTick, tick + 1);
    this.held.resendAll();
  }
}

export class GuestSender extends Sender {
  /** Entries in the slot before `joinTick` or after this are another player's. */
  leaveTick = Infinity;

  constructor(
    held: HeldInputs,
    override readonly slot: number,
    readonly joinTick: number,
    /** Undefined once the seat is lost. The sender stays until its last inputs are answered. */
    public outbox: InputOutbox | undefined,
  ) {
    super(held, slot);
    this.earliestTick = joinTick;
  }
}
