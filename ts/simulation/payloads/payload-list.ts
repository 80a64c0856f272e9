// A list in an input or a signal is an array, with the methods that read a list in the state.
import { extensibleView, type NumberArray } from '../../../bindings/columns.js';
import { RetickError } from '../../../bindings/errors.js';

const ABOUT = Symbol('about');

interface PayloadList extends ArrayLike<unknown> {
  readonly [ABOUT]: { readonly label: string; readonly isBool: boolean; size: number };
}

function valueAt(list: PayloadList, index: number): unknown {
  return list[ABOUT].isBool ? Boolean(list[index]) : list[index];
}

function* items(this: PayloadList): IterableIterator<unknown> {
  for (let index = 0; index < this[ABOUT].size; index++) yield valueAt(this, index);
}

const METHODS: PropertyDescriptorMap = {
  size: {
    get(this: PayloadList): number {
      return this[ABOUT].size;
    },
  },
  get: {
    value(this: PayloadList, index: number): unknown {
      const { label, size } = this[ABOUT];
      if (index >>> 0 === index && index < size) return valueAt(this, index);
      throw new RetickError('NoSuchElement', `${label} has no element ${index}: its size is ${size}.`);
    },
  },
  items: { value: items },
  toArray: {
    value(this: PayloadList): unknown[] {
      return Array.from(items.call(this), copyOf);
    },
  },
};

/** The structs of a payload are reused. Those in a list hold no arrays. */
function copyOf(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, copyOf(member)]));
}

/** The methods are not enumerable, so it still compares and prints as the array. */
export function asPayloadList(array: NumberArray | unknown[], label: string, isBool: boolean): object {
  const list = Array.isArray(array) ? array : extensibleView(array);
  return Object.defineProperties(
    Object.defineProperty(list, ABOUT, { value: { label, isBool, size: 0 } }),
    METHODS,
  );
}

export function setSize(list: object, size: number): void {
  (list as PayloadList)[ABOUT].size = size;
}
