// A homing missile, with no engine: only retick/math. Every browser and server prints the same digits.
import { MathOps, Vector2 } from 'retick/math';

const TURN_PER_TICK = 3 * MathOps.Deg2Rad;
const TOP_SPEED = 6;
const HIT_DISTANCE = 8;
const MAX_TICKS = 600;

await MathOps.init();

const target = new Vector2();
const missile = new Vector2(-400, -250);
const scratch = new Vector2();
let heading = MathOps.PI;

for (let tick = 1; tick <= MAX_TICKS; tick++) {
  target.set(200 * MathOps.cos(tick / 90), 120 * MathOps.sin(tick / 45));

  const bearing = scratch.copy(target).sub(missile).angle();
  heading = MathOps.smoothRotate(heading, bearing, TURN_PER_TICK);
  const speed = TOP_SPEED * (1 - MathOps.exp(-tick / 30));
  missile.add(scratch.setFromAngle(heading, speed));

  if (missile.distanceTo(target) < HIT_DISTANCE) {
    console.log(`hit on tick ${tick} at ${missile.x}, ${missile.y}`);
    break;
  }
}
