import { RetickError } from '../../../bindings/errors.js';
import { CorePrng } from '../../../bindings/world/prng.js';
import { WorldService } from './world.js';

const MAX_SPAN = 0xffff_ffff;

/** The game's random numbers: xoshiro128**, whose state rolls back with the rest. */
export class PRNG extends WorldService {
  private readonly generator = new CorePrng(this.world.core);

  /** In [0, 1). */
  getFloat(): number {
    return this.generator.float();
  }

  /** In [0, 2^32). */
  getUint32(): number {
    return this.generator.next();
  }

  /** An integer from `min` up to but not including `max`; `min` if they are equal. */
  getRandomInt(min: number, max: number): number {
    return this.between(Math.ceil(min), min === max ? Math.ceil(min) : Math.ceil(max) - 1, min, max);
  }

  /** An integer from `min` to `max`. */
  getRandomIntInclusive(min: number, max: number): number {
    return this.between(Math.ceil(min), Math.floor(max), min, max);
  }

  private between(lowest: number, highest: number, min: number, max: number): number {
    const span = highest - lowest;
    if (span >= 0 && span <= MAX_SPAN) return lowest + this.generator.upTo(span);
    throw new RetickError(
      'BadValue',
      `A random integer needs a range of 1 to 2^32 integers, and ${min} to ${max} is not one.`,
    );
  }
}
