// C can read only its own memory, so the typed arrays of a game's data are copied there.
import { type Pointer, rt_data_array, rt_type } from '../../wasm/abi.generated.js';
import type { Core } from '../core.js';
import { setWords } from '../memory.js';

export interface DataArray {
  readonly name: string;
  readonly values: ArrayBufferView & { readonly length: number; readonly [Symbol.toStringTag]: string };
}

const ALIGNMENT = 16;
/** At least what scratch adds to an allocation. */
const SLACK_BYTES = 64;
const MAX_UTF8_PER_UNIT = 3;

const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
const listBytes = (count: number): number => aligned((count + 1) * rt_data_array.sizeof);
const arrayBytes = ({ name, values }: DataArray): number =>
  aligned(values.byteLength + MAX_UTF8_PER_UNIT * name.length + 1);
const totalBytes = (arrays: readonly DataArray[]): number =>
  arrays.reduce((sum, array) => sum + arrayBytes(array), listBytes(arrays.length));

/** The scratch that `placeDataArrays` takes. */
export function dataArrayBytes(arrays: readonly DataArray[]): number {
  return arrays.length === 0 ? 0 : totalBytes(arrays) + SLACK_BYTES;
}

/** Gives the list for `rt_game_base`, and the bytes of each array's copy. */
export function placeDataArrays(
  core: Core,
  arrays: readonly DataArray[],
): { list: Pointer; copies: Uint8Array[] } {
  if (arrays.length === 0) return { list: 0, copies: [] };
  const list = core.allocScratch(totalBytes(arrays));
  const encoder = new TextEncoder();
  let next = list + listBytes(arrays.length);
  const copies = arrays.map((array, index) => {
    const { buffer, byteOffset, byteLength, length, [Symbol.toStringTag]: kind } = array.values;
    const copy = core.bytes.subarray(next, next + byteLength);
    copy.set(new Uint8Array(buffer, byteOffset, byteLength));
    core.bytes.set(encoder.encode(array.name), next + byteLength);
    setWords(core.buffer, list + index * rt_data_array.sizeof, {
      [rt_data_array.name_ptr]: next + byteLength,
      [rt_data_array.type_u32]: rt_type[kind.replace(/(Clamped)?Array$/, '').toLowerCase() as 'uint8'],
      [rt_data_array.length_u32]: length,
      [rt_data_array.values_ptr]: next,
    });
    next += arrayBytes(array);
    return copy;
  });
  return { list, copies };
}
