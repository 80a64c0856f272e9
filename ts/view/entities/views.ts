import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import type { Schema } from '../../../schema/model.js';
import type { ECSRunner, Filter } from '../../index.js';
import { EntityTracker, type Track } from './entity-tracker.js';
import type { Motion } from './motion.js';
import { PredictedTracker } from './predicted-tracker.js';

/** The options that are the same for every renderer. */
export interface CommonViewsOptions<View, Columns> {
  /** As `runner.get(ShipFilter)` gives it. */
  readonly filter: Filter;
  readonly create: (entity: number) => View;
  /** Runs on every frame, after the view has been placed. */
  readonly update?: (view: View, entity: number, elapsedMs: number) => void;
  /**
   * Whatever `create` depends on, as one primitive. A rollback past an entity's creation can give its handle
   * to another entity; the view is then kept if this is unchanged, and otherwise, or without it, made anew.
   */
  readonly identity?: (entity: number) => string | number | bigint | boolean;
  /** With this, views are placed, interpolated and smoothed. */
  readonly pose?: Columns;
}

export const COMMON_VIEWS_KEYS: KeysOf<CommonViewsOptions<unknown, unknown>> = {
  filter: true,
  create: true,
  update: true,
  identity: true,
  pose: true,
};

export interface ViewsOptions<View, Columns, Pose> extends CommonViewsOptions<View, Columns> {
  /** Puts a new view on the screen, if `create` has not. */
  readonly add?: (view: View, entity: number) => void;
  /** Takes a view off the screen, and frees it. Its entity may be gone. */
  readonly remove: (view: View) => void;
  /** Moves a view, on every frame. Copy from `pose`, which the next call reuses. */
  readonly place?: (view: View, pose: Pose, entity: number) => void;
}

function checkOptions<View, Columns, Pose>(options: ViewsOptions<View, Columns, Pose>): void {
  checkOptionKeys('EntityViews', options, { ...COMMON_VIEWS_KEYS, add: true, remove: true, place: true });
  for (const name of ['filter', 'create', 'remove'] as const)
    if (!options[name]) throw new RetickError('BadValue', `EntityViews needs the option ${name}`);
  if (!options.pose !== !options.place)
    throw new RetickError('BadValue', 'EntityViews takes pose and place together, or neither');
}

interface Shown<View> {
  readonly view: View;
  /** Its entity's row, or for a predicted entity, whose row may change, the complement of its slot. */
  readonly key: number;
  readonly incarnation: number;
  frame: number;
}

/** Keeps exactly one view for each entity of a filter. A subclass says what a pose is. */
export abstract class Views<View, Columns, Pose> {
  private readonly shown = new Map<number, Shown<View>>();
  private readonly tracker: EntityTracker;
  private readonly motion: Motion<Pose> | undefined;
  private readonly predicted: PredictedTracker<Pose> | undefined;
  private frame = 0;
  private isDisposed = false;

  /** @internal */
  constructor(
    runner: ECSRunner,
    private readonly options: ViewsOptions<View, Columns, Pose>,
    MotionClass: new (columns: Columns, schema: Schema) => Motion<Pose>,
  ) {
    checkOptions(options);
    const makeMotion = (): Motion<Pose> | undefined =>
      options.pose ? new MotionClass(options.pose, runner.schema) : undefined;
    this.motion = makeMotion();
    this.tracker = new EntityTracker(runner, options.filter, this.motion, options.identity);
    this.predicted = PredictedTracker.of(runner.Simulation, options.filter, makeMotion);
  }

  get size(): number {
    return this.shown.size;
  }

  /** The view that the last `update` left for a row. */
  get(entity: number): View | undefined {
    const ahead = this.predicted?.byRow.get(entity);
    return this.shown.get(ahead ? ~ahead.slot : entity)?.view;
  }

  /** Call once per frame, after `runner.update`. As there, a negative time counts as 0. */
  update(elapsedMs: number): void {
    if (this.isDisposed) return;
    const { tracker, predicted, options } = this;
    const passedMs = elapsedMs > 0 ? elapsedMs : 0;
    const slots = tracker.beginFrame(passedMs);
    predicted?.beginFrame(passedMs);
    this.frame++;

    const count = options.filter.length;
    for (let i = 0; i < count; i++) {
      const shownTrack = tracker.tracks[slots[i]];
      const ahead = predicted?.byRow.get(shownTrack.entity);
      const track = ahead ?? shownTrack;
      const motion = ahead ? predicted?.motion : this.motion;
      const { view } = this.show(track, ahead ? ~ahead.slot : track.entity);
      if (motion) options.place?.(view, motion.poseOf(track.slot), track.entity);
      options.update?.(view, track.entity, passedMs);
    }
    if (this.shown.size === count) return;
    for (const shown of this.shown.values()) if (shown.frame !== this.frame) this.hide(shown);
  }

  dispose(): void {
    this.isDisposed = true;
    this.tracker.dispose();
    this.predicted?.dispose();
    for (const shown of this.shown.values()) this.hide(shown);
  }

  private show(track: Pick<Track, 'entity' | 'incarnation'>, key: number): Shown<View> {
    let shown = this.shown.get(key);
    if (shown?.incarnation !== track.incarnation) {
      if (shown) this.hide(shown);
      shown = { view: this.options.create(track.entity), key, incarnation: track.incarnation, frame: 0 };
      this.shown.set(key, shown);
      this.options.add?.(shown.view, track.entity);
    }
    shown.frame = this.frame;
    return shown;
  }

  private hide({ view, key }: Shown<View>): void {
    this.shown.delete(key);
    this.options.remove(view);
  }
}
