import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import { CoreBaseline, type DeltaCounts } from '../../../bindings/replication/baseline.js';
import { reachOfSignals } from '../../../bindings/replication/rules.js';
import { Emitter, type Stream, type Subscription } from '../../simulation/emitter.js';
import type { ECSRunner } from '../../simulation/runner/runner.js';
import type { Simulation } from '../../simulation/rollback/simulation.js';
import type { Class } from '../../simulation/world/injection.js';
import { placeInSchema } from '../../simulation/world/world.js';
import { OpaqueFields, type OpaqueCodecs } from './opaque.js';
import { RelevanceSet } from './relevance-set.js';
import { Replication } from './replication.js';
import { checkViewer } from './viewer.js';

export interface Delta extends DeltaCounts {
  readonly tick: number;
  /** The tick of the delta before it. Absent if it starts from nothing, as a snapshot of what the client sees. */
  readonly baseTick?: number;
  readonly bytes: Uint8Array;
  /** Two for each spawn: the client's handle, and then the world's. They are for the server alone. */
  readonly handles: BigUint64Array;
}

/** Adds the entities that a client may see to an empty set. It must not change the state. */
export type Relevance = (slot: number, relevant: RelevanceSet) => void;

export interface ChangeTrackerOptions {
  /** The client's slot. By default -1, which owns nothing. */
  readonly slot?: number;
  /** By default every entity is relevant. */
  readonly relevance?: Relevance;
  readonly codecs?: OpaqueCodecs;
  /** Signals of the schema that this client never gets, not even as events. */
  readonly serverSignals?: readonly Class[];
  /** Gives the client the world's own rows and handles, whose gaps tell of the entities that are hidden from it. */
  readonly sameHandles?: boolean;
  /** @internal The last tick of a tracker that this one replaces, whose handles the client may still send. */
  readonly succeedsTick?: number;
}

const NO_TICK = -1;

/** Follows a runner for one client, and gives for each verified tick what that client lacks. */
export class ChangeTracker {
  readonly onDelta: Stream<Delta> = new Emitter();
  /** While true it gives no deltas. The next then spans the gap, with its reliable events. */
  paused = false;
  readonly slot: number;

  private readonly simulation: Simulation;
  private readonly baseline: CoreBaseline;
  private readonly opaque: OpaqueFields;
  private readonly relevance?: Relevance;
  private readonly relevant?: RelevanceSet;
  private readonly reach: Uint8Array;
  private subscriptions: readonly Subscription[];
  private baseTick: number | undefined;

  constructor(runner: ECSRunner, options: ChangeTrackerOptions = {}) {
    checkOptionKeys('ChangeTracker', options, {
      slot: true,
      relevance: true,
      codecs: true,
      serverSignals: true,
      sameHandles: true,
      succeedsTick: true,
    });
    const { slot = -1, relevance, codecs, serverSignals = [], sameHandles, succeedsTick = 0 } = options;
    const { schema, Simulation: simulation } = runner;
    const { replicator } = runner.get(Replication);
    this.slot = checkViewer(runner, slot);
    this.simulation = simulation;
    this.relevance = relevance;
    this.relevant = relevance && new RelevanceSet(runner);
    this.opaque = new OpaqueFields(replicator, codecs);
    const withheld = serverSignals.map((Kind) => placeInSchema(schema, 'signals', Kind));
    this.reach = reachOfSignals(schema, withheld);
    const showsAll =
      !relevance &&
      schema.components.every(
        (_, record) => replicator.reachesRecord(record, false) && replicator.reachesRecord(record, true),
      );
    this.baseline = new CoreBaseline(replicator, !sameHandles && !showsAll, Math.max(0, succeedsTick));
    this.baseline.reset(slot, NO_TICK);
    this.subscriptions = [
      simulation.onVerified.subscribe((tick) => this.track(tick)),
      simulation.onStateLoaded.subscribe(() => this.reset()),
    ];
  }

  /** Makes the next delta start from nothing. It repeats the reliable events after the last tick that the client has. */
  reset(heardTick = NO_TICK): void {
    if (this.subscriptions.length === 0) throw new RetickError('Disposed', 'This tracker has been disposed.');
    this.baseline.reset(this.slot, heardTick);
    this.baseTick = undefined;
  }

  /** Gives a delta for the verified tick now, as after `reset` in a match that is standing still. */
  flush(): void {
    const { verifiedTick } = this.simulation;
    if (verifiedTick > 0 && verifiedTick !== this.baseTick && this.subscriptions.length > 0)
      this.track(verifiedTick);
  }

  /** Stops, and leaves its memory to the next tracker. */
  dispose(): void {
    if (this.subscriptions.length > 0) this.baseline.release();
    for (const subscription of this.subscriptions) subscription.unsubscribe();
    this.subscriptions = [];
  }

  private track(tick: number): void {
    const { baseline, relevant, baseTick } = this;
    if (relevant) {
      relevant.clear();
      this.relevance?.(this.slot, relevant);
    }
    baseline.observe(relevant?.bits, this.reach, this.paused);
    if (this.paused) return;
    let written;
    try {
      written = baseline.write(this.opaque.encode);
    } catch (error) {
      // The baseline now holds values that were never sent.
      this.reset(baseTick);
      throw error;
    }
    this.baseTick = tick;
    (this.onDelta as Emitter<Delta>).emit({ ...written, tick, baseTick });
  }
}
