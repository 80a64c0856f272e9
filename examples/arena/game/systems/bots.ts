import { BotInputs, ECSSystem, PRNG, type IECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { Bodies } from '../bodies.js';
import { Controls, Dash, Match, Pad, Pads, Pilot, Pilots, Plan, Ship, Transform } from '../gen/core.js';
import { HALF_HEIGHT, HALF_WIDTH, type Point } from '../level.js';
import { playing } from '../playing.js';
import { AIM_STEPS, Layer, SHIP, STICK_STEPS } from '../rules.js';

const PLAN_TICKS = 30;
const SIGHT = 420;
const FEELER = 70;
const AIM_ERROR_RADIANS = 0.3;
/** Bots hold fire for the start of each plan, which gives people an opening. */
const FIRING_TICKS = 20;
const TILT_STEPS = 0.85 * STICK_STEPS;

/** Sends the inputs of each seat that has no player at the controls. It is a system, so it needs no network. */
@ECSSystem()
export class BotSystem implements IECSSystem {
  static readonly runIf = playing;

  constructor(
    private readonly bots: BotInputs,
    private readonly random: PRNG,
    private readonly bodies: Bodies,
    private readonly match: Match,
    private readonly pilot: Pilot,
    private readonly plan: Plan,
    private readonly ship: Ship,
    private readonly pad: Pad,
    private readonly transform: Transform,
    private readonly pilots: Pilots,
    private readonly pads: Pads,
  ) {}

  update(tick: number): void {
    for (const bot of this.pilots) {
      const ship = this.pilot.refs.ship.get(bot);
      const seat = this.pilot.unsafe.seat[bot];
      if (ship < 0 || this.bots.seatOf(seat) === 'playing') continue;
      if (tick >= this.plan.unsafe.nextPlanTick[bot]) {
        this.think(bot, ship, tick);
        if (this.random.getFloat() < 0.12) this.bots.addRPC(seat, Dash, {});
      }
      const course = this.course(bot, ship);
      const aim = this.aim(bot, ship, tick);
      this.bots.addRPC(seat, Controls, {
        moveX: Math.round(course.x * TILT_STEPS),
        moveY: Math.round(course.y * TILT_STEPS),
        aim: Math.round(((aim ?? 0) / MathOps.PI_2 + 1) * AIM_STEPS) % AIM_STEPS,
        fire: aim !== undefined,
      });
    }
  }

  private think(bot: number, ship: number, tick: number): void {
    const { x, y } = this.transform.unsafe;
    const { goalX, goalY, aimError, nextPlanTick } = this.plan.unsafe;
    nextPlanTick[bot] = tick + PLAN_TICKS + this.random.getRandomInt(0, PLAN_TICKS);
    aimError[bot] = this.spread(AIM_ERROR_RADIANS);

    const pad = this.stockedPadNear(ship);
    const { crownPad } = this.match;
    if (pad >= 0) {
      goalX[bot] = x[pad];
      goalY[bot] = y[pad];
    } else if (this.ship.refs.crown.get(ship) >= 0 || this.random.getFloat() < 0.3) {
      goalX[bot] = this.spread(HALF_WIDTH * 0.8);
      goalY[bot] = this.spread(HALF_HEIGHT * 0.8);
    } else {
      const isLoose = this.pad.refs.item.get(crownPad) >= 0;
      goalX[bot] = x[crownPad] + (isLoose ? 0 : this.spread(220));
      goalY[bot] = y[crownPad] + (isLoose ? 0 : this.spread(220));
    }
  }

  private stockedPadNear(ship: number): number {
    const { x, y } = this.transform.unsafe;
    if (this.ship.refs.power.get(ship) >= 0) return -1;
    for (const pad of this.pads) {
      if (this.pad.refs.item.get(pad) >= 0 && MathOps.hypot(x[pad] - x[ship], y[pad] - y[ship]) < 200)
        return pad;
    }
    return -1;
  }

  private course(bot: number, ship: number): Point {
    const x = this.transform.unsafe.x[ship];
    const y = this.transform.unsafe.y[ship];
    const toGoalX = this.plan.unsafe.goalX[bot] - x;
    const toGoalY = this.plan.unsafe.goalY[bot] - y;
    const distance = Math.max(FEELER, MathOps.hypot(toGoalX, toGoalY));
    const moveX = toGoalX / distance;
    const moveY = toGoalY / distance;
    const { index } = this.bodies;
    const wall = index.sweepCircle(x, y, x + moveX * FEELER, y + moveY * FEELER, SHIP.radius / 2, Layer.Wall);
    if (!wall) return { x: moveX, y: moveY };
    // Slide along the wall, by whichever side leads nearer to the goal.
    const side = wall.normalX * moveY - wall.normalY * moveX < 0 ? -1 : 1;
    return { x: -wall.normalY * side, y: wall.normalX * side };
  }

  /** The angle to fire at, if there is a foe in sight. */
  private aim(bot: number, ship: number, tick: number): number | undefined {
    const { x, y } = this.transform.unsafe;
    const { index } = this.bodies;
    if (this.plan.unsafe.nextPlanTick[bot] - tick > FIRING_TICKS) return undefined;
    const foe = index.nearest(x[ship], y[ship], SIGHT, Layer.Ship, ship)?.entity;
    if (foe === undefined || index.raycast(x[ship], y[ship], x[foe], y[foe], Layer.Wall)) return undefined;
    return MathOps.atan2(y[foe] - y[ship], x[foe] - x[ship]) + this.plan.unsafe.aimError[bot];
  }

  private spread(reach: number): number {
    return (this.random.getFloat() * 2 - 1) * reach;
  }
}
