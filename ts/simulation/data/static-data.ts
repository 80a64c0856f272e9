import { RetickError } from '../../../bindings/errors.js';
import { WorldService } from '../world/world.js';
import { DataStore } from './data-store.js';

type Writers = 'set' | 'fill' | 'sort' | 'reverse' | 'copyWithin' | 'subarray' | 'buffer' | number;

/** A value with no means to change it, at any depth. */
export type Frozen<T> = T extends ArrayBufferView & ArrayLike<number>
  ? Readonly<Omit<T, Writers>> & {
      readonly [index: number]: number;
      subarray(begin?: number, end?: number): Frozen<T>;
    }
  : T extends object
    ? { readonly [Key in keyof T]: Frozen<T[Key]> }
    : T;

/** The game's `data` and the room's, which no tick changes. Give it their type: `StaticData<typeof data>`. */
export class StaticData<Items extends object = Record<string, unknown>> extends WorldService {
  private readonly items = this.world.get(DataStore).items;

  /** The same object on every call, so a constructor may keep it. */
  get<Name extends keyof Items & string>(name: Name): Frozen<Exclude<Items[Name], undefined>> {
    const item = this.items.get(name);
    if (item !== undefined) return item as Frozen<Exclude<Items[Name], undefined>>;
    const known = [...this.items.keys()].join(', ') || 'none';
    throw new RetickError(
      'NoSuchData',
      `There is no data item ${JSON.stringify(name)}. This match has: ${known}.`,
    );
  }

  /** For an item that only some rooms supply. */
  has(name: keyof Items & string): boolean {
    return this.items.has(name);
  }
}
