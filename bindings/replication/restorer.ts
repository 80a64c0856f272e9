import type { CoreReplicator } from './replicator.js';
import { planeNames } from './rules.js';

/** `rt_restore_mode`. */
const MODES = ['replace', 'merge', 'replaceOnThisTick'] as const;
export type RestoreMode = (typeof MODES)[number];

/** `rt_effect`. */
export const Effect = {
  Placed: 1,
  Unplaced: 2,
  Converted: 4,
  Altered: 8,
  ElementsCut: 16,
  RowsCut: 32,
} as const;

/** What a restore does with one entry of a snapshot. */
export interface StoredEntry {
  /** As the snapshot has it. */
  readonly name: string;
  /** The plane that has the name, or had it. */
  readonly plane: number | undefined;
  readonly effects: number;
}

/** Places in `rt_restore_plan`, and in each `rt_snapshot_entry` after it, in words. */
const PLAN = { count: 2, words: 4 } as const;
const ENTRY = { plane: 2, effects: 3, words: 4 } as const;

/** `rt_restore_plan`, and the calls that take it. */
export class CoreRestorer {
  private plan = 0;
  private capacity = 0;
  private snapshot = { address: 0, length: 0 };

  constructor(private readonly replicator: CoreReplicator) {}

  /** Changes nothing. Throws if the snapshot is damaged or does not fit, and otherwise says what `apply` would do. */
  check(bytes: Uint8Array, mode: RestoreMode): StoredEntry[] {
    const { core, planes } = this.replicator;
    this.snapshot = { address: this.replicator.stage(bytes), length: bytes.length };
    const entries = this.listEntries(mode, planes.length);
    const decoder = new TextDecoder();
    const names = entries.map(([name, length]) => decoder.decode(core.bytes.subarray(name, name + length)));
    const byName = new Map(names.map((name, place) => [name, entries[place]]));
    let isRenamed = false;
    for (const [plane, about] of planes.entries()) {
      const candidates = planeNames(core, about).map((name) => byName.get(name));
      const entry = candidates.find((candidate) => candidate !== undefined);
      if (entry) entry[ENTRY.plane] = plane;
      isRenamed ||= entry !== candidates[0];
    }
    if (isRenamed) this.call('rt_snapshot_check');
    return entries.map((entry, place) => ({
      name: names[place],
      plane: entry[ENTRY.plane] || undefined,
      effects: entry[ENTRY.effects],
    }));
  }

  /** Restores the snapshot that has just been checked. */
  apply(): void {
    this.call('rt_snapshot_restore');
  }

  /** Views of the plan's entries. */
  private listEntries(mode: RestoreMode, expected: number): Uint32Array[] {
    const { core } = this.replicator;
    if (expected > this.capacity) {
      this.plan = core.allocScratch((PLAN.words + 2 * expected * ENTRY.words) * 4);
      this.capacity = 2 * expected;
    }
    const words = new Uint32Array(core.buffer, this.plan, PLAN.words + this.capacity * ENTRY.words);
    words.fill(0).set([MODES.indexOf(mode), this.capacity, 0, this.plan + PLAN.words * 4]);
    this.call('rt_snapshot_check');
    const length = words[PLAN.count];
    if (length > this.capacity) return this.listEntries(mode, length);
    return Array.from({ length }, (_, place) => words.subarray(PLAN.words + place * ENTRY.words));
  }

  private call(name: 'rt_snapshot_check' | 'rt_snapshot_restore'): void {
    const { core, exports, address } = this.replicator;
    const code = exports[name](address, this.snapshot.address, this.snapshot.length, this.plan);
    if (code !== 0) throw core.error(code, 'Cannot restore the snapshot');
  }
}
