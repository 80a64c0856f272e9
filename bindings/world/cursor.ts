import { type Pointer, rt_change, rt_changes } from '../../wasm/abi.generated.js';
import { RowList } from '../columns.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';

/** Ascending rows, valid until the cursor is read again. */
export interface Changes {
  /** Entities that gained the component. They count as modified too. */
  readonly added: Int32Array;
  /** Entities with a field whose value differs. */
  readonly modified: Int32Array;
  /** Rows that lost the component, or whose entity died. One that was taken again is also in `added`. */
  readonly removed: Int32Array;
}

const NONE = new Int32Array(0);

/** `retick/tracking.h`. */
export class CoreCursor {
  private readonly address: Pointer<'rt_cursor'>;
  private readonly changes: { -readonly [Kind in keyof Changes]: Int32Array } = {
    added: NONE,
    modified: NONE,
    removed: NONE,
  };
  private lists: readonly RowList[] | undefined;

  constructor(
    private readonly core: Core,
    component: number,
    readonly kind: 'system' | 'view',
    fromNow: boolean,
  ) {
    const create = kind === 'system' ? 'rt_system_cursor_create' : 'rt_view_cursor_create';
    const address = core.exports[create](core.world, component, Number(fromNow));
    // A system's cursor takes a word of state too. If that is what ran out, asking for one says so.
    if (address === 0 && kind === 'system') core.allocState(4);
    this.address = core.allocated(address);
  }

  reset(fromNow: boolean): void {
    this.core.exports.rt_view_cursor_reset(this.core.world, this.address, Number(fromNow));
  }

  read(): Changes {
    const { exports, world, words } = this.core;
    const at = exports.rt_cursor_read(world, this.address);
    if (at === 0) {
      throw new RetickError(
        'OutsideTick',
        "A cursor made in a system's constructor or in setup is state, so only a system may read it. Make the view's own after the runner is created.",
      );
    }
    const lists = (this.lists ??= this.findLists((at + rt_changes.rows_ptr) >> 2));
    const counts = (at + rt_changes.counts_u32) >> 2;
    this.changes.added = lists[rt_change.added].take(words[counts + rt_change.added]);
    this.changes.modified = lists[rt_change.modified].take(words[counts + rt_change.modified]);
    this.changes.removed = lists[rt_change.removed].take(words[counts + rt_change.removed]);
    return this.changes;
  }

  private findLists(first: number): RowList[] {
    const { buffer, words } = this.core;
    return Array.from(
      words.subarray(first, first + rt_change.changeKinds),
      (rows) => new RowList(buffer, rows),
    );
  }
}
