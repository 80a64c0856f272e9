import type { Object3D } from 'three';
import { checkOptionKeys } from '../../../bindings/check-options.js';
import { RetickError } from '../../../bindings/errors.js';
import type { ECSRunner } from '../../index.js';
import { EntityViews3d } from '../entities/entity-views-3d.js';
import type { Pose3d, Pose3dOptions } from '../entities/motion-3d.js';
import { COMMON_VIEWS_KEYS, type CommonViewsOptions } from '../entities/views.js';
import { createOwning, disposeView } from './ownership.js';

export interface EntityViewsOptions<View extends Object3D> extends CommonViewsOptions<View, Pose3dOptions> {
  readonly parent: Object3D;
  /** Gets a view that has left its parent, to pool it or fade it out. By default that is `disposeView`. */
  readonly destroy?: (view: View) => void;
}

/** Keeps exactly one three.js object for each entity of a filter. */
export class EntityViews<View extends Object3D> extends EntityViews3d<View> {
  constructor(runner: ECSRunner, options: EntityViewsOptions<View>) {
    checkOptionKeys('EntityViews', options, { ...COMMON_VIEWS_KEYS, parent: true, destroy: true });
    const { parent, create, destroy = disposeView, ...common } = options;
    if (!parent?.isObject3D)
      throw new RetickError('BadValue', 'parent must be a three.js object, such as the scene');
    const turns = Boolean(common.pose?.rotation ?? common.pose?.rotationW);
    const place = (view: View, { position, quaternion }: Pose3d): void => {
      view.position.copy(position);
      if (turns) view.quaternion.copy(quaternion);
      if (!view.matrixAutoUpdate) view.updateMatrix();
    };
    super(runner, {
      ...common,
      create: create && ((entity) => createOwning(() => create(entity))),
      add: (view) => parent.add(view),
      remove: (view) => {
        view.removeFromParent();
        destroy(view);
      },
      place: common.pose && place,
    });
  }
}
