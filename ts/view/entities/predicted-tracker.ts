import type { Filter, Subscription } from '../../index.js';
import type { Prediction } from '../../simulation/rollback/prediction.js';
import type { Simulation } from '../../simulation/rollback/simulation.js';
import type { Motion } from './motion.js';

const NEVER = -Infinity;

export interface PredictedTrack {
  entity: number;
  /** Its place in the `Motion`, which a later entity may take. */
  readonly slot: number;
  readonly incarnation: number;
  lastTick: number;
  isCorrecting: boolean;
}

/** Follows those of a filter's entities that a replica predicts, on their own clock and from row to row. */
export class PredictedTracker<Pose> {
  /** As of the last `beginFrame`. */
  readonly byRow = new Map<number, PredictedTrack>();
  private readonly tracks = new Map<object, PredictedTrack>();
  private readonly freeSlots: number[] = [];
  private readonly subscriptions: readonly Subscription[];
  private readonly row = new Int32Array(1);
  private readonly slot = new Int32Array(1);
  private incarnations = 0;
  private sampledTick = NEVER;
  /** The tick at which a running correction meets what was last seen. */
  private correctionTick = NEVER;

  private constructor(
    simulation: Simulation,
    private readonly prediction: Prediction,
    private readonly filter: Filter,
    readonly motion: Motion<Pose> | undefined,
  ) {
    this.sample(prediction.tick);
    this.subscriptions = [
      prediction.onTick.subscribe((tick) => this.sample(tick)),
      simulation.onStateLoaded.subscribe(() => this.restart()),
    ];
  }

  /** Undefined unless the runner is a replica that predicts. */
  static of<Pose>(
    simulation: Simulation,
    filter: Filter,
    makeMotion: () => Motion<Pose> | undefined,
  ): PredictedTracker<Pose> | undefined {
    const { prediction } = simulation;
    return prediction && new PredictedTracker(simulation, prediction, filter, makeMotion());
  }

  beginFrame(elapsedMs: number): void {
    const { byRow, tracks, prediction } = this;
    // A prediction that was given up never gets back to its tick.
    if (this.correctionTick !== NEVER) this.endCorrections();
    this.motion?.beginFrame(prediction.interpolationFactor, elapsedMs);
    byRow.clear();
    for (const [row, key] of prediction.entities) {
      const track = this.filter.has(row) && tracks.get(key);
      if (track) byRow.set(row, Object.assign(track, { entity: row }));
    }
    if (byRow.size === tracks.size) return;
    for (const [key, track] of tracks) {
      if (byRow.get(track.entity) === track) continue;
      tracks.delete(key);
      this.freeSlots.push(track.slot);
    }
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.unsubscribe();
  }

  private restart(): void {
    for (const track of this.tracks.values()) this.freeSlots.push(track.slot);
    this.tracks.clear();
    this.sampledTick = this.correctionTick = NEVER;
  }

  private sample(tick: number): void {
    const { motion } = this;
    if (tick <= this.sampledTick) this.rewind(tick);
    this.sampledTick = tick;
    motion?.beginTick(tick);
    for (const [row, key] of this.prediction.entities) {
      if (!this.filter.has(row)) continue;
      const track = this.tracks.get(key) ?? this.addTrack(key, row);
      if (track.lastTick < tick - 1) motion?.breakOff(track.slot);
      track.lastTick = tick;
      this.row[0] = row;
      this.slot[0] = track.slot;
      motion?.take(this.row, this.slot, 0, 1);
    }
    if (tick === this.correctionTick) this.endCorrections();
  }

  /** `tick` is the first to be shown again. */
  private rewind(tick: number): void {
    const { sampledTick } = this;
    this.correctionTick = sampledTick;
    for (const track of this.tracks.values()) {
      track.isCorrecting = track.lastTick === sampledTick;
      if (track.isCorrecting) this.motion?.beginCorrection(track.slot);
      if (tick < sampledTick) track.lastTick = NEVER;
    }
  }

  private endCorrections(): void {
    this.correctionTick = NEVER;
    for (const { isCorrecting, lastTick, slot } of this.tracks.values())
      if (isCorrecting && lastTick === this.sampledTick) this.motion?.endCorrection(slot);
  }

  private addTrack(key: object, entity: number): PredictedTrack {
    const slot = this.freeSlots.pop() ?? this.tracks.size;
    const track = { entity, slot, incarnation: ++this.incarnations, lastTick: NEVER, isCorrecting: false };
    this.motion?.addSlot(slot);
    this.tracks.set(key, track);
    return track;
  }
}
