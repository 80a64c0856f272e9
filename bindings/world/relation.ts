import { type Pointer, rt_relation } from '../../wasm/abi.generated.js';
import { RowList } from '../columns.js';
import type { WorldStatus } from './status.js';

/**
 * Sorts the entities that have a link field by whether their target links back. The lists ascend, and are
 * valid until the next `build`. The first read in a tick builds them; after changing links, build again.
 */
export class RelationIndex {
  private readonly relation: Pointer<'rt_relation'>;
  private readonly lists: Readonly<Record<'pairs' | 'unmatched' | 'conflicts', RowList>>;
  private builtIn = -1;

  /** @internal */
  constructor(
    private readonly world: WorldStatus,
    component: number,
    field: number,
  ) {
    const { core } = world;
    this.relation = core.allocated(core.exports.rt_relation_create(core.world, component, field));
    const list = (offset: number): RowList =>
      new RowList(core.buffer, core.words[(this.relation + offset) >> 2]);
    this.lists = {
      pairs: list(rt_relation.pairs_ptr),
      unmatched: list(rt_relation.unmatched_ptr),
      conflicts: list(rt_relation.conflicts_ptr),
    };
  }

  build(): this {
    const { core } = this.world;
    core.exports.rt_relation_build(core.world, this.relation);
    this.builtIn = this.world.epoch;
    return this;
  }

  /** Two rows for each pair that names each other, the lower first. An entity that names itself is a pair. */
  get pairs(): Int32Array {
    return this.lists.pairs.take(this.count(rt_relation.pair_count_u32) * 2);
  }

  /** The entities whose target is none, dead, or without the component. */
  get unmatched(): Int32Array {
    return this.lists.unmatched.take(this.count(rt_relation.unmatched_count_u32));
  }

  /** Three rows for each link that is not returned: the source, its target, and what the target names or -1. */
  get conflicts(): Int32Array {
    return this.lists.conflicts.take(this.count(rt_relation.conflict_count_u32) * 3);
  }

  /** Lists from another tick would differ between clients, since each has rolled back differently. */
  private count(offset: number): number {
    if (this.builtIn !== this.world.epoch) this.build();
    return this.world.core.words[(this.relation + offset) >> 2];
  }
}
