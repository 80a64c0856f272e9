import type { CoreExports, Pointer } from '../../wasm/abi.generated.js';
import type { Core } from '../core.js';

/** `retick/prng.h`, on the world's own generator. */
export class CorePrng {
  private readonly exports: CoreExports;
  private readonly address: Pointer<'rt_prng'>;

  constructor(core: Core) {
    this.exports = core.exports;
    this.address = core.exports.rt_world_prng(core.world);
  }

  next(): number {
    return this.exports.rt_prng_next(this.address) >>> 0;
  }

  float(): number {
    return this.exports.rt_prng_float(this.address);
  }

  upTo(max: number): number {
    return this.exports.rt_prng_up_to(this.address, max) >>> 0;
  }
}
