import type { DecodedArray } from '../../data/array-guard.js';
import { refuseShape } from './check.js';

/** A 32-bit hash. Each seed gives another. */
export function digestOf(words: ArrayLike<number>, seed: number): number {
  let digest = seed;
  for (let i = 0; i < words.length; i++) {
    digest = Math.imul(digest ^ words[i], 0x9e37_79b1);
    digest ^= digest >>> 15;
  }
  return digest >>> 0;
}

function equal(one: ArrayLike<number>, other: ArrayLike<number>): boolean {
  if (one.length !== other.length) return false;
  for (let i = 0; i < one.length; i++) if (one[i] !== other[i]) return false;
  return true;
}

/** The typed arrays of the static data. The state holds a large shape's array as the digest of its path there. */
export class DataArrays {
  private readonly byKey = new Map<number, ArrayLike<number>>();
  private readonly digests = new Map<ArrayLike<number>, number>();

  constructor(private readonly all: readonly DecodedArray[]) {}

  /** By its contents, since a game may give its module's array or the runner's copy. */
  keyOf(array: ArrayLike<number>): number | undefined {
    return [...this.keyed()].find(([, values]) => values === array || equal(values, array))?.[0];
  }

  get(key: number): ArrayLike<number> {
    return (
      this.keyed().get(key) ?? refuseShape("A body has a shape whose array is no longer in the game's data.")
    );
  }

  /** Tells whether a saved world was built from the same data. */
  digestOfContents(key: number): number {
    const array = this.get(key);
    const digest = this.digests.get(array) ?? digestOf(new Uint32Array(Float32Array.from(array).buffer), 1);
    this.digests.set(array, digest);
    return digest;
  }

  private keyed(): ReadonlyMap<number, ArrayLike<number>> {
    if (this.byKey.size > 0) return this.byKey;
    for (const { name, values } of this.all) {
      let key = digestOf(
        Array.from(name, (letter) => letter.charCodeAt(0)),
        1,
      );
      while (this.byKey.has(key)) key = (key + 1) >>> 0;
      this.byKey.set(key, values);
    }
    return this.byKey;
  }
}
