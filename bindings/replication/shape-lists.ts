import { CoreTable } from '../world/table.js';
import type { CoreReplicator, FieldPlane } from './replicator.js';
import { SHAPE_IDS, SHAPE_WORDS } from './rules.js';

const NONE = new Uint8Array(0);

/** Copies a body's entry out of the table of shapes and back, since a predicted system may have added it. */
export class ShapeLists {
  private readonly rows: CoreTable;
  private readonly ids: Uint32Array;
  /** An entry begins with its id and its whole size. */
  private readonly words: Uint32Array;

  private constructor(
    private readonly replicator: CoreReplicator,
    ids: FieldPlane,
    private readonly table: FieldPlane,
  ) {
    this.rows = new CoreTable(replicator.core, table.record);
    [this.ids, this.words] = [ids, table].map(({ plane }) => replicator.planes[plane].values as Uint32Array);
  }

  /** Undefined unless owners are sent their bodies' shapes. */
  static of(replicator: CoreReplicator): ShapeLists | undefined {
    const [ids, table] = [SHAPE_IDS, SHAPE_WORDS].map((name) =>
      replicator.fields.find((field) => field.name === name),
    );
    const isSent =
      replicator.core.schema.simulationType && ids && table && replicator.reaches(ids.plane, true);
    return isSent ? new ShapeLists(replicator, ids, table) : undefined;
  }

  /** A view of the table. */
  entryOf(row: number): Uint8Array {
    const { words } = this;
    const at = this.find(this.ids[row]);
    return at < 0 ? NONE : new Uint8Array(words.buffer, words.byteOffset + 4 * at, 4 * words[at + 1]);
  }

  /** Appends the entry, unless the table has the row's shapes or no room. */
  supply(row: number, entry: Uint8Array): void {
    const { words, rows, replicator } = this;
    const at = rows.length;
    if (entry.length === 0 || this.find(this.ids[row]) >= 0 || at + entry.length / 4 > words.length) return;
    rows.resize(at + entry.length / 4);
    replicator.core.bytes.set(entry, words.byteOffset + 4 * at);
    replicator.exports.rt_overlay_touch(replicator.core.world, this.table.plane);
  }

  private find(id: number): number {
    const { words } = this;
    const { length } = this.rows;
    for (let at = 0; id !== 0 && words[at + 1] > 0 && at + words[at + 1] <= length; at += words[at + 1])
      if (words[at] === id) return at;
    return -1;
  }
}
