// What lists and maps share, whether their elements are in a pool or in a field of a `maxLength`.
import { RetickError } from '../../../bindings/errors.js';
import { detached, elementCursorsFor, type Locator, markAsCursor } from './cursors.js';
import type { Access, Field } from './fields.js';

/** Where the lists of one field are. A place is an element's row in its columns. */
export interface ListStorage {
  length(row: number): number;
  /** -1 if there is no such element. */
  place(row: number, index: number): number;
  /** Takes a range within the list, and puts blank elements in its stead. */
  splice(row: number, index: number, removed: number, added: number): void;
}

/** Reads and writes the elements of one field by place. */
export class Elements {
  readonly cursorFor: ((locate: Locator, key: number) => object) | undefined;

  /** A struct has `members`, and a `blank` that clears one. */
  constructor(
    readonly label: string,
    private readonly access: Access,
    members?: readonly Field[],
    private readonly blank?: object,
  ) {
    this.cursorFor = members && elementCursorsFor(members);
  }

  read(place: number): unknown {
    return this.access.read(place);
  }

  /** Fills a blank element. */
  write(place: number, value: unknown): void {
    if (!this.blank && typeof value !== 'number' && typeof value !== 'boolean')
      throw new RetickError(
        'BadValue',
        `An element of ${this.label} cannot be ${value === null ? 'null' : `of type ${typeof value}`}.`,
      );
    this.access.write(place, value);
  }

  /** Members that are left out become zero. A value that is refused changes nothing. */
  replace(place: number, value: unknown): void {
    if (!this.blank) return this.write(place, value);
    const old = detached(this.access.read(place));
    const kept = detached(value);
    try {
      this.access.write(place, this.blank);
      this.access.write(place, kept);
    } catch (error) {
      this.access.write(place, old);
      throw error;
    }
  }
}

/** Beyond twice the size, so many cursors are kept before they are all dropped. */
const SPARE_CURSORS = 16;

/** The list or the map of one row. */
export abstract class Collection<Value> {
  /** @internal */
  protected readonly storage: ListStorage;
  /** @internal */
  protected readonly elements: Elements;
  /** @internal */
  protected readonly row: number;
  private cursors: Map<number, object> | undefined = undefined;
  private locator: Locator | undefined = undefined;

  /** @internal */
  constructor(storage: ListStorage, elements: Elements, row: number) {
    this.storage = storage;
    this.elements = elements;
    this.row = row;
  }

  /** How many elements there are. */
  get size(): number {
    return this.storage.length(this.row);
  }

  clear(): void {
    if (this.size > 0) this.storage.splice(this.row, 0, this.size, 0);
  }

  /** @internal Replaces all of it. A value that is refused changes nothing. */
  assign(given: unknown): void {
    const [items, old] = [this.itemsOf(given), this.itemsOf(this)];
    try {
      this.replaceAll(items);
    } catch (error) {
      this.replaceAll(old);
      throw error;
    }
  }

  /** @internal A copy of a list's elements, or of a map's entries. */
  protected abstract itemsOf(given: unknown): unknown[];

  /** @internal */
  protected abstract replaceAll(items: unknown[]): void;

  /** @internal The place of an index or a key. It throws if there is none. */
  protected abstract placeOf(key: number): number;

  /** @internal A struct is a cursor on its index or key. */
  protected valueAt(key: number, place: number): Value {
    const { cursorFor } = this.elements;
    if (!cursorFor) return this.elements.read(place) as Value;
    const cursors = (this.cursors ??= new Map<number, object>());
    let cursor = cursors.get(key);
    if (!cursor) {
      if (cursors.size > 2 * this.size + SPARE_CURSORS) cursors.clear();
      cursors.set(key, (cursor = cursorFor((this.locator ??= this.placeOf.bind(this)), key)));
    }
    return cursor as Value;
  }
}

markAsCursor(Collection);
