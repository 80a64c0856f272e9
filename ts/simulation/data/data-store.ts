import { ArrayGuard, type DecodedArray } from './array-guard.js';
import { decodeData } from './decoding.js';
import { describePath } from './encoding.js';
import type { DataHash, GameData } from './game-data.js';

/** One runner's own copy of its data. */
export class DataStore {
  readonly items: ReadonlyMap<string, unknown>;
  /** Of the game's own items that the match uses. */
  readonly hashes: readonly DataHash[];
  readonly arrays: DecodedArray[] = [];
  readonly guard = new ArrayGuard();

  /** The items of `roomData`, which is encoded, take the place of the game's. */
  constructor(
    game: GameData,
    readonly roomData: Uint8Array | undefined,
  ) {
    const fromRoom = roomData ? this.copy(roomData, {}) : {};
    this.items = new Map(Object.entries({ ...this.copy(game.bytes, fromRoom), ...fromRoom }));
    this.hashes = game.hashes.filter(({ name }) => !Object.hasOwn(fromRoom, name));
  }

  private copy(bytes: Uint8Array, replaced: object): object {
    return decodeData(bytes, (values, path, offset) => {
      if (Object.hasOwn(replaced, path[0])) return;
      const name = describePath(path).slice('data.'.length);
      const array = { name, values, original: bytes.subarray(offset, offset + values.byteLength) };
      this.arrays.push(array);
      this.guard.add(array, new Uint8Array(values.buffer));
    });
  }
}
