import type { ScalarType } from '../../schema/model.js';
import {
  rt_error,
  RT_LIVE,
  rt_place,
  rt_plane_info,
  rt_plane_role,
  rt_state_header,
  rt_type,
} from '../../wasm/abi.generated.js';
import { asRow, isReference, viewArray, type NumberArray } from '../columns.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import { nameIn, wordsOf } from '../memory.js';

/** In place of a tick: the arena as it is now. */
export const LIVE = RT_LIVE | 0;

export interface Plane {
  readonly role: keyof typeof rt_plane_role;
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

const CHECKSUM_BYTES = 8;

/** `retick/state.h`. */
export class CoreState {
  readonly planeCount: number;
  /** The start of the export buffer, as long as the last array that was filled from it. */
  private exportWindow: Uint8Array = new Uint8Array(0);
  private setupHeap: Uint8Array = new Uint8Array(0);

  constructor(private readonly core: Core) {
    this.planeCount = core.exports.rt_plane_count(core.world);
  }

  static isHeapOptional(state: Uint8Array): boolean {
    return state[rt_state_header.heap_optional_u32] === 1;
  }

  /** The live state, marked so that a world whose state outside the schema has another size keeps what its setup made. */
  exportWithOptionalHeap(): Uint8Array {
    const bytes = this.export(LIVE);
    this.core.exports.rt_state_mark_heap_optional(this.core.world, bytes.length);
    return bytes.slice();
  }

  /** Call it as setup ends. */
  keepSetupHeap(): void {
    this.setupHeap = this.bytesOf('heap').slice();
  }

  /** The live bytes of a plane that every world has once. */
  bytesOf(role: 'players' | 'heap'): Uint8Array {
    const { values } = this.planesUpTo(role).pop() as Plane;
    return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  }

  /** A sound state of this world with other state outside the schema, as version 1, which has no checksum. */
  withHeap(state: Uint8Array, heap: Uint8Array): Uint8Array {
    const word = (offset: number): number =>
      new DataView(state.buffer, state.byteOffset).getUint32(offset, true);
    const before = this.planesUpTo('heap').slice(0, -1);
    const start = before.reduce(
      (at, { values }) => at + values.byteLength,
      rt_state_header.sizeof + 4 * word(rt_state_header.shard_count_u32),
    );
    const end = state.length - (word(rt_state_header.version_u32) > 1 ? CHECKSUM_BYTES : 0);
    const rest = state.subarray(start + word(rt_state_header.heap_bytes_u32), end);
    const result = new Uint8Array(start + heap.length + rest.length);
    result.set(state.subarray(0, start));
    result.set(heap, start);
    result.set(rest, start + heap.length);
    const header = new DataView(result.buffer);
    header.setUint32(rt_state_header.version_u32, 1, true);
    header.setUint32(rt_state_header.heap_bytes_u32, heap.length, true);
    header.setUint32(rt_state_header.heap_optional_u32, 0, true);
    return result;
  }

  get historyBytesTouched(): number {
    return this.core.exports.rt_history_bytes_touched(this.core.world);
  }

  plane(index: number): Plane {
    const { exports, world, buffer } = this.core;
    const word = wordsOf(buffer, exports.rt_plane_describe(world, index));
    const type = nameIn(rt_type, word(rt_plane_info.type_u32));
    const length = word(rt_plane_info.length_u32);
    const elements = word(rt_plane_info.row_count_u32) * length;
    const address = exports.rt_plane_data(world, index);
    return {
      role: nameIn(rt_plane_role, word(rt_plane_info.role_u32)),
      record: word(rt_plane_info.record_u32),
      field: word(rt_plane_info.field_u32),
      type,
      length,
      values: isReference(type)
        ? new BigUint64Array(buffer, address, elements)
        : viewArray(type, buffer, address, elements),
    };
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
    if (code === rt_error.errorStateSystems && CoreState.isHeapOptional(bytes))
      return this.load(this.withHeap(bytes, this.setupHeap), false);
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

  private planesUpTo(role: Plane['role']): Plane[] {
    const planes = [this.plane(0)];
    while (planes[planes.length - 1].role !== role) planes.push(this.plane(planes.length));
    return planes;
  }

  private place(address: number): PlaneElement | undefined {
    if (address === 0) return undefined;
    const word = wordsOf(this.core.buffer, address);
    return {
      plane: word(rt_place.plane_u32),
      element: word(rt_place.element_u32),
      bit: word(rt_place.bit_u32),
    };
  }

  private held(tick: number): number {
    if (tick === LIVE || this.core.exports.rt_history_holds(this.core.world, asRow(tick))) return tick;
    throw new RetickError(
      'NotInHistory',
      `Tick ${tick} is not in history, which holds the verified tick and those after it.`,
    );
  }
}
