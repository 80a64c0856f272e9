import { RowList } from '../columns.js';
import type { Core } from '../core.js';

/** `retick/relations.h`. */
export class CoreRelation {
  private readonly at: number;
  private readonly lists: readonly RowList[];

  constructor(
    private readonly core: Core,
    component: number,
    field: number,
  ) {
    this.at = core.allocated(core.exports.rt_relation_create(core.world, component, field)) / 4;
    this.lists = [0, 1, 2].map((list) => new RowList(core.buffer, core.words[this.at + list]));
  }

  build(): void {
    this.core.exports.rt_relation_build(this.core.world, this.at * 4);
  }

  get pairs(): Int32Array {
    return this.lists[0].take(this.core.words[this.at + 3] * 2);
  }

  get unmatched(): Int32Array {
    return this.lists[1].take(this.core.words[this.at + 4]);
  }

  get conflicts(): Int32Array {
    return this.lists[2].take(this.core.words[this.at + 5] * 3);
  }
}
