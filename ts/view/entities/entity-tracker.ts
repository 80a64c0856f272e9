import { EntitiesManager, type ECSRunner, type Filter, type Subscription } from '../../index.js';
import { Motion, type PoseSource } from './motion.js';

const NEVER = -Infinity;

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
    readonly motion: Motion | undefined,
  ) {}
}

/** Follows a filter's entities from tick to tick, through rollbacks, reused rows and loaded states. */
export class EntityTracker {
  /** The fraction of a tick at which the last frame was drawn. */
  drawnFactor = 1;
  private readonly byRow = new Map<number, Track>();
  private readonly entities: EntitiesManager;
  private readonly subscriptions: readonly Subscription[];
  private sampledTick = NEVER;
  /** The tick at which a running re-simulation meets what was last seen. */
  private correctionTick = NEVER;

  constructor(
    private readonly runner: ECSRunner,
    private readonly filter: Filter,
    private readonly pose: PoseSource | undefined,
    private readonly identify: ((entity: number) => unknown) | undefined,
  ) {
    this.entities = runner.get(EntitiesManager);
    this.subscriptions = [
      runner.Simulation.observe({ afterTick: (tick) => this.sample(tick) }),
      runner.Simulation.onStateLoaded.subscribe((tick) => this.restart(tick)),
    ];
    this.sample(runner.Simulation.tick);
  }

  /** Covers state that changed with no tick run, such as a rollback whose first tick threw. */
  refresh(): void {
    const { tick } = this.runner.Simulation;
    if (tick !== this.sampledTick) this.restart(tick);
  }

  trackOf(entity: number): Track {
    let track = this.byRow.get(entity);
    if (!track) {
      track = new Track(entity, this.pose && new Motion(this.pose));
      this.byRow.set(entity, track);
    }
    // A game may create entities outside a tick, during setup.
    if (track.version !== this.entities.versionOf(entity)) this.adopt(track, this.sampledTick);
    return track;
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.unsubscribe();
  }

  private restart(tick: number): void {
    for (const track of this.byRow.values()) {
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
    const rows = this.filter.entities;
    for (let i = 0; i < rows.length; i++) this.follow(this.trackOf(rows[i]), tick);
    if (tick === this.correctionTick) this.correctionTick = NEVER;
  }

  /** `tick` is the first to have run again. */
  private rewind(tick: number): void {
    this.correctionTick = this.sampledTick;
    for (const track of this.byRow.values()) {
      if (track.firstTick >= tick) track.isInDoubt = true;
      track.isCorrecting = track.lastTick === this.sampledTick;
      if (track.isCorrecting) track.motion?.beginCorrection(this.drawnFactor);
      if (track.lastTick > tick || (track.lastTick === tick && tick < this.sampledTick))
        track.lastTick = NEVER;
    }
  }

  private follow(track: Track, tick: number): void {
    if (track.isInDoubt) this.settleDoubt(track, tick);
    const { entity, motion, lastTick } = track;
    track.lastTick = tick;
    if (!motion) return;

    let isContinuous = false;
    if (lastTick === tick - 1) isContinuous = motion.step(entity);
    else if (lastTick === tick) isContinuous = motion.revise(entity);
    else motion.jump(entity);

    if (!track.isCorrecting || tick > this.correctionTick) {
      if (!isContinuous) motion.dropError();
      track.isCorrecting = false;
    } else if (tick === this.correctionTick) {
      motion.endCorrection(this.drawnFactor);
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
    track.version = this.entities.versionOf(track.entity);
    track.identity = this.identify?.(track.entity);
    track.incarnation++;
    track.firstTick = tick;
    track.lastTick = NEVER;
    track.isInDoubt = track.isCorrecting = false;
    track.motion?.jump(track.entity);
    track.motion?.dropError();
  }
}
