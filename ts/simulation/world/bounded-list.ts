// A field with a `maxLength` is an array and a count. This gives it the methods of a list.
import { extensibleView, type NumberArray } from '../../../bindings/columns.js';
import { RetickError } from '../../../bindings/errors.js';
import type { ListStorage } from './elements.js';
import { EntityList } from './entity-column.js';
import type { Access } from './fields.js';
import { List, type ListMethods } from './list.js';

export class BoundedStorage implements ListStorage {
  constructor(
    private readonly label: string,
    private readonly maxLength: number,
    private readonly counts: NumberArray,
    private readonly element: Access,
    private readonly blank: unknown,
    /** Throws if the row is not in use. */
    private readonly expectRow: (row: number) => void,
  ) {}

  length(row: number): number {
    return Math.min(this.counts[row], this.maxLength);
  }

  place(row: number, index: number): number {
    return index >>> 0 === index && index < this.length(row) ? row * this.maxLength + index : -1;
  }

  splice(row: number, index: number, removed: number, added: number): void {
    this.expectRow(row);
    const { element, blank } = this;
    const count = this.length(row);
    const length = count - removed + added;
    if (length > this.maxLength)
      throw new RetickError(
        'ListFull',
        `${this.label} would need ${length} elements, and its maxLength is ${this.maxLength}.`,
      );
    const first = row * this.maxLength;
    const later = count - index - removed;
    for (let step = 0; step < later; step++) {
      const i = first + index + (added > removed ? later - 1 - step : step);
      element.write(i + added, element.read(i + removed));
    }
    for (let i = index; i < index + added; i++) element.write(first + i, blank);
    for (let i = length; i < count; i++) element.write(first + i, blank);
    this.counts[row] = length;
  }
}

const LIST = Symbol('list');

interface Extended {
  readonly [LIST]: List<unknown>;
}

const PASSED_ON = [
  'push',
  'unshift',
  'insert',
  'pop',
  'shift',
  'removeAt',
  'swapRemove',
  'remove',
  'resize',
  'clear',
  'items',
  'toArray',
] as const satisfies (keyof ListMethods<number>)[];

function passOn(name: keyof List<unknown>): PropertyDescriptor {
  const method = Reflect.get(List.prototype, name) as (...args: unknown[]) => unknown;
  return {
    value(this: Extended, ...args: unknown[]): unknown {
      return method.apply(this[LIST], args);
    },
  };
}

/** An `EntityList` has its own `get` and `set`, which reach the elements that are not in use too. */
const FOR_ENTITIES: PropertyDescriptorMap = {
  ...Object.fromEntries(PASSED_ON.map((name) => [name, passOn(name)])),
  size: {
    get(this: Extended): number {
      return this[LIST].size;
    },
  },
};

const FOR_ARRAYS: PropertyDescriptorMap = {
  ...FOR_ENTITIES,
  get: passOn('get'),
  set: {
    value(this: Extended, first: unknown, second: unknown): void {
      if (typeof first === 'number') this[LIST].set(first, second);
      else Uint8Array.prototype.set.call(this, first as ArrayLike<number>, second as number);
    },
  },
};

/** Gives what a cursor shows of the field, with the methods of its list. They are not enumerable. */
export function withListMethods(view: object, list: List<unknown>): object {
  const isArray = Array.isArray(view);
  const target = isArray
    ? [...(view as unknown[])]
    : ArrayBuffer.isView(view)
      ? extensibleView(view as NumberArray)
      : view;
  Object.defineProperty(target, LIST, { value: list });
  Object.defineProperties(target, view instanceof EntityList ? FOR_ENTITIES : FOR_ARRAYS);
  return isArray ? Object.freeze(target) : target;
}
