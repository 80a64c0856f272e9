import type { ScalarType } from '../../schema/model.js';
import { asRow, isReference, SCALAR_TYPES, viewArray, type NumberArray } from '../columns.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';

/** In place of a tick: the arena as it is now. */
export const LIVE = -1;

/** `rt_plane_role`. */
const ROLES = [
  'field',
  'tick',
  'prng',
  'extents',
  'players',
  'heap',
  'alive',
  'versions',
  'stamps',
  'strong',
  'owners',
  'retains',
  'presence',
  'length',
] as const;

export interface Plane {
  readonly role: (typeof ROLES)[number];
  readonly record: number;
  readonly field: number;
  readonly type: ScalarType;
  /** Elements in one row. */
  readonly length: number;
  readonly values: NumberArray | BigUint64Array;
}

/** `element` counts from the start of the plane. */
export interface PlaneElement {
  readonly plane: number;
  readonly element: number;
  readonly bit: number;
}

export function formatHash(hash: bigint): string {
  return BigInt.asUintN(64, hash).toString(16).padStart(16, '0');
}

/** `retick/state.h`. */
export class CoreState {
  readonly planeCount: number;
  /** The start of the export buffer, as long as the last array that was filled from it. */
  private exportWindow: Uint8Array = new Uint8Array(0);

  constructor(private readonly core: Core) {
    this.planeCount = core.exports.rt_plane_count(core.world);
  }

  get historyBytesTouched(): number {
    return this.core.exports.rt_history_bytes_touched(this.core.world);
  }

  plane(index: number): Plane {
    const { exports, world, words, buffer } = this.core;
    const at = exports.rt_plane_describe(world, index) / 4;
    const [role, record, field, typeNumber, length, rowCount] = words.subarray(at, at + 6);
    const type = SCALAR_TYPES[typeNumber];
    const address = exports.rt_plane_data(world, index);
    const values = isReference(type)
      ? new BigUint64Array(buffer, address, rowCount * length)
      : viewArray(type, buffer, address, rowCount * length);
    return { role: ROLES[role], record, field, type, length, values };
  }

  hash(tick: number): bigint {
    return this.core.exports.rt_state_hash(this.core.world, this.held(tick));
  }

  /** Writes the low and then the high word of a tick's hash, without making a bigint. */
  copyHash(tick: number, out: Uint32Array, at: number): void {
    const { exports, world, staging, words } = this.core;
    exports.rt_state_hash_to(world, this.held(tick), staging);
    out[at] = words[staging / 4];
    out[at + 1] = words[staging / 4 + 1];
  }

  digest(tick: number, plane: number): bigint {
    return this.core.exports.rt_plane_digest(this.core.world, this.held(tick), plane);
  }

  /** The bytes are valid until the next export, load or hash. */
  export(tick: number): Uint8Array {
    const { exports, world, buffer } = this.core;
    const length = exports.rt_state_export(world, this.held(tick));
    return new Uint8Array(buffer, exports.rt_state_buffer(world), length);
  }

  /** Gives the state's length, and copies the state if it fits. What follows it in `out` is undefined. */
  exportInto(tick: number, out: Uint8Array): number {
    const { exports, world, buffer } = this.core;
    const length = exports.rt_state_export(world, this.held(tick));
    if (length > out.length) return length;
    const windowBytes = Math.min(out.length, exports.rt_state_buffer_bytes(world));
    if (this.exportWindow.length !== windowBytes) {
      this.exportWindow = new Uint8Array(buffer, exports.rt_state_buffer(world), windowBytes);
    }
    out.set(this.exportWindow);
    return length;
  }

  load(bytes: Uint8Array, anyHeap: boolean): void {
    const { exports, world } = this.core;
    const address = exports.rt_state_buffer(world);
    // No state of this world fills the buffer, so the core refuses a longer one by what it sees of it.
    const fitting = bytes.subarray(0, exports.rt_state_buffer_bytes(world));
    this.core.bytes.set(fitting, address);
    const code = exports.rt_state_load(world, address, fitting.length, Number(anyHeap));
    if (code !== 0) throw this.core.error(code, 'Cannot load the state');
  }

  findNonFinite(): PlaneElement | undefined {
    return this.place(this.core.exports.rt_find_non_finite(this.core.world));
  }

  findStrayWrite(): PlaneElement | undefined {
    return this.place(this.core.exports.rt_find_stray_write(this.core.world));
  }

  findUnsavedWrite(undeclaredOnly: boolean): PlaneElement | undefined {
    return this.place(this.core.exports.rt_find_unsaved_write(this.core.world, Number(undeclaredOnly)));
  }

  private place(address: number): PlaneElement | undefined {
    if (address === 0) return undefined;
    const [plane, element, bit] = this.core.words.subarray(address / 4, address / 4 + 3);
    return { plane, element, bit };
  }

  private held(tick: number): number {
    if (tick === LIVE || this.core.exports.rt_history_holds(this.core.world, asRow(tick))) return tick;
    throw new RetickError(
      'NotInHistory',
      `Tick ${tick} is not in history, which holds the verified tick and those after it.`,
    );
  }
}
