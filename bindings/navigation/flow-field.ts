import { formatCount } from '../../schema/limits.js';
import {
  type NavigationExports,
  type Pointer,
  RT_NAV_MAX_GOALS,
  rt_nav_sample,
} from '../../wasm/abi.generated.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import { checkPoint, type Point } from './arguments.js';

/**
 * The way from every cell to the nearest of some goals. It always answers for the costs as they are now, so a system
 * may keep it for as long as its goals are right.
 */
export class FlowField {
  private readonly goals: number[] = [];
  private ticket = 0;

  /** @internal */
  constructor(
    private readonly core: Core,
    private readonly native: NavigationExports,
    private readonly grid: Pointer<'rt_nav_grid'>,
    goals: readonly Point[],
    private readonly budget: number,
  ) {
    if (goals.length > RT_NAV_MAX_GOALS) {
      const limit = formatCount(RT_NAV_MAX_GOALS);
      throw new RetickError('BadValue', `A flow field takes up to ${limit} goals, not ${goals.length}.`);
    }
    for (const goal of goals) {
      checkPoint('A goal', goal);
      this.goals.push(goal.x, goal.y);
    }
  }

  /** False if the budget ran out before the field had reached every cell that it can. */
  get complete(): boolean {
    const [x = 0, y = 0] = this.goals;
    return this.core.view.getUint32(this.sample({ x, y }) + rt_nav_sample.complete_u32, true) !== 0;
  }

  /** What a path from there would cost, or Infinity where the field does not reach. */
  costAt(point: Point): number {
    return this.core.view.getFloat64(this.sample(point) + rt_nav_sample.cost_f64, true);
  }

  /** A unit vector. It is zero in a goal's cell, and where the field does not reach. */
  directionAt(point: Point, into = { x: 0, y: 0 }): Point {
    const sample = this.sample(point);
    into.x = this.core.view.getFloat64(sample + rt_nav_sample.x_f64, true);
    into.y = this.core.view.getFloat64(sample + rt_nav_sample.y_f64, true);
    return into;
  }

  private sample(point: Point): Pointer<'rt_nav_sample'> {
    checkPoint('The point', point);
    const { core, native, grid, goals } = this;
    const sample = native.rt_nav_sample_at(grid, this.ticket, point.x, point.y);
    if (sample !== 0) return sample;
    new Float64Array(core.buffer, core.staging, goals.length).set(goals);
    this.ticket = native.rt_nav_flow(grid, core.staging, goals.length / 2, this.budget);
    return native.rt_nav_sample_at(grid, this.ticket, point.x, point.y);
  }
}
