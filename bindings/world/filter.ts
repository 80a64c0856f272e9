import { rt_rows } from '../../wasm/abi.generated.js';
import { asRow, RowList } from '../columns.js';
import type { Core } from '../core.js';
import type { RowSet } from './entity-store.js';

/** `retick/filter.h`. */
export class CoreFilter implements RowSet {
  private readonly address: number;
  private readonly rows: RowList;

  constructor(
    readonly core: Core,
    include: readonly number[],
    exclude: readonly number[],
  ) {
    const { exports, world, staging } = core;
    core.words.set([...include, ...exclude], staging / 4);
    this.address = core.allocated(exports.rt_filter_create(world, staging, include.length, exclude.length));
    this.rows = new RowList(core.buffer, exports.rt_filter_entities(world, this.address));
  }

  get rowsAddress(): number {
    return this.core.exports.rt_filter_rows(this.core.world, this.address);
  }

  get listAddress(): number {
    return this.rows.address;
  }

  get length(): number {
    return this.core.words[(this.rowsAddress + rt_rows.row_count_u32) >> 2];
  }

  /** Changes whenever the members may have. Reading it leaves the last list as it is. */
  get revision(): number {
    return this.core.exports.rt_filter_revision(this.core.world, this.address);
  }

  /** Lists the members, over the last list. */
  list(): Int32Array {
    this.core.exports.rt_filter_entities(this.core.world, this.address);
    return this.rows.take(this.length);
  }

  matches(entity: number): boolean {
    return this.core.exports.rt_filter_matches(this.core.world, this.address, asRow(entity)) !== 0;
  }
}
