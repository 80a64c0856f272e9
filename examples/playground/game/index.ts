import type { ECSRunner } from 'retick';
import { Builder } from './builder.js';
import { Yard } from './gen/core.js';
import { RESET_COOLDOWN_TICKS } from './rules.js';
import { CarSystem } from './systems/cars.js';
import { HandSystem } from './systems/hands.js';
import { ToySystem } from './systems/toys.js';

export { schema } from './gen/core.js';
export { config } from './rules.js';

export const systems = [CarSystem, HandSystem, ToySystem];

export function setup(runner: ECSRunner): void {
  runner.get(Builder).buildGround();
  runner.get(Builder).buildToys();
  runner.get(Yard).resetTick = RESET_COOLDOWN_TICKS;
}
