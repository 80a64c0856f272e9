import { rt_restore_mode, rt_restore_plan, rt_snapshot_entry } from '../../wasm/abi.generated.js';
import { setWords, wordsOf } from '../memory.js';
import type { CoreReplicator } from './replicator.js';
import { enumMark, planeMembers, planeNames } from './rules.js';

export { rt_effect as Effect } from '../../wasm/abi.generated.js';

export type RestoreMode = keyof typeof rt_restore_mode;

/** What a restore does with one entry of a snapshot. */
export interface StoredEntry {
  /** As the snapshot has it. */
  readonly name: string;
  /** The plane that has the name, or had it. */
  readonly plane: number | undefined;
  readonly effects: number;
  /** Set, in place of `plane`, if the stored numbers would now mean other members of the field's enum. */
  readonly renumbered: boolean;
  /** The address of what follows the name. */
  readonly body: number;
}

/** Whether the stored members are the first of the present ones. A plain number on either side stays that number. */
function keepsMeaning(mark: string, members: readonly string[]): boolean {
  if (mark === '' || members.length === 0) return true;
  return mark === enumMark(members.slice(0, Number(mark.split(':')[1])));
}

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
    const word = wordsOf(core.buffer, 0);
    const decoder = new TextDecoder();
    const marked = entries.map((entry) => {
      const name = word(entry + rt_snapshot_entry.name_ptr);
      return decoder.decode(core.bytes.subarray(name, name + word(entry + rt_snapshot_entry.name_bytes_u32)));
    });
    const names = marked.map((name) => name.split(':')[0]);
    const byName = new Map(names.map((name, place) => [name, place]));
    const renumbered = new Set<number>();
    let isRenamed = false;
    for (const [plane, about] of planes.entries()) {
      const candidates = planeNames(core, about);
      const place = candidates.map((name) => byName.get(name)).find((found) => found !== undefined);
      if (place === undefined) continue;
      const members = planeMembers(core, about);
      if (keepsMeaning(marked[place].slice(names[place].length), members))
        core.view.setUint32(entries[place] + rt_snapshot_entry.plane_u32, plane, true);
      else renumbered.add(place);
      isRenamed ||= marked[place] !== candidates[0] + enumMark(members);
    }
    if (isRenamed) this.call('rt_snapshot_check');
    return entries.map((entry, place) => ({
      name: names[place],
      plane: word(entry + rt_snapshot_entry.plane_u32) || undefined,
      effects: word(entry + rt_snapshot_entry.effects_u32),
      renumbered: renumbered.has(place),
      body: word(entry + rt_snapshot_entry.name_ptr) + word(entry + rt_snapshot_entry.name_bytes_u32),
    }));
  }

  /** A copy of an entry of plain bytes, such as `$heap`, in the snapshot that has just been checked. */
  storedBytes(entries: readonly StoredEntry[], wanted: string): Uint8Array {
    const { bytes } = this.replicator.core;
    const body = entries.find(({ name }) => name === wanted)?.body;
    if (body === undefined) return new Uint8Array(0);
    // Its kind, type and array length take a byte each, and its number of rows is LEB128.
    let [at, length] = [body + 3, 0];
    for (let scale = 1, more = true; more; scale *= 128, more = bytes[at++] >= 128)
      length += (bytes[at] & 127) * scale;
    return bytes.slice(at, Math.min(at + length, this.snapshot.address + this.snapshot.length));
  }

  /** Restores the snapshot that has just been checked. */
  apply(): void {
    this.call('rt_snapshot_restore');
  }

  /** The addresses of the plan's entries, which follow it in memory. */
  private listEntries(mode: RestoreMode, expected: number): number[] {
    const { core } = this.replicator;
    if (expected > this.capacity) {
      this.plan = core.allocScratch(rt_restore_plan.sizeof + 2 * expected * rt_snapshot_entry.sizeof);
      this.capacity = 2 * expected;
    }
    const entryAt = (place: number): number =>
      this.plan + rt_restore_plan.sizeof + place * rt_snapshot_entry.sizeof;
    core.bytes.fill(0, this.plan, entryAt(this.capacity));
    setWords(core.buffer, this.plan, {
      [rt_restore_plan.mode_u32]: rt_restore_mode[mode],
      [rt_restore_plan.capacity_u32]: this.capacity,
      [rt_restore_plan.entries_ptr]: entryAt(0),
    });
    this.call('rt_snapshot_check');
    const length = core.view.getUint32(this.plan + rt_restore_plan.count_u32, true);
    if (length > this.capacity) return this.listEntries(mode, length);
    return Array.from({ length }, (_, place) => entryAt(place));
  }

  private call(name: 'rt_snapshot_check' | 'rt_snapshot_restore'): void {
    const { core, exports, address } = this.replicator;
    const code = exports[name](address, this.snapshot.address, this.snapshot.length, this.plan);
    if (code !== 0) throw core.error(code, 'Cannot restore the snapshot');
  }
}
