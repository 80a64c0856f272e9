import type { ECSRunner } from '../../index.js';
import { Motion3d, type Pose3d, type Pose3dOptions } from './motion-3d.js';
import { Views, type ViewsOptions } from './views.js';

export type EntityViews3dOptions<View> = ViewsOptions<View, Pose3dOptions, Pose3d>;

/** `EntityViews` in space. It is a class of its own so that a flat game's bundle leaves it out. */
export class EntityViews3d<View> extends Views<View, Pose3dOptions, Pose3d> {
  constructor(runner: ECSRunner, options: EntityViews3dOptions<View>) {
    super(runner, options, Motion3d);
  }
}
