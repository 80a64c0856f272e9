import RAPIER from '@dimforge/rapier2d-deterministic-compat';
import { layerShapes } from 'retick/physics2d';
import type { Workload } from '../../harness/suite.js';
import * as course from './course.js';

const { CHARACTERS, GRAVITY, HALF_HEIGHT, HALF_WIDTH, SECONDS, jumpOf, runOf } = course;

await RAPIER.init();

/** The outlines that Retick walks on, as polylines or as a collider for each link. */
function groundOf(form: 'polylines' | 'segments'): RAPIER.ColliderDesc[] {
  return layerShapes(course.level(), 'Ground').flatMap(({ points }) => {
    const closed = [...points, points[0]];
    if (form === 'segments') return points.map((from, i) => RAPIER.ColliderDesc.segment(from, closed[i + 1]));
    return RAPIER.ColliderDesc.polyline(Float32Array.from(closed.flatMap(({ x, y }) => [x, y])));
  });
}

/** The moves alone. The world is stepped once, before the characters are added, so they cost it nothing. */
export function walk(form: 'polylines' | 'segments'): Workload {
  const world = new RAPIER.World({ x: 0, y: GRAVITY });
  for (const ground of groundOf(form)) world.createCollider(ground);
  world.step();
  const controller = world.createCharacterController(0.01);
  controller.setUp({ x: 0, y: -1 });
  controller.setMaxSlopeClimbAngle(course.MAX_SLOPE);
  controller.setMinSlopeSlideAngle(course.MAX_SLOPE);
  controller.enableAutostep(course.STEP_HEIGHT, 0.01, false);
  controller.enableSnapToGround(course.STEP_HEIGHT);
  const walkers = Array.from({ length: CHARACTERS }, (_, i) => {
    const at = course.startOf(i);
    const shape = course.isBox(i)
      ? RAPIER.ColliderDesc.cuboid(HALF_WIDTH, HALF_HEIGHT)
      : RAPIER.ColliderDesc.capsule(HALF_HEIGHT - HALF_WIDTH, HALF_WIDTH);
    return { at, collider: world.createCollider(shape.setTranslation(at.x, at.y)), fall: 0, onGround: false };
  });

  const judge = new course.Judge();
  const wanted = { x: 0, y: 0 };
  let tick = 0;
  function run(): void {
    tick++;
    for (let i = 0; i < CHARACTERS; i++) {
      const walker = walkers[i];
      walker.fall = (walker.onGround ? jumpOf(i, tick) : walker.fall) + GRAVITY * SECONDS;
      wanted.x = runOf(i, tick) * SECONDS;
      wanted.y = walker.fall * SECONDS;
      controller.computeColliderMovement(walker.collider, wanted);
      const moved = controller.computedMovement();
      walker.onGround = controller.computedGrounded() && walker.fall > 0;
      if (moved.y > wanted.y / 2) walker.fall = Math.max(0, walker.fall);
      walker.at.x += moved.x;
      walker.at.y += moved.y;
      walker.collider.setTranslation(walker.at);
      judge.see(i, walker.at.x, walker.onGround);
    }
  }
  while (tick < 120) run();
  return { run, check: () => judge.check((i) => walkers[i].at.y) };
}
