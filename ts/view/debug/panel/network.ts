import type {
  ConnectionStats,
  NetworkConditions,
  RelayConnection,
  RelayInputProvider,
  ReplicaInputProvider,
} from '../../../network/client/index.js';
import { conditionSliders, describePath, OUTAGE_MS } from '../ui/conditions.js';
import { button, element, section } from '../ui/dom.js';
import { Table } from '../ui/table.js';

const RATE_PERIOD_MS = 1000;

type OnlineProvider = RelayInputProvider | ReplicaInputProvider;

function providerRows(provider: OnlineProvider): string[][] {
  if (!('inputDelay' in provider)) {
    const { bufferTicks, snapshots } = provider.stats;
    return [['buffer', `${bufferTicks.toFixed(1)} ticks`, 'snapshots', String(snapshots)]];
  }
  const { leadTicks, movedInputs, repairs, tickMs } = provider.stats;
  return [
    ['input delay', `${provider.inputDelay} ticks`, 'lead', `${leadTicks.toFixed(1)} ticks`],
    ['late inputs', String(movedInputs), 'repairs', String(repairs)],
    ['pace', provider.pace, 'tick cost', `${tickMs.toFixed(2)} ms`],
  ];
}

function transferRow({ transfer }: RelayConnection): string[] {
  if (!transfer) return ['transfer', '–', '', ''];
  const [done, total] = [transfer.doneBytes, transfer.totalBytes].map((bytes) => Math.round(bytes / 1000));
  return ['transfer', `${done} kB ${transfer.direction}`, 'of', `${total} kB`];
}

/** The link's figures, and the controls that make it worse. */
export class NetworkSection {
  readonly node: HTMLElement;
  private readonly figures = new Table('figures');
  private readonly sliders = element('div');
  private shownConditions: NetworkConditions | undefined;
  private rates = ['–', '–'];
  private last: { readonly atMs: number; readonly stats: ConnectionStats } | undefined;

  constructor(private readonly provider: OnlineProvider) {
    const drop = button(`Disconnect for ${OUTAGE_MS / 1000} s`, () =>
      provider.connection.simulateDisconnect(OUTAGE_MS),
    );
    this.node = section(
      'Network',
      this.figures.node,
      this.sliders,
      element('div', { className: 'row' }, drop),
    );
  }

  reset(): void {
    this.last = undefined;
  }

  show(nowMs: number): void {
    const { connection } = this.provider;
    const { stats } = connection;
    this.showConditions(connection);
    this.measureRates(nowMs, stats);
    const [path, loss] = describePath(stats);
    this.figures.show(
      [
        ['state', connection.state, 'slot', String(connection.playerSlot)],
        ['path', path, 'loss', loss],
        ['round trip', `${Math.round(stats.roundTripMs)} ms`, 'jitter', `${Math.round(stats.jitterMs)} ms`],
        ['down', this.rates[0], 'up', this.rates[1]],
        transferRow(connection),
        ...providerRows(this.provider),
        ...(connection.refereeStatus ? [['referee', connection.refereeStatus]] : []),
      ].map((cells) => ({ cells })),
    );
  }

  /** The game may change the conditions too. A change made here leaves the slider under the pointer alone. */
  private showConditions(connection: RelayConnection): void {
    if (connection.conditions === this.shownConditions) return;
    this.shownConditions = connection.conditions;
    const sliders = conditionSliders(connection.conditions, (changes) => {
      const isCurrent = connection.conditions === this.shownConditions;
      connection.setConditions(changes);
      if (isCurrent) this.shownConditions = connection.conditions;
    });
    this.sliders.replaceChildren(...sliders);
  }

  private measureRates(nowMs: number, stats: ConnectionStats): void {
    const { atMs, stats: before } = (this.last ??= { atMs: nowMs, stats });
    if (nowMs - atMs < RATE_PERIOD_MS) return;
    const bytes = [stats.bytesReceived - before.bytesReceived, stats.bytesSent - before.bytesSent];
    this.rates = bytes.map((count) => `${(count / (nowMs - atMs)).toFixed(2)} kB/s`);
    this.last = { atMs: nowMs, stats };
  }
}
