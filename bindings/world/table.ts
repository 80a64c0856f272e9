import type { ErrorCode } from '../../wasm/abi.generated.js';
import { asRow } from '../columns.js';
import type { Core } from '../core.js';

/** `retick/tables.h`. */
export class CoreTable {
  private readonly lengthWord: number;

  constructor(
    private readonly core: Core,
    private readonly record: number,
  ) {
    this.lengthWord = core.exports.rt_table_length(core.world, record) / 4;
  }

  get length(): number {
    return this.core.words[this.lengthWord];
  }

  insert(row: number): void {
    const code = this.core.exports.rt_table_insert(this.core.world, this.record, asRow(row), 1);
    if (code !== 0) throw this.error(code, `add row ${row} to`);
  }

  remove(row: number, count: number): void {
    const code = this.core.exports.rt_table_remove(this.core.world, this.record, asRow(row), asRow(count));
    if (code !== 0) throw this.error(code, `remove ${count === 1 ? '' : `${count} rows at `}row ${row} from`);
  }

  swapRemove(row: number): void {
    const code = this.core.exports.rt_table_swap_remove(this.core.world, this.record, asRow(row));
    if (code !== 0) throw this.error(code, `remove row ${row} from`);
  }

  resize(length: number): void {
    const code = this.core.exports.rt_table_resize(this.core.world, this.record, asRow(length));
    if (code !== 0) throw this.error(code, `give ${length} rows to`);
  }

  private error(code: ErrorCode, action: string): Error {
    const { name } = this.core.records[this.record];
    return this.core.error(code, `Cannot ${action} ${name}, whose length is ${this.length}`);
  }
}
