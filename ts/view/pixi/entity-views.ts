import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { ECSRunner } from '../../index.js';
import { EntityViews as AnyEntityViews } from '../entities/entity-views.js';
import type { Pose2d, PoseOptions } from '../entities/motion-2d.js';
import { COMMON_VIEWS_KEYS, type CommonViewsOptions } from '../entities/views.js';
import { destroyView, type DisplayObject } from './display-object.js';

export interface EntityViewsOptions<View extends DisplayObject> extends CommonViewsOptions<
  View,
  PoseOptions
> {
  readonly parent: { addChild(view: NoInfer<View>): unknown };
  /** Gets a view that has left its parent, to pool it or fade it out. By default it is destroyed, with what it owns. */
  readonly destroy?: (view: View) => void;
}

/** Keeps exactly one display object for each entity of a filter. */
export class EntityViews<View extends DisplayObject> extends AnyEntityViews<View> {
  constructor(runner: ECSRunner, options: EntityViewsOptions<View>) {
    checkOptionKeys('EntityViews', options, { ...COMMON_VIEWS_KEYS, parent: true, destroy: true });
    const { parent, destroy = destroyView, ...common } = options;
    if (typeof parent?.addChild !== 'function')
      throw new RetickError(
        'BadValue',
        'parent must be a Pixi container. For other renderers, see retick/three and retick/view',
      );
    const place = (view: View, { x, y, rotation }: Pose2d): void => {
      view.x = x;
      view.y = y;
      if (common.pose?.rotation) view.rotation = rotation;
    };
    super(runner, {
      ...common,
      add: (view) => parent.addChild(view),
      remove: (view) => {
        view.removeFromParent();
        destroy(view);
      },
      place: common.pose && place,
    });
  }
}
