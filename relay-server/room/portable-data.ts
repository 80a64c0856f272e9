import { isDeepStrictEqual } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import type { RoomFacts } from './room-record.js';

/**
 * What of `ctx.data` can be stored, and the keys whose values would not arrive as they are. An instance of a
 * class arrives as a plain object. A value that holds a function is left out, so that the match still has a copy.
 */
export function sift(data: RoomFacts['data']): { portable: RoomFacts['data']; immovable: string[] } {
  const altered: PropertyKey[] = [];
  const lost: PropertyKey[] = [];
  for (const key of Reflect.ownKeys(data)) {
    try {
      const entry = { [key]: Reflect.get(data, key) as unknown };
      if (!isDeepStrictEqual(deserialize(serialize(entry)), entry)) altered.push(key);
    } catch {
      lost.push(key);
    }
  }
  const kept = Object.keys(data).filter((key) => !lost.includes(key));
  const portable = lost.length === 0 ? data : Object.fromEntries(kept.map((key) => [key, data[key]]));
  return { portable, immovable: [...altered, ...lost].map(String) };
}
