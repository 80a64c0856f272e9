import { RetickError } from '../../bindings/errors.js';
import { LIVE } from '../../bindings/rollback/state.js';
import type { ECSRunner } from '../core/runner/runner.js';
import type { RelevanceSet } from './relevance-set.js';
import { Replication } from './replication.js';
import { checkViewer } from './viewer.js';

export interface CaptureOptions {
  /** Keeps only these entities. */
  readonly relevant?: RelevanceSet;
  /** Keeps only what replication would show this slot. By default every field is kept. */
  readonly viewer?: number;
}

export interface RestoreOptions {
  /** `replace`, the default, leaves nothing of the world. `merge` replaces only the entities in the snapshot's rows. */
  readonly mode?: 'replace' | 'merge';
}

/** A world with its fields named, so that it still loads after the schema has changed. */
export class Snapshot {
  /** Takes the `bytes` of an earlier snapshot. `restore` checks them. */
  constructor(readonly bytes: Uint8Array) {
    if (!(bytes instanceof Uint8Array))
      throw new RetickError('BadValue', 'A snapshot is made from a Uint8Array.');
  }

  /** Captures the newest verified tick. */
  static capture(runner: ECSRunner, { relevant, viewer }: CaptureOptions = {}): Snapshot {
    const { replicator, world } = runner.get(Replication);
    if (world.inTick) throw new RetickError('InsideTick', 'A system cannot capture a snapshot.');
    const { tick, verifiedTick } = runner.Simulation;
    const slot = viewer === undefined ? undefined : checkViewer(runner, viewer);
    const bytes = replicator.captureSnapshot(
      tick === verifiedTick ? LIVE : verifiedTick,
      relevant?.bitsFor(runner),
      slot,
    );
    return new Snapshot(bytes.slice());
  }

  /** All or nothing. Online, call it only in `setup`, which every client runs. */
  restore(runner: ECSRunner, { mode = 'replace' }: RestoreOptions = {}): void {
    if (mode !== 'replace' && mode !== 'merge')
      throw new RetickError('BadValue', `The mode is 'replace' or 'merge', not ${String(mode)}.`);
    const { replicator } = runner.get(Replication);
    replicator.restoreSnapshot(this.bytes, mode === 'merge');
    if (replicator.core.started) runner.Simulation.restart();
  }
}
