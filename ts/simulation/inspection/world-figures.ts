import { CoreState, formatHash, LIVE } from '../../../bindings/rollback/state.js';
import { Timeline } from '../../../bindings/rollback/timeline.js';
import { recordBytes } from '../../../schema/model.js';
import { Filter } from '../world/filter.js';
import { WorldService } from '../world/world.js';
import { WorldInspector } from './world-inspector.js';

export interface NamedCount {
  readonly name: string;
  readonly count: number;
}

export interface WorldTotals {
  readonly tick: number;
  readonly hash: string;
  readonly entities: number;
  readonly maxEntities: number;
  /** The living entities in each shard. */
  readonly shards: readonly number[];
  readonly components: readonly NamedCount[];
}

export interface MemoryFigures {
  /** Address space, most of which is never touched. */
  readonly reservedBytes: number;
  readonly stateBytes: number;
  readonly historyBytes: number;
  /** What the members of each component, and the rows of each table, take. */
  readonly columns: readonly { readonly name: string; readonly bytes: number }[];
}

/** A world in numbers, for telemetry. It changes nothing. */
export class WorldFigures extends WorldService {
  private readonly state = new CoreState(this.world.core);
  private readonly timeline = new Timeline(this.world.core);
  private readonly filters = this.world.schema.filters.map(({ name }) => ({
    name,
    filter: this.world.get(
      class extends Filter {
        static readonly schemaName = name;
      },
    ),
  }));

  read(): { world: WorldTotals; memory: MemoryFigures; filters: NamedCount[] } {
    const { schema, core } = this.world;
    const { state } = this;
    const inspector = this.world.get(WorldInspector);
    const { entityCount: entities, maxEntities, components, tables, grids } = inspector.inspect();
    const rowCounts = [
      ...components.map(({ count }) => count),
      ...tables.map(({ length }) => length),
      ...grids.map(({ width, height }) => width * height),
    ];
    const hash = formatHash(state.hash(LIVE));
    const shards = inspector.shardCounts();
    return {
      world: { tick: this.timeline.tick, hash, entities, maxEntities, shards, components },
      memory: {
        reservedBytes: core.buffer.byteLength,
        stateBytes: state.export(LIVE).length,
        historyBytes: state.historyBytesTouched,
        columns: [...schema.components, ...(schema.tables ?? []), ...(schema.grids ?? [])].map(
          (record, place) => ({
            name: record.name,
            bytes: rowCounts[place] * recordBytes(record),
          }),
        ),
      },
      filters: this.filters.map(({ name, filter }) => ({ name, count: filter.length })),
    };
  }
}
