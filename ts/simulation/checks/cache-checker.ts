import type { CacheEntry } from '../data/derived-cache.js';
import { computeStateHash } from '../state/state-hash.js';

/** A value's parts in order, each with its path. A typed array is one part, and is copied. */
type Outline = [path: string, part: unknown][];

/** The sync test's check of caches: a value that is reused must be the one that would be computed now. */
export class CacheChecker {
  private readonly checked = new Set<CacheEntry>();

  constructor(private readonly state: ArrayBuffer) {}

  /** A value is checked on its first reuse by each system, since a loop may ask for it a thousand times. */
  nextSystem(): void {
    this.checked.clear();
  }

  /** Says what is wrong, if anything is. */
  check(name: string, entry: CacheEntry, compute: () => unknown): string | undefined {
    if (this.checked.has(entry)) return undefined;
    this.checked.add(entry);
    // Outlined first, in case `compute` fills the same buffer again.
    const kept = outline(entry.value);
    const hash = computeStateHash(this.state);
    const fresh = outline(compute());
    if (computeStateHash(this.state) !== hash)
      return `${name}.compute changes the state or draws a random number, but clients call it at different times.`;
    const difference = firstDifference(kept, fresh);
    if (difference === undefined) return undefined;
    const call = `${name}.get(${entry.args.map((arg) => (typeof arg === 'object' ? '[…]' : JSON.stringify(arg))).join(', ')})`;
    return `${call} reused its value of tick ${entry.tick}, but ${difference}. Its key misses something that it depends on, or the value has been changed.`;
  }
}

function outline(value: unknown, path = 'value', parts: Outline = [], seen = new Set<object>()): Outline {
  if (typeof value !== 'object' || value === null) {
    parts.push([path, typeof value === 'function' ? 'a function' : value]);
  } else if (ArrayBuffer.isView(value) && 'length' in value) {
    parts.push([path, Array.from(value as Uint8Array)]);
  } else if (!seen.has(value)) {
    seen.add(value);
    const members = value instanceof Map || value instanceof Set ? [...(value as Set<unknown>)] : value;
    const entries = Object.entries(members);
    parts.push([`the size of ${path}`, entries.length]);
    for (const [key, member] of entries)
      outline(member, Array.isArray(members) ? `${path}[${key}]` : `${path}.${key}`, parts, seen);
  }
  return parts;
}

function firstDifference(kept: Outline, fresh: Outline): string | undefined {
  const differs = (path: string, old: unknown, now: unknown): string =>
    `${path} is ${String(old)} there and ${String(now)} now`;
  for (const [index, [path, old]] of kept.entries()) {
    const [freshPath, now] = fresh.at(index) ?? [];
    if (path !== freshPath || Array.isArray(old) !== Array.isArray(now))
      return `${path} has another shape now`;
    if (Array.isArray(old) && Array.isArray(now)) {
      if (old.length !== now.length) return differs(`${path}.length`, old.length, now.length);
      const at = old.findIndex((element, i) => !Object.is(element, now[i]));
      if (at >= 0) return differs(`${path}[${at}]`, old[at], now[at]);
    } else if (!Object.is(old, now)) {
      return differs(path, old, now);
    }
  }
  return undefined;
}
