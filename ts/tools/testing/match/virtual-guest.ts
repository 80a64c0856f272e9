import type { Guest } from '../../../network/client/inputs/guests.js';
import type { RelayInputProvider } from '../../../network/client/index.js';
import type { Clock } from '../../../network/protocol/index.js';
import type { InputTap } from '../checks/input-tap.js';

/** A full room may still hold the seats of a page that is gone. */
const WORTH_ANOTHER_TRY = ['RoomFull', 'Busy'];
const TRY_AGAIN_MS = 1000;

/** A further player on a simulated page. */
export class VirtualGuest {
  player!: Guest;
  private askedAtMs = 0;

  constructor(
    private readonly provider: RelayInputProvider,
    private readonly clock: Clock,
    readonly tap: InputTap,
  ) {
    this.join();
  }

  get isWaiting(): boolean {
    const { slot, error } = this.player;
    return error ? WORTH_ANOTHER_TRY.includes(error.reason) : slot < 0;
  }

  /** Runs on each frame. A player who has lost its seat in an outage may be refused long after `seated`. */
  retry(): void {
    if (this.player.error && this.isWaiting && this.clock.now() - this.askedAtMs >= TRY_AGAIN_MS) this.join();
  }

  private join(): void {
    const player = (this.player = this.provider.addPlayer() as Guest);
    const { outbox } = player;
    outbox.drain = this.tap.around(outbox.drain.bind(outbox), () => player.seat);
    this.askedAtMs = this.clock.now();
    this.tap.forgetHeld();
  }
}
