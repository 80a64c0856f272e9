import type { GridSchema } from '../../schema/model.js';
import { type Pointer, RT_PAGE_CELLS } from '../../wasm/abi.generated.js';
import { type NumberArray, type NumberType, viewArray } from '../columns.js';
import type { Core } from '../core.js';

export const PAGE_CELLS = RT_PAGE_CELLS;

/** `retick/grids.h`. */
export class CoreLayer {
  readonly address: Pointer<'rt_layer'>;
  readonly type: NumberType;
  readonly width: number;
  readonly height: number;
  /** Write only the cells that `edit` has just been given. */
  readonly cells: NumberArray;

  constructor(
    private readonly core: Core,
    record: number,
    field: number,
  ) {
    const { width, height, fields } = core.records[record] as GridSchema;
    this.address = core.exports.rt_layer_of(core.world, record, field);
    this.type = fields[field].type as NumberType;
    this.width = width;
    this.height = height;
    this.cells = viewArray(this.type, core.buffer, core.columnAddress(record, field), width * height);
  }

  edit(firstCell: number, count: number): void {
    this.core.exports.rt_layer_edit(this.address, firstCell, count);
  }

  digest(): bigint {
    return this.core.exports.rt_layer_digest(this.address);
  }

  /** Two words for each page, until the next call to the core. */
  pageDigests(): Int32Array {
    const first = this.core.exports.rt_layer_page_digests(this.address) / 4;
    return this.core.words.subarray(first, first + 2 * Math.ceil(this.cells.length / PAGE_CELLS));
  }
}
