import type { ConnectionStats, RelayConnection, RelayInputProvider } from '../../client/index.js';
import { conditionSliders, OUTAGE_MS } from '../ui/conditions.js';
import { button, element, section } from '../ui/dom.js';
import { Table } from '../ui/table.js';

const RATE_PERIOD_MS = 1000;

function conditionControls(connection: RelayConnection): HTMLElement[] {
  return [
    ...conditionSliders(connection.conditions, (changes) => connection.setConditions(changes)),
    element(
      'div',
      { className: 'row' },
      button(`Disconnect for ${OUTAGE_MS / 1000} s`, () => connection.simulateDisconnect(OUTAGE_MS)),
    ),
  ];
}

/** The link's figures, and the controls that make it worse. */
export class NetworkSection {
  readonly node: HTMLElement;
  private readonly figures = new Table('figures');
  private readonly controls = element('div');
  private rates = ['–', '–'];
  private last: { readonly atMs: number; readonly stats: ConnectionStats } | undefined;

  constructor(private readonly provider: RelayInputProvider) {
    this.node = section('Network', this.figures.node, this.controls);
  }

  /** The game may have changed the conditions itself while the panel was closed. */
  reset(): void {
    this.controls.replaceChildren(...conditionControls(this.provider.connection));
    this.last = undefined;
  }

  show(nowMs: number): void {
    const {
      connection,
      inputDelay,
      stats: { leadTicks, movedInputs, repairs },
    } = this.provider;
    const { stats } = connection;
    this.measureRates(nowMs, stats);
    this.figures.show(
      [
        ['state', connection.state, 'slot', String(connection.playerSlot)],
        ['round trip', `${Math.round(stats.roundTripMs)} ms`, 'jitter', `${Math.round(stats.jitterMs)} ms`],
        ['input delay', `${inputDelay} ticks`, 'lead', `${leadTicks.toFixed(1)} ticks`],
        ['down', this.rates[0], 'up', this.rates[1]],
        ['late inputs', String(movedInputs), 'repairs', String(repairs)],
      ].map((cells) => ({ cells })),
    );
  }

  private measureRates(nowMs: number, stats: ConnectionStats): void {
    const { atMs, stats: before } = (this.last ??= { atMs: nowMs, stats });
    if (nowMs - atMs < RATE_PERIOD_MS) return;
    const bytes = [stats.bytesReceived - before.bytesReceived, stats.bytesSent - before.bytesSent];
    this.rates = bytes.map((count) => `${(count / (nowMs - atMs)).toFixed(2)} kB/s`);
    this.last = { atMs: nowMs, stats };
  }
}
