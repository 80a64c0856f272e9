import type { Simulation, Subscription } from '../../../index.js';
import { element, section } from '../ui/dom.js';
import { Graph, seriesColour } from '../ui/graph.js';
import { Table } from '../ui/table.js';

/** Taken now, because development mode reports any call through `performance` during a tick. */
const now = performance.now.bind(performance);

/** Graphs of how far each frame rolled back, and of what each system cost it, re-simulation included. */
export class Timings {
  readonly nodes: readonly HTMLElement[];
  private readonly depths = new Graph('Rollback depth in each frame', 'ticks', 8);
  private readonly times = new Graph('Time in each system, in each frame', 'ms', 0.5);
  private readonly summary = element('div', { className: 'dim' });
  private readonly costs = new Table('costs');
  private readonly frameMsBySystem = new Map<string, number>();
  private frameDepth = 0;
  private startedAtMs = 0;

  constructor(private readonly simulation: Simulation) {
    const costs = element('div', { className: 'scroll' }, this.costs.node);
    this.nodes = [
      section('Rollback depth', this.depths.node, this.summary),
      section('Systems', this.times.node, costs),
    ];
  }

  /** Measures until the subscriptions end. */
  measure(): Subscription[] {
    const { simulation, frameMsBySystem } = this;
    return [
      simulation.onRollback.subscribe(
        ({ from, to }) => (this.frameDepth = Math.max(this.frameDepth, from - to)),
      ),
      simulation.observe({
        beforeSystem: () => (this.startedAtMs = now()),
        afterSystem: (name) =>
          frameMsBySystem.set(name, (frameMsBySystem.get(name) ?? 0) + now() - this.startedAtMs),
      }),
    ];
  }

  endFrame(): void {
    this.depths.add([this.frameDepth]);
    this.times.add([...this.frameMsBySystem.values()]);
    this.frameDepth = 0;
    for (const name of this.frameMsBySystem.keys()) this.frameMsBySystem.set(name, 0);
  }

  show(): void {
    this.depths.draw();
    this.times.draw();
    const { rollbacks, resimulatedTicks } = this.simulation.stats;
    this.summary.textContent = `rollbacks: ${rollbacks}, ticks re-simulated: ${resimulatedTicks}`;
    this.costs.show(
      [...this.frameMsBySystem.keys()].map((name, series) => ({
        cells: [name, `${this.times.mean(series).toFixed(3)} ms`],
        swatch: seriesColour(series),
      })),
    );
  }
}
