import { RetickError } from '../../../bindings/errors.js';
import { detached } from './cursors.js';
import { Collection } from './elements.js';
import type { ElementInit } from './fields.js';
import { isListReader } from './given-values.js';

/** What every list has: in the state, in an input or in a signal. */
export interface ListReader<Value> {
  /** How many elements are in use. */
  readonly size: number;
  /** A struct is a view of whatever is at that index. */
  get(index: number): Value;
  /** The elements in use, in order. */
  items(): IterableIterator<Value>;
  /** A copy of them. */
  toArray(): Value[];
}

/** What every list in the state has, whether it is a `list<T>` or has a `maxLength`. */
export interface ListMethods<Value> extends ListReader<Value> {
  set(index: number, value: ElementInit<Value>): void;
  /** Each of these two gives the new size. */
  push(...values: ElementInit<Value>[]): number;
  unshift(...values: ElementInit<Value>[]): number;
  /** Adds before `index`, which may be the size. */
  insert(index: number, value: ElementInit<Value>): void;
  /** Each of these four gives a copy of what it removed. */
  pop(): Value | undefined;
  shift(): Value | undefined;
  removeAt(index: number): Value;
  /** Moves only the last element, into the gap. */
  swapRemove(index: number): Value;
  /** Removes the first element that equals the number or the entity. False if there is none. */
  remove(value: Value): boolean;
  /** Removes from the end, or adds zeros. */
  resize(size: number): void;
  clear(): void;
}

/** The `list<T>` of one entity, singleton or player. */
export class List<Value> extends Collection<Value> implements ListMethods<Value>, Iterable<Value> {
  get length(): number {
    return this.size;
  }

  get(index: number): Value {
    return this.valueAt(index, this.placeOf(index));
  }

  /** Counts from the end if it is negative, and gives undefined if there is no such element. */
  at(index: number): Value | undefined {
    const from = index < 0 ? index + this.size : index;
    const place = this.storage.place(this.row, from);
    return place < 0 ? undefined : this.valueAt(from, place);
  }

  set(index: number, value: ElementInit<Value>): void {
    this.elements.replace(this.placeOf(index), value);
  }

  push(...values: ElementInit<Value>[]): number {
    return this.add(this.size, values);
  }

  unshift(...values: ElementInit<Value>[]): number {
    return this.add(0, values);
  }

  insert(index: number, value: ElementInit<Value>): void {
    if (index !== this.size) this.placeOf(index);
    this.add(index, [value]);
  }

  pop(): Value | undefined {
    return this.size > 0 ? this.removeAt(this.size - 1) : undefined;
  }

  shift(): Value | undefined {
    return this.size > 0 ? this.removeAt(0) : undefined;
  }

  removeAt(index: number): Value {
    const value = detached(this.get(index));
    this.storage.splice(this.row, index, 1, 0);
    return value;
  }

  swapRemove(index: number): Value {
    const value = detached(this.get(index));
    const last = this.removeAt(this.size - 1);
    if (index < this.size) this.set(index, last as ElementInit<Value>);
    return value;
  }

  remove(value: Value): boolean {
    const index = this.indexOf(value);
    if (index >= 0) this.storage.splice(this.row, index, 1, 0);
    return index >= 0;
  }

  resize(size: number): void {
    if ((size | 0) !== size || size < 0)
      throw new RetickError('BadValue', `${this.elements.label} cannot have a size of ${size}.`);
    const kept = Math.min(size, this.size);
    this.storage.splice(this.row, kept, this.size - kept, size - kept);
  }

  indexOf(value: Value): number {
    for (let index = 0; index < this.size; index++) if (this.get(index) === value) return index;
    return -1;
  }

  includes(value: Value): boolean {
    return this.indexOf(value) >= 0;
  }

  /** Elements that compare equal keep their order. */
  sort(compare: (a: Value, b: Value) => number): this {
    this.toArray()
      .sort(compare)
      .forEach((value, index) => this.set(index, value as ElementInit<Value>));
    return this;
  }

  forEach(visit: (value: Value, index: number) => void): void {
    for (let index = 0; index < this.size; index++) visit(this.get(index), index);
  }

  *items(): IterableIterator<Value> {
    for (let index = 0; index < this.size; index++) yield this.get(index);
  }

  [Symbol.iterator](): IterableIterator<Value> {
    return this.items();
  }

  toArray(): Value[] {
    return Array.from(this.items(), detached);
  }

  /** @internal */
  protected itemsOf(given: unknown): unknown[] {
    if (typeof given !== 'object' || given === null || !(Symbol.iterator in given))
      throw new RetickError('BadValue', `${this.elements.label} takes an array of its elements.`);
    return Array.from(isListReader(given) ? given.items() : (given as Iterable<unknown>), detached);
  }

  /** @internal */
  protected replaceAll(values: unknown[]): void {
    this.storage.splice(this.row, 0, this.size, values.length);
    this.fill(0, values);
  }

  /** @internal */
  protected placeOf(index: number): number {
    const place = this.storage.place(this.row, index);
    if (place >= 0) return place;
    throw new RetickError(
      'NoSuchElement',
      `${this.elements.label} has no element ${index}: its size is ${this.size}.`,
    );
  }

  private add(index: number, given: readonly unknown[]): number {
    // A struct may be a view of an element that is about to move.
    const values = this.elements.cursorFor ? detached(given) : given;
    this.storage.splice(this.row, index, 0, values.length);
    this.fill(index, values);
    return this.size;
  }

  /** Writes new elements, and takes them all out again if one is refused. */
  private fill(index: number, values: readonly unknown[]): void {
    const first = this.storage.place(this.row, index);
    try {
      for (let i = 0; i < values.length; i++) this.elements.write(first + i, values[i]);
    } catch (error) {
      this.storage.splice(this.row, index, values.length, 0);
      throw error;
    }
  }
}
