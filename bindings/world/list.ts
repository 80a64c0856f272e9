import { isPool } from '../../schema/model.js';
import type { CoreExports, Pointer } from '../../wasm/abi.generated.js';
import { asRow } from '../columns.js';
import type { Core } from '../core.js';

/** The record that holds the elements of a list or map field. */
export function poolOf({ records }: Core, record: number, field: number): number {
  return records.findIndex(
    (pool) => isPool(pool) && pool.owner.record === record && pool.owner.field === field,
  );
}

/** `retick/lists.h`. */
export class CoreList {
  private readonly exports: CoreExports;
  private readonly address: Pointer<'rt_list'>;
  private readonly counts: Uint32Array;

  constructor(
    private readonly core: Core,
    record: number,
    field: number,
    private readonly label: string,
  ) {
    this.exports = core.exports;
    this.address = core.exports.rt_list_of(core.world, record, field);
    this.counts = core.column(record, field) as Uint32Array;
  }

  length(row: number): number {
    return this.counts[row];
  }

  place(row: number, index: number): number {
    return this.exports.rt_list_place(this.address, row, asRow(index));
  }

  splice(row: number, index: number, removed: number, added: number): void {
    const code = this.exports.rt_list_splice(this.address, row, index, removed, added);
    if (code !== 0) throw this.core.error(code, `Cannot change ${this.label} of row ${row}`);
  }

  search(row: number, key: number): number {
    return this.exports.rt_map_search(this.address, row, key);
  }

  put(row: number, key: number): number {
    const place = this.exports.rt_map_put(this.address, row, key);
    if (place < 0) throw this.core.error(-place, `Cannot add to ${this.label} of row ${row}`);
    return place;
  }
}
