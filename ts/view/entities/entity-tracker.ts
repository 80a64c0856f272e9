import { EntitiesManager, type ECSRunner, type Filter, type Subscription } from '../../index.js';
import type { Motion } from './motion.js';

const NEVER = -Infinity;
/** No live entity has this version. */
const UNCHECKED = 0;

/** What is known of the entity that a row last held. */
export class Track {
  version = UNCHECKED;
  /** Changes whenever the row may hold another entity than before. */
  incarnation = 0;
  identity: unknown;
  /** When this handle was first seen. A rollback to before that may hand it to another entity. */
  firstTick = NEVER;
  isCorrecting = false;

  constructor(
    readonly entity: number,
    /** Its place among the tracks, and in their `Motion`. */
    readonly slot: number,
  ) {}
}

/** Follows a filter's entities from tick to tick, through rollbacks, reused rows and loaded states. */
export class EntityTracker {
  readonly tracks: Track[] = [];
  private readonly versions: Readonly<Uint32Array>;
  // By row, and apart from the tracks, so that an ordinary tick touches none of those.
  private readonly slotsByRow: Int32Array;
  /** The version that a row's track is known to describe. */
  private readonly checkedVersions: Uint32Array;
  private readonly lastTicks: Float64Array;
  private slots = new Int32Array(0);
  /** The filter's revision when `slots` was filled. */
  private slotsRevision = NEVER;
  private readonly subscriptions: readonly Subscription[];
  private sampledTick = NEVER;
  /** The tick at which a running re-simulation meets what was last seen. */
  private correctionTick = NEVER;

  constructor(
    private readonly runner: ECSRunner,
    private readonly filter: Filter,
    private readonly motion: Motion | undefined,
    private readonly identify: ((entity: number) => unknown) | undefined,
  ) {
    this.versions = runner.get(EntitiesManager).versions;
    this.slotsByRow = new Int32Array(this.versions.length);
    this.checkedVersions = new Uint32Array(this.versions.length);
    this.lastTicks = new Float64Array(this.versions.length);
    this.sample(runner.Simulation.tick);
    this.subscriptions = [
      runner.Simulation.observe({ afterTick: (tick) => this.sample(tick) }),
      runner.Simulation.onStateLoaded.subscribe((tick) => this.restart(tick)),
    ];
  }

  /** Gives the slot of each of the filter's entities, in its order, at the start of an array that is reused. */
  beginFrame(elapsedMs: number): Int32Array {
    const { tick, interpolationFactor } = this.runner.Simulation;
    // State can change with no tick run, as in a rollback whose first tick threw.
    if (tick !== this.sampledTick) this.restart(tick);
    this.motion?.beginFrame(interpolationFactor, elapsedMs);
    // A game may create entities outside a tick, during setup.
    return this.findSlots(this.filter.entities);
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.unsubscribe();
  }

  private restart(tick: number): void {
    for (const { entity } of this.tracks) {
      this.checkedVersions[entity] = UNCHECKED;
      this.lastTicks[entity] = NEVER;
    }
    this.sampledTick = this.correctionTick = this.slotsRevision = NEVER;
    this.sample(tick);
  }

  private sample(tick: number): void {
    if (tick <= this.sampledTick) this.rewind(tick);
    this.sampledTick = tick;
    const { motion } = this;
    motion?.beginTick(tick);
    const rows = this.filter.entities;
    const slots = this.findSlots(rows);
    if (!motion) return;

    this.markSeen(rows, tick, motion);
    motion.take(rows, slots, 0, rows.length);
    if (tick !== this.correctionTick) return;
    this.correctionTick = NEVER;
    for (let i = 0; i < rows.length; i++)
      if (this.tracks[slots[i]].isCorrecting) motion.endCorrection(slots[i]);
  }

  private markSeen(rows: Int32Array, tick: number, motion: Motion): void {
    const { lastTicks, slots } = this;
    for (let i = 0, count = rows.length; i < count; i++) {
      const row = rows[i];
      if (lastTicks[row] < tick - 1) motion.breakOff(slots[i]);
      lastTicks[row] = tick;
    }
  }

  /** `tick` is the first to have run again. */
  private rewind(tick: number): void {
    const { lastTicks, sampledTick } = this;
    this.correctionTick = sampledTick;
    this.slotsRevision = NEVER;
    for (const track of this.tracks) {
      const lastTick = lastTicks[track.entity];
      if (track.firstTick >= tick) this.checkedVersions[track.entity] = UNCHECKED;
      track.isCorrecting = lastTick === sampledTick;
      if (track.isCorrecting) this.motion?.beginCorrection(track.slot);
      if (lastTick > tick || (lastTick === tick && tick < sampledTick)) lastTicks[track.entity] = NEVER;
    }
  }

  private findSlots(rows: Int32Array): Int32Array {
    const { revision } = this.filter.members;
    if (revision === this.slotsRevision) return this.slots;
    if (this.slots.length < rows.length) this.slots = new Int32Array(2 * rows.length);
    const { slots, slotsByRow, versions, checkedVersions } = this;
    for (let i = 0, count = rows.length; i < count; i++) {
      const row = rows[i];
      if (checkedVersions[row] === versions[row]) slots[i] = slotsByRow[row];
      else this.check(rows, i);
    }
    this.slotsRevision = revision;
    return slots;
  }

  /** Settles whether the entity at a place in `rows` is the one that its row's track has followed. */
  private check(rows: Int32Array, place: number): void {
    const entity = rows[place];
    const track = this.trackOf(entity);
    const version = this.versions[entity];
    const identity = this.identify?.(entity);
    this.slots[place] = track.slot;
    this.checkedVersions[entity] = version;
    track.firstTick = this.sampledTick;
    if (track.version === version && this.identify && Object.is(identity, track.identity)) return;

    track.version = version;
    track.identity = identity;
    track.incarnation++;
    track.isCorrecting = false;
    this.lastTicks[entity] = NEVER;
    this.motion?.breakOff(track.slot);
    this.motion?.take(rows, this.slots, place, place + 1);
  }

  private trackOf(entity: number): Track {
    const known = this.tracks.at(this.slotsByRow[entity]);
    if (known?.entity === entity) return known;
    const track = new Track(entity, this.tracks.length);
    this.tracks.push(track);
    this.slotsByRow[entity] = track.slot;
    this.motion?.addSlot(track.slot);
    return track;
  }
}
