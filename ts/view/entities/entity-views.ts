import type { ECSRunner } from '../../index.js';
import { Motion2d, type Pose2d, type PoseOptions } from './motion-2d.js';
import { Views, type ViewsOptions } from './views.js';

export type EntityViewsOptions<View> = ViewsOptions<View, PoseOptions, Pose2d>;

/** Keeps exactly one view for each entity of a filter, in any renderer, and places it in a plane. */
export class EntityViews<View> extends Views<View, PoseOptions, Pose2d> {
  constructor(runner: ECSRunner, options: EntityViewsOptions<View>) {
    super(runner, options, Motion2d);
  }
}
