import { RetickError } from '../../../bindings/errors.js';
import type { CoreList } from '../../../bindings/world/list.js';
import { detached } from './cursors.js';
import { Collection, type Elements } from './elements.js';
import type { ElementInit } from './fields.js';

const isKey = (key: number): boolean => typeof key === 'number' && (key | 0) === key;

/** The `map<T>` of one entity, singleton or player. Keys are 32-bit integers, and come in ascending order. */
export class IntMap<Value> extends Collection<Value> implements Iterable<[number, Value]> {
  /** @internal */
  constructor(
    private readonly core: CoreList,
    elements: Elements,
    row: number,
    private readonly keyColumn: Int32Array,
  ) {
    super(core, elements, row);
  }

  has(key: number): boolean {
    return this.indexOf(key) >= 0;
  }

  /** A struct is a view of whatever that key holds. */
  get(key: number): Value | undefined {
    const index = this.indexOf(key);
    return index < 0 ? undefined : this.valueAt(key, this.core.place(this.row, index));
  }

  set(key: number, value: ElementInit<Value>): this {
    if (!isKey(key))
      throw new RetickError(
        'BadValue',
        `A key of ${this.elements.label} is a whole number that fits an int32, not ${String(key)}.`,
      );
    const { size } = this;
    const place = this.core.put(this.row, key);
    try {
      this.elements.replace(place, value);
    } catch (error) {
      if (this.size > size) this.delete(key);
      throw error;
    }
    return this;
  }

  /** False if there was no such key. */
  delete(key: number): boolean {
    const index = this.indexOf(key);
    if (index >= 0) this.core.splice(this.row, index, 1, 0);
    return index >= 0;
  }

  /** Each step goes to the next higher key, so the loop may add and delete. */
  *keys(): IterableIterator<number> {
    for (let index = 0; index < this.size;) {
      const key = this.keyColumn[this.core.place(this.row, index)];
      yield key;
      if (index >= this.size || this.keyColumn[this.core.place(this.row, index)] !== key)
        index = this.indexOf(key);
      index = index < 0 ? ~index : index + 1;
    }
  }

  *values(): IterableIterator<Value> {
    for (const key of this.keys()) yield this.get(key) as Value;
  }

  *entries(): IterableIterator<[number, Value]> {
    for (const key of this.keys()) yield [key, this.get(key) as Value];
  }

  [Symbol.iterator](): IterableIterator<[number, Value]> {
    return this.entries();
  }

  forEach(visit: (value: Value, key: number) => void): void {
    for (const key of this.keys()) visit(this.get(key) as Value, key);
  }

  /** @internal */
  protected itemsOf(given: unknown): unknown[] {
    const pairs = pairsOf(given);
    if (!pairs?.every((pair) => Array.isArray(pair) && pair.length === 2))
      throw new RetickError(
        'BadValue',
        `${this.elements.label} takes pairs of a key and a value, a Map, or an object.`,
      );
    return pairs;
  }

  /** @internal */
  protected replaceAll(pairs: unknown[]): void {
    this.clear();
    // In order, so that no key has to move.
    for (const [key, value] of (pairs as [number, ElementInit<Value>][]).sort(([a], [b]) => a - b))
      this.set(key, value);
  }

  /** @internal */
  protected placeOf(key: number): number {
    const index = this.indexOf(key);
    if (index >= 0) return this.core.place(this.row, index);
    throw new RetickError('NoSuchElement', `${this.elements.label} no longer has the key ${key}.`);
  }

  private indexOf(key: number): number {
    return isKey(key) ? this.core.search(this.row, key) : -1;
  }
}

function pairsOf(given: unknown): unknown[] | undefined {
  if (typeof given !== 'object' || given === null) return undefined;
  if (Symbol.iterator in given) return Array.from(given as Iterable<unknown>, detached);
  return Object.entries(given).map(([key, value]): unknown => [Number(key), detached(value)]);
}
