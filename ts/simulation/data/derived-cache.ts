import { RetickError } from '../../../bindings/errors.js';

/** A list is compared by its contents. */
export type KeyPart = number | string | boolean | ArrayLike<number>;

export interface CacheEntry {
  readonly args: readonly unknown[];
  readonly key: readonly unknown[];
  readonly value: unknown;
  /** The tick whose state it was computed from. */
  readonly tick: number;
}

/** Is told of each value that is reused, and how to compute it afresh. */
export type HitListener = (name: string, entry: CacheEntry, compute: () => unknown) => void;

const MAX_CAPACITY = 4096;

/** A runner's caches, and the tick that they are at. */
export class Caches {
  tick = 0;
  onHit: HitListener | undefined;
  private readonly all: DerivedCache<unknown, never>[] = [];

  add(cache: DerivedCache<unknown, never>): void {
    cache.connect(this);
    this.all.push(cache);
  }

  /** The ticks after this one have been undone. */
  forgetAfter(tick: number): void {
    for (let i = 0; i < this.all.length; i++) this.all[i].forgetAfter(tick);
  }
}

/** Remembers values that follow from the state and the data, such as flow fields. No value is part of the state. */
export abstract class DerivedCache<Value, Args extends readonly KeyPart[] = []> {
  /** How many values it keeps, from 1 to 4,096. The one that was used longest ago goes first. */
  protected readonly capacity: number = 16;
  /** Promises that equal keys mean equal state on any timeline, as contents do and counters do not. Values then outlast rollbacks and loads. */
  protected readonly exactKey: boolean = false;
  // These are #private so that a game's subclass may use any name.
  #caches: Caches | undefined;
  /** The most recently used is last. */
  #entries: CacheEntry[] = [];

  /** All of the state that `compute` reads, or something that changes whenever that does. */
  protected abstract key(...args: Args): readonly KeyPart[];

  /** Makes a new value, and changes nothing. */
  protected abstract compute(...args: Args): Value;

  /** What `compute` would give now. Do not change it. */
  get(...args: Args): Value {
    const caches = this.#caches;
    const { name } = this.constructor;
    if (!caches) throw new RetickError('BadDependency', `${name} must be injected, or come from runner.get.`);
    const key = this.key(...args);
    if (!Array.isArray(key)) throw new RetickError('BadValue', `${name}.key must return an array.`);
    const entries = this.#entries;
    for (let i = entries.length - 1; i >= 0; i--) {
      const entry = entries[i];
      if (!matches(entry.args, args) || !matches(entry.key, key)) continue;
      if (i < entries.length - 1) entries.push(...entries.splice(i, 1));
      caches.onHit?.(name, entry, () => this.compute(...args));
      return entry.value as Value;
    }
    const copies = { args: copyParts(name, args), key: copyParts(name, key) };
    const value = this.compute(...args);
    if (entries.push({ ...copies, value, tick: caches.tick }) > this.capacity) entries.shift();
    return value;
  }

  /** @internal */
  connect(caches: Caches): void {
    const { capacity } = this;
    if (!Number.isInteger(capacity) || capacity < 1 || capacity > MAX_CAPACITY) {
      const range = `a whole number from 1 to ${MAX_CAPACITY}`;
      throw new RetickError(
        'BadValue',
        `${this.constructor.name}.capacity must be ${range}, not ${capacity}.`,
      );
    }
    this.#caches = caches;
  }

  /** @internal A counter may reach the same number again by other changes. */
  forgetAfter(tick: number): void {
    if (!this.exactKey) this.#entries = this.#entries.filter((entry) => entry.tick <= tick);
  }
}

function copyParts(name: string, parts: readonly unknown[]): unknown[] {
  return parts.map((part) => {
    if (typeof part === 'number' || typeof part === 'string' || typeof part === 'boolean') return part;
    const isList = Array.isArray(part)
      ? part.every((element) => typeof element === 'number')
      : ArrayBuffer.isView(part) && 'length' in part;
    if (isList) return (part as number[]).slice();
    throw new RetickError(
      'BadValue',
      `${name}'s arguments and key may hold only numbers, strings, booleans, and arrays or typed arrays of numbers.`,
    );
  });
}

function matches(kept: ArrayLike<unknown>, given: ArrayLike<unknown>): boolean {
  if (kept.length !== given.length) return false;
  for (let i = 0; i < kept.length; i++) {
    const [one, other] = [kept[i], given[i]];
    const areLists = typeof one === 'object' && typeof other === 'object' && other !== null;
    if (!(areLists ? sameNumbers(one as number[], other as number[]) : Object.is(one, other))) return false;
  }
  return true;
}

function sameNumbers(kept: ArrayLike<number>, given: ArrayLike<number>): boolean {
  if (kept.length !== given.length) return false;
  for (let i = 0; i < kept.length; i++) if (!Object.is(kept[i], given[i])) return false;
  return true;
}
