// A game made to tell engines apart: float32 rounding, the math functions, the PRNG, reused rows, and NaNs
// that the processor makes and the state keeps. sparks.c is the same game in C.
import { AbstractInputProvider, EntitiesManager, PRNG } from 'retick';
import { Fix16, MathOps } from 'retick/math';
import { Body, Fire, Gauge, Pilot, Sparks, Steer } from './gen/core.js';

export { schema } from './gen/core.js';

class PilotSystem {
  static readonly inject = [AbstractInputProvider, EntitiesManager, PRNG, Pilot, Body];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly prng: PRNG,
    private readonly pilot: Pilot,
    private readonly body: Body,
  ) {}

  update(tick: number): void {
    const { aim } = this.pilot;
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Steer)) {
      aim[meta.playerSlot] = MathOps.normalizeAngle(aim[meta.playerSlot] + data.turn * 0.1);
    }
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Fire)) {
      const spark = this.entities.tryCreateEntity();
      if (spark < 0) continue;
      this.entities.addComponent(spark, Body);
      this.entities.addComponent(spark, Gauge);
      this.body.unsafe.heading[spark] = aim[meta.playerSlot] + this.prng.getFloat();
      this.body.unsafe.speed[spark] = data.power;
      this.body.unsafe.ticksLeft[spark] = this.prng.getRandomIntInclusive(1, 240);
    }
  }
}

class FlightSystem {
  static readonly inject = [EntitiesManager, Sparks, Body, Gauge];

  constructor(
    private readonly entities: EntitiesManager,
    private readonly sparks: Sparks,
    private readonly body: Body,
    private readonly gauge: Gauge,
  ) {}

  update(): void {
    const { x, y, heading, speed, ticksLeft } = this.body.unsafe;
    const { narrow, wide, fixed } = this.gauge.unsafe;
    for (const spark of this.sparks) {
      x[spark] += speed[spark] * MathOps.cos(heading[spark]);
      y[spark] += speed[spark] * MathOps.sin(heading[spark]);
      const distance = MathOps.hypot(x[spark], y[spark]);
      heading[spark] += MathOps.atan2(y[spark], x[spark]) * MathOps.pow(0.9, distance) + speed[spark] * 0.01;
      // With no speed these are 0 / 0 and the difference of two infinities.
      narrow[spark] = x[spark] / distance;
      wide[spark] = 1 / distance - MathOps.log(speed[spark]) * -3;
      fixed[spark] = Fix16.mul(Fix16.sin(Fix16.fromFloat(heading[spark])), Fix16.fromFloat(narrow[spark]));
      if (--ticksLeft[spark] === 0) this.entities.removeEntity(spark);
    }
  }
}

export const systems = [PilotSystem, FlightSystem];
