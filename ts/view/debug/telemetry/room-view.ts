import type { Inspection, InspectionQuery } from '../../../simulation/inspection/inspection.js';
import type { RefereeFigures, RoomTelemetry } from '../../../network/replication/telemetry.js';
import { Inspector } from '../inspector/inspector.js';
import { element, section } from '../ui/dom.js';
import { Graph, seriesColour } from '../ui/graph.js';
import { Table } from '../ui/table.js';

export async function fetchJson<Body>(path: string): Promise<Body> {
  const response = await fetch(path);
  const body = (await response.json()) as Body & { readonly error?: string };
  if (!response.ok) throw new Error(body.error);
  return body;
}

function showBytes(bytes: number): string {
  if (bytes < 1024) return `${Math.round(bytes)} B`;
  return bytes < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

const showMicros = (micros: number): string => `${micros.toFixed(1)} µs`;

function fill(table: Table, rows: readonly (readonly (string | number)[])[]): void {
  table.node.hidden = rows.length === 0;
  table.show(rows.map((cells) => ({ cells: cells.map(String) })));
}

/** One room's figures, live, beside the F3 panel's inspector. */
export class RoomView {
  readonly node: HTMLElement;
  private readonly events: EventSource;
  private readonly inspector = new Inspector((query) => this.inspect(query));
  private readonly graph = new Graph('Time in each system, for one tick', 'µs', 50);
  private readonly world = new Table('figures');
  private readonly systems = new Table('numbers');
  private readonly memory = new Table('numbers');
  private readonly replicas = new Table('numbers', ['replica', 'relevant', 'rule', 'delta']);
  private readonly filters = new Table('numbers', ['filter', 'members']);
  private readonly spatial = new Table('numbers', ['spatial query', 'calls', 'time']);
  private readonly slow = new Table('numbers', ['slow query', 'tick', 'time']);

  constructor(readonly matchId: string) {
    const slow = element('div', { className: 'scroll' }, this.slow.node);
    const columns = [
      [section('World', this.world.node), section('Entities', this.inspector.node)],
      [section('Time in a tick', this.graph.node, this.systems.node), section('Memory', this.memory.node)],
      [section('Queries in a tick', this.replicas.node, this.filters.node, this.spatial.node, slow)],
    ];
    this.node = element(
      'div',
      { className: 'columns' },
      ...columns.map((nodes) => element('div', {}, ...nodes)),
    );
    this.events = new EventSource(`rooms/${matchId}/stream`);
    this.events.addEventListener('closed', () => this.dispose());
    this.events.onmessage = ({ data }: MessageEvent<string>) => {
      const telemetry = JSON.parse(data) as RoomTelemetry;
      if (telemetry.world) this.show(telemetry as RefereeFigures);
      void this.inspector.refresh();
    };
  }

  dispose(): void {
    this.events.close();
  }

  private inspect(query: InspectionQuery): Promise<Inspection> {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    return fetchJson(`rooms/${this.matchId}/entities?${new URLSearchParams(given as string[][])}`);
  }

  private show({ world, memory, queries, timing }: RefereeFigures): void {
    const usedShards = world.shards.filter((count) => count > 0).length;
    fill(this.world, [
      ['tick', world.tick],
      ['hash', world.hash],
      ['entities', `${world.entities} of ${world.maxEntities}`],
      ['shards in use', `${usedShards} of ${world.shards.length}`],
    ]);
    fill(this.memory, [
      ['State', showBytes(memory.stateBytes)],
      ...memory.columns.map(({ name, bytes }) => [`\u00a0\u00a0${name}`, showBytes(bytes)]),
      ['History', showBytes(memory.historyBytes)],
      ['Address space', showBytes(memory.reservedBytes)],
    ]);
    this.showTiming(timing);
    this.showQueries(queries);
  }

  private showTiming({
    systems,
    replicationMicros,
    tickMicros,
    maxTickMicros,
  }: RefereeFigures['timing']): void {
    const series = [...systems, { name: 'Relevance and deltas', micros: replicationMicros }];
    this.graph.add(series.map(({ micros }) => micros));
    this.graph.draw();
    this.systems.show([
      ...series.map(({ name, micros }, index) => ({
        cells: [name, showMicros(micros)],
        swatch: seriesColour(index),
      })),
      { cells: ['Simulation, mean', showMicros(tickMicros)], className: 'dim' },
      { cells: ['Simulation, longest', showMicros(maxTickMicros)], className: 'dim' },
    ]);
  }

  private showQueries({ replicas, filters, spatial, slow }: RefereeFigures['queries']): void {
    fill(
      this.replicas,
      replicas.map((it) => [`Slot ${it.slot}`, it.entities, showMicros(it.micros), showBytes(it.deltaBytes)]),
    );
    fill(
      this.filters,
      filters.map(({ name, count }) => [name, count]),
    );
    fill(
      this.spatial,
      spatial.map(({ name, calls, micros }) => [name, calls, showMicros(micros)]),
    );
    fill(
      this.slow,
      slow.map(({ name, tick, micros }) => [name, tick, showMicros(micros)]),
    );
  }
}
