import { checkOptionKeys } from '../../../bindings/check-options.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import type { ECSRunner, Filter } from '../../index.js';
import { destroyView, type DisplayObject } from './display-object.js';
import { EntityTracker, type Track } from './entity-tracker.js';
import { resolvePose, type PoseOptions } from './motion.js';

export interface EntityViewsOptions<View extends DisplayObject> {
  /** As `runner.get(ShipFilter)` gives it. */
  readonly filter: Filter;
  readonly parent: { addChild(view: NoInfer<View>): unknown };
  readonly create: (entity: number) => View;
  /** Runs on every frame, after the view has been placed. */
  readonly update?: (view: View, entity: number, elapsedMs: number) => void;
  /** Gets a view that has left its parent, to pool it or fade it out. By default it is destroyed, with what it owns. */
  readonly destroy?: (view: View) => void;
  /**
   * Whatever `create` depends on, as one primitive. A rollback past an entity's creation can give its handle
   * to another entity; the view is then kept if this is unchanged, and otherwise, or without it, made anew.
   */
  readonly identity?: (entity: number) => string | number | bigint | boolean;
  /** With this, views are placed, interpolated and smoothed. */
  readonly pose?: PoseOptions;
}

const OPTION_KEYS: KeysOf<EntityViewsOptions<DisplayObject>> = {
  filter: true,
  parent: true,
  create: true,
  update: true,
  destroy: true,
  identity: true,
  pose: true,
};

interface Shown<View> {
  readonly view: View;
  readonly track: Track;
  readonly incarnation: number;
  frame: number;
}

/** Keeps exactly one display object for each entity of a filter. */
export class EntityViews<View extends DisplayObject> {
  private readonly shown = new Map<number, Shown<View>>();
  private readonly tracker: EntityTracker;
  private readonly halfLifeMs: number;
  private frame = 0;
  private isDisposed = false;

  constructor(
    private readonly runner: ECSRunner,
    private readonly options: EntityViewsOptions<View>,
  ) {
    checkOptionKeys('EntityViews', options, OPTION_KEYS);
    const pose = options.pose && resolvePose(options.pose, runner.schema);
    this.halfLifeMs = pose?.smoothingHalfLifeMs ?? 0;
    this.tracker = new EntityTracker(runner, options.filter, pose, options.identity);
  }

  get size(): number {
    return this.shown.size;
  }

  /** The view that the last `update` left for a row. */
  get(entity: number): View | undefined {
    return this.shown.get(entity)?.view;
  }

  /** Call once per frame, after `runner.update`. As there, a negative time counts as 0. */
  update(elapsedMs: number): void {
    if (this.isDisposed) return;
    const { tracker, options } = this;
    const factor = this.runner.Simulation.interpolationFactor;
    const passedMs = elapsedMs > 0 ? elapsedMs : 0;
    const errorKept = this.halfLifeMs > 0 ? 0.5 ** (passedMs / this.halfLifeMs) : 0;
    tracker.refresh();
    tracker.drawnFactor = factor;
    this.frame++;

    const rows = options.filter.entities;
    for (let i = 0; i < rows.length; i++) {
      const { view, track } = this.show(tracker.trackOf(rows[i]));
      track.motion?.place(view, factor, errorKept);
      options.update?.(view, track.entity, passedMs);
    }
    if (this.shown.size === rows.length) return;
    for (const shown of this.shown.values()) if (shown.frame !== this.frame) this.hide(shown);
  }

  dispose(): void {
    this.isDisposed = true;
    this.tracker.dispose();
    for (const shown of this.shown.values()) this.hide(shown);
  }

  private show(track: Track): Shown<View> {
    let shown = this.shown.get(track.entity);
    if (shown?.incarnation !== track.incarnation) {
      if (shown) this.hide(shown);
      shown = { view: this.options.create(track.entity), track, incarnation: track.incarnation, frame: 0 };
      this.shown.set(track.entity, shown);
      this.options.parent.addChild(shown.view);
    }
    shown.frame = this.frame;
    return shown;
  }

  private hide({ view, track }: Shown<View>): void {
    this.shown.delete(track.entity);
    view.removeFromParent();
    if (this.options.destroy) this.options.destroy(view);
    else destroyView(view);
  }
}
