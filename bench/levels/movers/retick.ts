import { type ECSRunner, EntitiesManager, Prefab } from 'retick';
import { MapBodies, Physics, Shape } from 'retick/physics2d';
import type { Workload } from '../../harness/suite.js';
import * as course from './course.js';
import { BodyType, Character, createRunner, RigidBody, Transform2d } from './gen/core.js';

const { CHARACTERS, HALF_HEIGHT, HALF_WIDTH, jumpOf, runOf } = course;

/** They pass through each other. */
const FILTER = { layer: 2, mask: 1 };
const BOX = Shape.box(HALF_WIDTH, HALF_HEIGHT, FILTER);
const CAPSULE = Shape.capsule(HALF_HEIGHT - HALF_WIDTH, HALF_WIDTH, FILTER);

function setup(runner: ECSRunner): void {
  const walker = Prefab.create()
    .with(Transform2d, (i) => ({ positionX: course.startOf(i).x, positionY: course.startOf(i).y }))
    .with(RigidBody, (i) => ({ type: BodyType.Kinematic, shapes: [course.isBox(i) ? BOX : CAPSULE] }))
    .with(Character, { stepHeight: course.STEP_HEIGHT, maxSlope: course.MAX_SLOPE });
  runner.get(EntitiesManager).spawn(walker, CHARACTERS);
  runner.get(MapBodies).add(course.level());
}

class WalkSystem {
  static readonly inject = [Physics, RigidBody, Character, Transform2d];
  readonly judge = new course.Judge();

  constructor(
    private readonly physics: Physics,
    private readonly bodies: RigidBody,
    private readonly characters: Character,
    private readonly poses: Transform2d,
  ) {}

  update(tick: number): void {
    const { velocityX, velocityY } = this.bodies.unsafe;
    const { onGround } = this.characters.unsafe;
    for (let entity = 0; entity < CHARACTERS; entity++) {
      velocityX[entity] = runOf(entity, tick);
      if (onGround[entity]) velocityY[entity] = jumpOf(entity, tick);
      this.physics.move(entity);
      this.judge.see(entity, this.poses.unsafe.positionX[entity], onGround[entity] !== 0);
    }
  }
}

/** A whole tick: the moves, the physics step and the saving of the state. */
export async function walk(): Promise<Workload> {
  const earlier = await createRunner({ systems: [WalkSystem], setup });
  earlier.step(60);
  earlier.dispose();
  const runner = await createRunner({ systems: [WalkSystem], setup });
  runner.step(120);
  return {
    run: () => runner.step(),
    check: () => runner.get(WalkSystem).judge.check((i) => runner.get(Transform2d).unsafe.positionY[i]),
  };
}
