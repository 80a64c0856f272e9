import { EntitiesManager, type ECSRunner, type Filter, type Subscription } from '../../index.js';
import type { Motion } from './motion.js';

/** Neither a tick nor the one before a tick, and a small integer, which V8 stores unboxed. */
const NEVER = -2;

/** What is known of the entity that a row last held. */
export class Track {
  version = 0;
  /** Changes whenever the row may hold another entity than before. */
  incarnation = 0;
  identity: unknown;
  /** When this handle was first seen. A rollback to before that may hand it to another entity. */
  firstTick = NEVER;
  lastTick = NEVER;
  isInDoubt = false;
  isCorrecting = false;

  constructor(
    readonly entity: number,
    /** Its place in the tracker's `Motion`. */
    readonly slot: number,
  ) {}
}

/** Follows a filter's entities from tick to tick, through rollbacks, reused rows and loaded states. */
export class EntityTracker {
  private readonly tracks: Track[] = [];
  /** For each row, one more than its place in `tracks`, or 0. */
  private places = new Int32Array(0);
  private readonly versions: Readonly<Uint32Array>;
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
    this.subscriptions = [
      runner.Simulation.observe({ afterTick: (tick) => this.sample(tick) }),
      runner.Simulation.onStateLoaded.subscribe((tick) => this.restart(tick)),
    ];
    this.sample(runner.Simulation.tick);
  }

  /** Call before a frame's poses are read. */
  beginFrame(elapsedMs: number): void {
    const { tick, interpolationFactor } = this.runner.Simulation;
    // State can change with no tick run, as in a rollback whose first tick threw.
    if (tick !== this.sampledTick) this.restart(tick);
    this.motion?.beginFrame(interpolationFactor, elapsedMs);
  }

  trackOf(entity: number): Track {
    if (entity >= this.places.length || this.places[entity] === 0) this.addTrack(entity);
    const track = this.tracks[this.places[entity] - 1];
    // A game may create entities outside a tick, during setup.
    if (track.version !== this.versions[entity]) this.adopt(track, this.sampledTick);
    return track;
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.unsubscribe();
  }

  private addTrack(entity: number): void {
    if (entity >= this.places.length) {
      const places = new Int32Array(2 * (entity + 1));
      places.set(this.places);
      this.places = places;
    }
    const slot = this.tracks.length;
    this.motion?.addSlot(slot);
    this.places[entity] = this.tracks.push(new Track(entity, slot));
  }

  private restart(tick: number): void {
    for (const track of this.tracks) {
      track.isInDoubt = true;
      track.isCorrecting = false;
      track.lastTick = NEVER;
    }
    this.sampledTick = this.correctionTick = NEVER;
    this.sample(tick);
  }

  private sample(tick: number): void {
    if (tick <= this.sampledTick) this.rewind(tick);
    this.sampledTick = tick;
    this.motion?.beginTick(tick);
    const rows = this.filter.entities;
    for (let i = 0; i < rows.length; i++) this.follow(this.trackOf(rows[i]), tick);
    if (tick === this.correctionTick) this.correctionTick = NEVER;
  }

  /** `tick` is the first to have run again. */
  private rewind(tick: number): void {
    this.correctionTick = this.sampledTick;
    for (const track of this.tracks) {
      if (track.firstTick >= tick) track.isInDoubt = true;
      track.isCorrecting = track.lastTick === this.sampledTick;
      if (track.isCorrecting) this.motion?.beginCorrection(track.slot);
      if (track.lastTick > tick || (track.lastTick === tick && tick < this.sampledTick))
        track.lastTick = NEVER;
    }
  }

  private follow(track: Track, tick: number): void {
    if (track.isInDoubt) this.settleDoubt(track, tick);
    const { motion } = this;
    const { entity, slot, lastTick } = track;
    track.lastTick = tick;
    if (!motion) return;

    const isContinuous = motion.take(slot, entity, lastTick === tick - 1 || lastTick === tick);
    if (!track.isCorrecting || tick > this.correctionTick) {
      if (!isContinuous) motion.dropError(slot);
      track.isCorrecting = false;
    } else if (tick === this.correctionTick) {
      motion.endCorrection(slot);
      track.isCorrecting = false;
    }
  }

  private settleDoubt(track: Track, tick: number): void {
    if (this.identify && Object.is(this.identify(track.entity), track.identity)) {
      track.isInDoubt = false;
      track.firstTick = tick;
    } else {
      this.adopt(track, tick);
    }
  }

  private adopt(track: Track, tick: number): void {
    track.version = this.versions[track.entity];
    track.identity = this.identify?.(track.entity);
    track.incarnation++;
    track.firstTick = tick;
    track.lastTick = NEVER;
    track.isInDoubt = track.isCorrecting = false;
    this.motion?.take(track.slot, track.entity, false);
    this.motion?.dropError(track.slot);
  }
}
