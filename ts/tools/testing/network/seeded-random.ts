/** A fixed value, or the bounds of one that the seed picks. */
export type Range = number | readonly [min: number, max: number];

/** The test kit's dice (a Weyl sequence through MurmurHash3's finaliser). Game state never sees them. */
export class SeededRandom {
  private state: number;

  constructor(seed: number) {
    this.state = mix(seed);
  }

  /** In [0, 1). */
  readonly float = (): number => {
    this.state = (this.state + 0x9e3779b9) | 0;
    return mix(this.state) / 2 ** 32;
  };

  between(min: number, max: number): number {
    return min + (max - min) * this.float();
  }

  /** Both bounds are possible. */
  integer(min: number, max: number): number {
    return Math.floor(this.between(min, max + 1));
  }

  within(range: Range): number {
    return typeof range === 'number' ? range : this.between(...range);
  }

  /** The wait for something that is as likely at any moment as at any other. */
  exponential(mean: number): number {
    return -Math.log(1 - this.float()) * mean;
  }

  chance(probability: number): boolean {
    return this.float() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.integer(0, items.length - 1)];
  }

  readonly bytes = (count: number): Uint8Array =>
    Uint8Array.from({ length: count }, () => this.integer(0, 255));

  /** A stream of its own, so that how often one part rolls does not change what another gets. */
  fork(): SeededRandom {
    return new SeededRandom(this.float() * 2 ** 32);
  }
}

function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
