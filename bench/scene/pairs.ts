import { Collision } from 'retick/scene';
import type { Workload } from '../harness/suite.js';
import { Crowd, type CrowdOptions } from './crowd.js';
import { Bodies, Body } from './gen/core.js';
import { worldOf } from './world.js';

/** Moves the bodies, indexes them, and lists the pairs in order with their normals and depths. */
export async function compared(options: CrowdOptions): Promise<Workload> {
  const runner = await worldOf(options.count);
  const columns = runner.get(Body).unsafe;
  const crowd = new Crowd(options, columns);
  const halfWidth = options.layout === 'walls' ? columns.halfWidth : 0;
  const index = runner.get(Collision).createIndex({ filter: runner.get(Bodies), ...columns, halfWidth });
  let frames = 0;
  const show = (frame: number): void => {
    crowd.moveTo(frame);
    index.rebuild();
    index.findPairs();
  };
  return {
    run: () => show(++frames),
    check() {
      crowd.check(index.findPairs());
      show(0);
      return crowd.check(index.findPairs());
    },
  };
}

/** The same, for a row whose sides have different crowds and so no common result. */
export async function alone(options: CrowdOptions): Promise<Workload> {
  const workload = await compared(options);
  return { ...workload, check: (runs) => void workload.check(runs) };
}
