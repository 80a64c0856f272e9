import type { ScalarType } from '../schema/model.js';

const ARRAY_TYPES = {
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
  fix16: Int32Array,
  bool: Uint8Array,
} as const;

export type NumberType = keyof typeof ARRAY_TYPES;
export type NumberArray =
  Int8Array | Int16Array | Int32Array | Uint8Array | Uint16Array | Uint32Array | Float32Array | Float64Array;

export function isReference(type: ScalarType): type is 'entity' | 'owned' {
  return type === 'entity' || type === 'owned';
}

export function newArray(type: NumberType, length: number): NumberArray {
  return new ARRAY_TYPES[type](length);
}

export function viewArray(
  type: NumberType,
  buffer: ArrayBuffer,
  address: number,
  length: number,
): NumberArray {
  return new ARRAY_TYPES[type](buffer, address, length);
}

/** WebAssembly would turn `undefined`, NaN or 0.5 into row 0, which is somebody else's. */
export function asRow(entity: number): number {
  return (entity | 0) === entity ? entity : -1;
}

const ownShapes = new Map<unknown, new () => object>();

/**
 * An ordinary typed array, but with a hidden shape of its own, to be given more properties. If that began from the
 * common shape, V8 would check the shape of every column of its type on each use.
 */
function ownShapeView(Kind: unknown, buffer: ArrayBufferLike, address: number, length: number): NumberArray {
  const Base = Kind as new () => object;
  let Shape = ownShapes.get(Kind);
  if (!Shape) ownShapes.set(Kind, (Shape = class extends Base {}));
  // With `new Shape`, Node 20 gives up optimising any function that this is inlined into.
  const view: unknown = Reflect.construct(Base, [buffer, address, length], Shape);
  return Object.setPrototypeOf(view, Base.prototype as object) as NumberArray;
}

/** The same elements, in an array that may be given more properties. */
export function extensibleView(array: NumberArray): NumberArray {
  return ownShapeView(array.constructor, array.buffer, array.byteOffset, array.length);
}

function listView(buffer: ArrayBuffer, address: number, length: number): Int32Array {
  return ownShapeView(Int32Array, buffer, address, length) as Int32Array;
}

const CACHED_LENGTHS = 64;

/** The first rows of a list in linear memory. It keeps recent views, so that a steady tick makes no new one. */
export class RowList {
  private readonly views: Int32Array[];

  constructor(
    private readonly buffer: ArrayBuffer,
    readonly address: number,
  ) {
    this.views = new Array<Int32Array>(CACHED_LENGTHS).fill(listView(buffer, address, 0));
  }

  take(length: number): Int32Array {
    const slot = length % CACHED_LENGTHS;
    if (this.views[slot].length !== length) this.views[slot] = listView(this.buffer, this.address, length);
    return this.views[slot];
  }
}
