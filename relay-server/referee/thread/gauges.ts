import type { ECSRunner } from '../../../ts/index.js';
import { WorldFigures } from '../../../ts/simulation/inspection/world-figures.js';
import type { Relevance } from '../../../ts/network/replication/index.js';
import type { RefereeFigures, SlowQuery } from '../../../ts/network/replication/telemetry.js';
import { Collision, type CollisionIndex } from '../../../ts/simulation/scene/index.js';

const SLOW_QUERY_MICROS = 200;
const SLOW_QUERIES_KEPT = 100;
const QUERIES = [
  'queryBox',
  'queryCircle',
  'queryPoint',
  'nearest',
  'raycast',
  'sweepCircle',
  'sweepBox',
  'sweep',
  'sweepAll',
  'findPairs',
] as const satisfies readonly (keyof CollisionIndex)[];

const nowMicros = (): number => performance.now() * 1000;

interface ReplicaTotals {
  /** What the relevance rule last chose. With no rule, every entity is relevant. */
  entities?: number;
  micros: number;
  deltaBytes: number;
}

/** Sums over a run of ticks. */
class Totals {
  ticks = 0;
  tickMicros = 0;
  maxTickMicros = 0;
  replicationMicros = 0;
  readonly systems = new Map<string, number>();
  readonly spatial = new Map<string, { calls: number; micros: number }>();
  readonly replicas = new Map<number, ReplicaTotals>();

  replica(slot: number): ReplicaTotals {
    const totals = this.replicas.get(slot) ?? { micros: 0, deltaBytes: 0 };
    this.replicas.set(slot, totals);
    return totals;
  }
}

/** Measures a refereed match for telemetry. With telemetry off there is none, and so no cost. */
export class Gauges {
  private current = new Totals();
  private lastSecond: Totals | undefined;
  private readonly slow: SlowQuery[] = [];
  private watchedIndexes = 0;
  private caller = '';
  private tickStartMicros = 0;
  private tickEndMicros = 0;
  private systemStartMicros = 0;

  constructor(private readonly runner: ECSRunner) {
    runner.Simulation.observe({
      beforeTick: () => {
        this.watchNewIndexes();
        this.tickStartMicros = nowMicros();
      },
      beforeSystem: (name) => {
        this.caller = name;
        this.systemStartMicros = nowMicros();
      },
      afterSystem: (name) => {
        const { systems } = this.current;
        systems.set(name, (systems.get(name) ?? 0) + nowMicros() - this.systemStartMicros);
      },
      afterTick: () => (this.tickEndMicros = nowMicros()),
    });
  }

  /** Call once the tick's deltas are written. */
  endTick(): void {
    const { current } = this;
    const tickMicros = this.tickEndMicros - this.tickStartMicros;
    current.tickMicros += tickMicros;
    current.maxTickMicros = Math.max(current.maxTickMicros, tickMicros);
    current.replicationMicros += nowMicros() - this.tickEndMicros;
    if (++current.ticks < this.runner.config.fps) return;
    this.lastSecond = current;
    this.current = new Totals();
  }

  timeRelevance(relevance: Relevance): Relevance {
    return (slot, relevant) => {
      this.caller = 'relevance';
      const startMicros = nowMicros();
      relevance(slot, relevant);
      const totals = this.current.replica(slot);
      totals.micros += nowMicros() - startMicros;
      totals.entities = relevant.size;
    };
  }

  countDelta(slot: number, bytes: number): void {
    this.current.replica(slot).deltaBytes += bytes;
  }

  read(): RefereeFigures {
    const totals = this.lastSecond ?? this.current;
    const perTick = (sum: number): number => Math.round((sum / Math.max(totals.ticks, 1)) * 100) / 100;
    const { world, memory, filters } = this.runner.get(WorldFigures).read();
    const spatial = [...totals.spatial].map(([name, { calls, micros }]) => ({
      name,
      calls: perTick(calls),
      micros: perTick(micros),
    }));
    const replicas = [...totals.replicas].map(([slot, { entities, micros, deltaBytes }]) => ({
      slot,
      entities: entities ?? world.entities,
      micros: perTick(micros),
      deltaBytes: perTick(deltaBytes),
    }));
    return {
      world,
      memory,
      queries: { filters, spatial, slow: this.slow, replicas: replicas.sort((a, b) => a.slot - b.slot) },
      timing: {
        tickMicros: perTick(totals.tickMicros),
        maxTickMicros: Math.round(totals.maxTickMicros),
        replicationMicros: perTick(totals.replicationMicros),
        systems: [...totals.systems].map(([name, micros]) => ({ name, micros: perTick(micros) })),
      },
    };
  }

  /** An own property hides the method, on this room's indexes alone. */
  private watchNewIndexes(): void {
    const { indexes } = this.runner.get(Collision);
    for (const index of indexes.slice(this.watchedIndexes)) {
      for (const name of QUERIES) {
        const query = (index[name] as (...args: unknown[]) => unknown).bind(index);
        Object.assign(index, { [name]: (...args: unknown[]) => this.timeQuery(name, query, args) });
      }
    }
    this.watchedIndexes = indexes.length;
  }

  private timeQuery(method: string, query: (...args: unknown[]) => unknown, args: unknown[]): unknown {
    const startMicros = nowMicros();
    const result = query(...args);
    const micros = nowMicros() - startMicros;
    const name = `${this.caller}: ${method}`;
    const totals = this.current.spatial.get(name) ?? { calls: 0, micros: 0 };
    this.current.spatial.set(name, totals);
    totals.calls++;
    totals.micros += micros;
    if (micros > SLOW_QUERY_MICROS) {
      this.slow.unshift({ tick: this.runner.Simulation.tick, name, micros: Math.round(micros) });
      this.slow.length = Math.min(this.slow.length, SLOW_QUERIES_KEPT);
    }
    return result;
  }
}
