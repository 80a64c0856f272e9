import { ECSSystem, PRNG, type IECSSystem } from 'retick';
import { MathOps } from 'retick/math';
import { Bodies } from '../bodies.js';
import { Bot, Bots, Match, Pad, Pads, Pilot, Ship, Transform } from '../gen/core.js';
import { HALF_HEIGHT, HALF_WIDTH } from '../level.js';
import { Layer, SHIP } from '../rules.js';

const PLAN_TICKS = 30;
const SIGHT = 420;
const FEELER = 70;
const AIM_ERROR_RADIANS = 0.3;
/** Bots hold fire for the start of each plan, which gives people an opening. */
const FIRING_TICKS = 20;

/** Flies the bots. They are part of the simulation, so they need no network and agree everywhere. */
@ECSSystem()
export class BotSystem implements IECSSystem {
  constructor(
    private readonly random: PRNG,
    private readonly bodies: Bodies,
    private readonly match: Match,
    private readonly pilot: Pilot,
    private readonly bot: Bot,
    private readonly ship: Ship,
    private readonly pad: Pad,
    private readonly transform: Transform,
    private readonly bots: Bots,
    private readonly pads: Pads,
  ) {}

  update(tick: number): void {
    for (const bot of this.bots) {
      const ship = this.pilot.refs.ship.get(bot);
      if (ship < 0) continue;
      this.pilot.unsafe.dash[bot] = 0;
      if (tick >= this.bot.unsafe.nextPlanTick[bot]) this.plan(bot, ship, tick);
      this.steer(bot, ship);
      this.aim(bot, ship, tick);
    }
  }

  private plan(bot: number, ship: number, tick: number): void {
    const { x, y } = this.transform.unsafe;
    const { goalX, goalY, aimError, nextPlanTick } = this.bot.unsafe;
    nextPlanTick[bot] = tick + PLAN_TICKS + this.random.getRandomInt(0, PLAN_TICKS);
    aimError[bot] = this.spread(AIM_ERROR_RADIANS);
    this.pilot.unsafe.dash[bot] = Number(this.random.getFloat() < 0.12);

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

  private steer(bot: number, ship: number): void {
    const x = this.transform.unsafe.x[ship];
    const y = this.transform.unsafe.y[ship];
    const toGoalX = this.bot.unsafe.goalX[bot] - x;
    const toGoalY = this.bot.unsafe.goalY[bot] - y;
    const distance = Math.max(FEELER, MathOps.hypot(toGoalX, toGoalY));
    let moveX = toGoalX / distance;
    let moveY = toGoalY / distance;
    const { index } = this.bodies;
    const wall = index.sweepCircle(x, y, x + moveX * FEELER, y + moveY * FEELER, SHIP.radius / 2, Layer.Wall);
    if (wall) {
      // Slide along the wall, by whichever side leads nearer to the goal.
      const side = wall.normalX * moveY - wall.normalY * moveX < 0 ? -1 : 1;
      moveX = -wall.normalY * side;
      moveY = wall.normalX * side;
    }
    this.pilot.unsafe.moveX[bot] = moveX * 0.85;
    this.pilot.unsafe.moveY[bot] = moveY * 0.85;
  }

  private aim(bot: number, ship: number, tick: number): void {
    const { x, y } = this.transform.unsafe;
    const { index } = this.bodies;
    this.pilot.unsafe.fire[bot] = 0;
    if (this.bot.unsafe.nextPlanTick[bot] - tick > FIRING_TICKS) return;
    const foe = index.nearest(x[ship], y[ship], SIGHT, Layer.Ship, ship)?.entity;
    if (foe === undefined || index.raycast(x[ship], y[ship], x[foe], y[foe], Layer.Wall)) return;
    this.pilot.unsafe.aim[bot] =
      MathOps.atan2(y[foe] - y[ship], x[foe] - x[ship]) + this.bot.unsafe.aimError[bot];
    this.pilot.unsafe.fire[bot] = 1;
  }

  private spread(reach: number): number {
    return (this.random.getFloat() * 2 - 1) * reach;
  }
}
