import { DivergenceSignal, type ECSRunner } from 'retick';
import type { RelayConnection, RelayInputProvider } from 'retick/client';
import { byId, find, setText } from './dom.js';
import { downloadProgress } from './download.js';
import { announce } from './feed.js';
import { chosenName, pilotName } from './pilot-name.js';

const LABELS = {
  live: 'Live',
  reconnecting: 'Reconnecting',
  behind: 'Catching up',
  frozen: 'Frozen',
  slow: 'Device too slow',
};
/** A gap between frames this long means that the page was hidden or frozen. */
const ABSENCE_MS = 2000;

/** Shows how the connection is doing, and tells the feed of each recovery. */
export class Status {
  private readonly pill = byId('status');
  private readonly label = find(this.pill, 'b');
  private readonly detail = find(this.pill, '.detail');
  private readonly rollbacks = byId('rollbacks');
  private seat = -1;
  private absentMs = 0;

  constructor(
    private readonly runner: ECSRunner,
    private readonly connection: RelayConnection,
    private readonly provider: RelayInputProvider,
  ) {
    let previous = connection.state;
    connection.onStateChange.subscribe((state) => {
      if (state === 'connected' && previous === 'reconnecting') announce('Reconnected');
      previous = state;
    });
    provider.onPaceChange.subscribe((pace) => {
      if (pace === 'behind') announce('Cannot keep up. Try closing other tabs');
    });
    runner.get(DivergenceSignal).Verified.subscribe(({ data }) => {
      if (data.tie) announce('The players fell out of step, and are being repaired');
      else announce(pilotName(runner, data.slot), ' fell out of step, and is being repaired');
    });
  }

  update(elapsedMs: number): void {
    const { connection } = this;
    if (connection.state === 'connected' && connection.playerSlot !== this.seat) {
      const seat = (this.seat = connection.playerSlot);
      if (seat >= 0) announce('You are ', chosenName(connection, seat));
    }

    if (elapsedMs > ABSENCE_MS) this.absentMs = elapsedMs;
    const progress = downloadProgress(connection);
    if (progress) return this.show('behind', ` · ${progress}`);
    if (connection.state !== 'connected') return this.show('reconnecting');
    if (this.provider.pace === 'behind') return this.show('slow');
    if (this.provider.catchingUp) return this.show('behind');
    if (this.absentMs > 0) announce(`Caught up after ${Math.round(this.absentMs / 1000)} s away`);
    this.absentMs = 0;

    const { rollbacks, lastRollbackDepth } = this.runner.Simulation.stats;
    this.show('live', ` · ${Math.round(connection.stats.roundTripMs)} ms`);
    setText(
      this.rollbacks,
      rollbacks > 0 ? `Rollbacks: ${rollbacks}, last ${lastRollbackDepth} deep` : 'No rollbacks',
    );
  }

  show(state: keyof typeof LABELS, detail = ''): void {
    this.pill.dataset.state = state;
    setText(this.label, LABELS[state]);
    setText(this.detail, detail);
  }
}
