import type {
  ConnectionStats,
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

  constructor(private readonly provider: OnlineProvider) {
    this.node = section('Network', this.figures.node, this.controls);
  }

  /** The game may have changed the conditions itself while the panel was closed. */
  reset(): void {
    this.controls.replaceChildren(...conditionControls(this.provider.connection));
    this.last = undefined;
  }

  show(nowMs: number): void {
    const { connection } = this.provider;
    const { stats } = connection;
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

  private measureRates(nowMs: number, stats: ConnectionStats): void {
    const { atMs, stats: before } = (this.last ??= { atMs: nowMs, stats });
    if (nowMs - atMs < RATE_PERIOD_MS) return;
    const bytes = [stats.bytesReceived - before.bytesReceived, stats.bytesSent - before.bytesSent];
    this.rates = bytes.map((count) => `${(count / (nowMs - atMs)).toFixed(2)} kB/s`);
    this.last = { atMs: nowMs, stats };
  }
}
