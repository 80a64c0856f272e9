import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import { LIVE } from '../../../bindings/rollback/state.js';
import { LocalInputProvider } from '../../simulation/runner/local-input-provider.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import { OutsideStates } from '../../simulation/world/outside-state.js';
import { Migration, type RestoreReport } from './migration.js';
import { RelevanceSet } from './relevance-set.js';
import { Replication } from './replication.js';
import { decodeProperties, encodeProperties, PROPERTIES_ENTRY } from './stored-properties.js';
import { checkViewer } from './viewer.js';

export interface CaptureOptions {
  /** Keeps only these entities. */
  readonly relevant?: RelevanceSet;
  /** Keeps only the fields that the schema shows this slot. By default every field is kept. */
  readonly viewer?: number;
}

export interface RestoreOptions {
  /** `replace`, the default, leaves nothing of the world. `merge` replaces only the entities in the snapshot's rows. */
  readonly mode?: 'replace' | 'merge';
  /** What may lose stored values, as `Record.field` or `Record`. Any other loss is refused. */
  readonly dropped?: readonly string[];
}

/** A world with its fields named, so that it still loads after the schema has changed. */
export class Snapshot {
  /** Takes the `bytes` of an earlier snapshot. `restore` checks them. */
  constructor(readonly bytes: Uint8Array) {
    if (!(bytes instanceof Uint8Array))
      throw new RetickError('BadValue', 'A snapshot is made from a Uint8Array.');
  }

  /** Captures the newest verified tick. */
  static capture(runner: ECSRunner, options: CaptureOptions = {}): Snapshot {
    checkOptionKeys('Snapshot.capture', options, { relevant: true, viewer: true });
    const { relevant, viewer } = options;
    if (relevant !== undefined && !(relevant instanceof RelevanceSet))
      throw new RetickError('BadValue', '`relevant` is a RelevanceSet: new RelevanceSet(runner, entities).');
    const { replicator, world } = runner.get(Replication);
    if (world.inTick) throw new RetickError('InsideTick', 'A system cannot capture a snapshot.');
    const { tick, verifiedTick, properties } = runner.Simulation;
    const payloads = new Map([...properties, ...runner.InputProviderInstance.currentProperties]);
    const holdsProperties = payloads.size > 0 && relevant === undefined && viewer === undefined;
    const slot = viewer === undefined ? undefined : checkViewer(runner, viewer);
    if (!replicator.core.started) runner.get(OutsideStates).save();
    const bytes = replicator.captureSnapshot(
      tick === verifiedTick ? LIVE : verifiedTick,
      relevant?.bitsFor(runner),
      slot,
      holdsProperties
        ? { name: PROPERTIES_ENTRY, bytes: encodeProperties(runner.schema, payloads) }
        : undefined,
    );
    return new Snapshot(bytes.slice());
  }

  /** All or nothing. A full snapshot that replaces the world brings its tick with it. */
  restore(runner: ECSRunner, options: RestoreOptions = {}): RestoreReport {
    checkOptionKeys('Snapshot.restore', options, { mode: true, dropped: true });
    const { mode = 'replace', dropped = [] } = options;
    if (mode !== 'replace' && mode !== 'merge')
      throw new RetickError('BadValue', `The mode is 'replace' or 'merge', not ${String(mode)}.`);
    if (!Array.isArray(dropped))
      throw new RetickError('BadValue', "`dropped` is a list of names, such as ['Hero.gold'].");
    const { replicator, restorer } = runner.get(Replication);
    const { started } = replicator.core;
    if (started && !(runner.InputProviderInstance instanceof LocalInputProvider))
      throw new RetickError(
        'OutsideSetup',
        'Only a local game can restore a snapshot once it has started. Restore it in `setup`, which everyone in the match runs.',
      );
    // A replay says where its match began, and some began on tick 0 whatever `setup` restored.
    const keepsTick = mode === 'replace' && !started && runner.firstTick === 0;
    const entries = restorer.check(this.bytes, keepsTick ? 'replaceOnThisTick' : mode);
    const report = new Migration(replicator, entries, mode === 'merge').approve(dropped);
    const stored = restorer.storedBytes(mode === 'merge' ? [] : entries, PROPERTIES_ENTRY);
    const { payloads, losses } = decodeProperties(stored, runner.schema, dropped);
    const outside = runner.get(OutsideStates);
    // So that a merge leaves it as it is.
    if (!started) outside.save();
    restorer.apply();
    for (const [slot, payload] of payloads) runner.Simulation.properties.set(slot, payload);
    if (started) runner.Simulation.restart();
    else outside.load();
    return { ...report, dropped: [...report.dropped, ...losses] };
  }
}
