import { formatCount } from '../limits.js';
import { Problems, quote } from '../problems.js';
import { suggest } from '../suggest.js';
import type { Entry, Value } from '../yaml/tree.js';

export type Options<Key extends string> = Partial<Record<Key, Entry>>;

/** Reads YAML values as the shapes a schema is made of. A misfit is reported, and reads as absent. */
export class Reader extends Problems {
  entries({ key, value }: Entry, example: string): readonly Entry[] {
    if (value.kind === 'map') return value.entries;
    if (value.kind !== 'empty') {
      this.add(
        value,
        `${quote(key)} must be a map, not ${describe(value)}.`,
        `Write, for example, "${example}".`,
      );
    }
    return [];
  }

  options<Key extends string>(entries: readonly Entry[], keys: readonly Key[], where: string): Options<Key> {
    const options: Options<Key> = {};
    for (const entry of entries) {
      const key = keys.find((known) => known === entry.key);
      if (key === undefined)
        this.add(entry, `Unknown key ${quote(entry.key)} ${where}.`, () => keyHint(entry.key, keys));
      else options[key] = entry;
    }
    return options;
  }

  boolean(entry: Entry | undefined): boolean | undefined {
    if (!entry) return undefined;
    const { key, value } = entry;
    if (value.kind === 'scalar' && typeof value.value === 'boolean') return value.value;
    this.add(value, `${quote(key)} cannot be ${describe(value)}.`, 'Write true or false, without quotes.');
    return undefined;
  }

  choice<Choice extends string>(entry: Entry | undefined, choices: readonly Choice[]): Choice | undefined {
    if (!entry) return undefined;
    const { key, value } = entry;
    const choice = choices.find((known) => known === textOf(value));
    if (choice === undefined) {
      this.add(value, `${quote(key)} cannot be ${describe(value)}.`, suggest(textOf(value), choices));
    }
    return choice;
  }

  count(entry: Entry | undefined, limit: number): number | undefined {
    if (!entry) return undefined;
    const { key, value } = entry;
    const count = value.kind === 'scalar' ? value.value : undefined;
    if (typeof count === 'number' && Number.isInteger(count) && count >= 1 && count <= limit) return count;
    const hint = `Write a whole number from 1 to ${formatCount(limit)}.`;
    this.add(value, `${quote(key)} cannot be ${describe(value)}.`, hint);
    return undefined;
  }
}

export function textOf(value: Value | undefined): string {
  return value?.kind === 'scalar' ? value.text : '';
}

export function describe(value: Value): string {
  if (value.kind === 'scalar') return quote(value.text);
  return value.kind === 'empty' ? 'empty' : `a ${value.kind}`;
}

function keyHint(key: string, keys: readonly string[]): string {
  return key.includes(':') ? 'Put a space after the colon.' : suggest(key, keys);
}

/** Drops the members that are `undefined`, so that a model equals its own JSON. */
export function compact<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;
}
