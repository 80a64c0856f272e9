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
  private readonly address: number;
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
    const at = exports.rt_cursor_read(world, this.address) / 4;
    if (at === 0) {
      throw new RetickError(
        'OutsideTick',
        "A cursor made in a system's constructor or in setup is state, so only a system may read it. Make the view's own after the runner is created.",
      );
    }
    this.lists ??= this.findLists(at);
    this.changes.added = this.lists[0].take(words[at + 3]);
    this.changes.modified = this.lists[1].take(words[at + 4]);
    this.changes.removed = this.lists[2].take(words[at + 5]);
    return this.changes;
  }

  private findLists(at: number): RowList[] {
    return [0, 1, 2].map((kind) => new RowList(this.core.buffer, this.core.words[at + kind]));
  }
}
