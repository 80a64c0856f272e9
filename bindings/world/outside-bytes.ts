import type { TableSchema } from '../../schema/model.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import { CoreTable } from './table.js';

/** The table of an outside state. Its first word is the number of bytes plus 1, or 0 if it holds none. */
export class OutsideBytes {
  private readonly rows: CoreTable;
  private readonly schema: TableSchema;
  private readonly address: number;

  constructor(
    private readonly core: Core,
    record: number,
  ) {
    this.rows = new CoreTable(core, record);
    this.schema = core.records[record] as TableSchema;
    this.address = core.columnAddress(record, 0);
    // Only `write` reaches the column, so history need not compare it.
    core.exports.rt_record_lend(core.world, record, 0);
  }

  /** A view of the state itself. */
  read(): Uint8Array | undefined {
    const { core, address, rows } = this;
    const length = core.view.getUint32(address, true) - 1;
    if (rows.length === 0 || length < 0) return undefined;
    if (wordsFor(length) !== rows.length)
      throw new RetickError('StateDamaged', `The stored bytes of ${this.schema.name} are damaged.`);
    return core.bytes.subarray(address + 4, address + 4 + length);
  }

  write(pieces: readonly Uint8Array[]): void {
    const { core, address, rows, schema } = this;
    const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
    const words = wordsFor(length);
    if (words > schema.reserve) {
      throw new RetickError(
        'OutsideStateFull',
        `${schema.name} saved ${length} bytes, and its $reserve is ${4 * (schema.reserve - 1)}.`,
      );
    }
    // Adding the last word anew zeroes the padding, and tells history of the write.
    rows.resize(words - 1);
    rows.resize(words);
    core.view.setUint32(address, length + 1, true);
    let at = address + 4;
    for (const piece of pieces) {
      core.bytes.set(piece, at);
      at += piece.length;
    }
  }
}

const wordsFor = (bytes: number): number => 1 + Math.ceil(bytes / 4);
