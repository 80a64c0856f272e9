import { quote } from '../../../schema/problems.js';
import type { Color } from '../../simulation/maps/art.js';
import { UserError } from '../user-error.js';
import { MAX_MAGNITUDE } from './limits.js';

export type Fields = Readonly<Record<string, unknown>>;

export interface SourceFile {
  readonly path: string;
  /** Its folder from the map's, as the files spell it, and so the same on every machine. */
  readonly folder: string;
  /** Told of each entry that is read from it. */
  readonly inspect?: (entry: Entry) => void;
}

const NUMBER = /^\s*[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?\s*$/i;
const FLAGS = new Map<unknown, boolean>([
  ...[true, 'true', '1', 1].map((value) => [value, true] as const),
  ...[false, 'false', '0', 0].map((value) => [value, false] as const),
]);

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A map, a layer, an object or the like, under the names of Tiled's JSON. From XML, its values are text. */
export class Entry {
  private children: Map<string, Entry> | undefined;

  constructor(
    readonly fields: Fields,
    readonly file: SourceFile,
    /** As in `layer "Ground", object 4`. */
    private readonly place = '',
  ) {
    file.inspect?.(this);
  }

  describe(problem: string): string {
    return `${this.file.path}: ${this.place && `${this.place}: `}${problem}`;
  }

  refuse(problem: string): never {
    throw new UserError(this.describe(problem));
  }

  has(key: string): boolean {
    return this.fields[key] !== undefined;
  }

  text(key: string, fallback = ''): string {
    const value = this.fields[key] ?? fallback;
    return typeof value === 'string' ? value : this.expected(key, 'text');
  }

  flag(key: string, fallback = false): boolean {
    return FLAGS.get(this.has(key) ? this.fields[key] : fallback) ?? this.expected(key, 'true or false');
  }

  number(key: string, fallback?: number): number {
    const value = this.has(key) ? this.fields[key] : fallback;
    const number = typeof value === 'string' && NUMBER.test(value) ? Number(value) : value;
    return typeof number === 'number' && Number.isFinite(number) ? number : this.expected(key, 'a number');
  }

  integer(key: string, min: number, max: number, fallback?: number): number {
    const value = this.number(key, fallback);
    const fits = Number.isInteger(value) && value >= min && value <= max;
    return fits ? value + 0 : this.expected(key, `a whole number from ${min} to ${max}`);
  }

  /** A position, a size or an angle. Tiled gives a fraction 6 digits in XML and 15 in JSON, so both keep 6. */
  measure(key: string, fallback = 0): number {
    const value = this.number(key, fallback);
    if (Math.abs(value) > MAX_MAGNITUDE) this.expected(key, `within ${MAX_MAGNITUDE} of zero`);
    return Number.isInteger(value) ? value + 0 : Number(value.toPrecision(6));
  }

  /** One of `choices`, and by default the first. */
  choice<const Choice extends string>(key: string, choices: readonly Choice[]): Choice {
    const value = this.text(key) || choices[0];
    if (choices.includes(value as Choice)) return value as Choice;
    const supported = choices.filter(Boolean).join(', ');
    return this.refuse(`The ${key} ${quote(value)} is not supported. Retick reads: ${supported}.`);
  }

  color(key: string): Color | undefined {
    if (this.text(key) === '') return undefined;
    const [, alpha = 'ff', rgb] =
      /^#?([\da-f]{2})?([\da-f]{6})$/i.exec(this.text(key)) ?? this.expected(key, '#RRGGBB or #AARRGGBB');
    return { rgb: parseInt(rgb, 16), alpha: parseInt(alpha, 16) / 255 };
  }

  /** The same entry each time, so that what is worked out from a template's object can be kept. */
  child(key: string): Entry | undefined {
    if (!this.has(key)) return undefined;
    const child = this.children?.get(key) ?? this.inner(this.fields[key], key);
    (this.children ??= new Map()).set(key, child);
    return child;
  }

  /** `noun` and a name or an id say which of them an error is about. */
  list(key: string, noun: string): Entry[] {
    const items = this.fields[key] ?? [];
    if (!Array.isArray(items)) this.expected(key, 'a list, as it is since Tiled 1.2');
    return items.map((item: unknown) => this.item(item, noun));
  }

  item(fields: unknown, noun: string): Entry {
    const { id, name } = isFields(fields) ? fields : ({} as Fields);
    const hasId = noun !== 'layer' && (typeof id === 'number' || typeof id === 'string');
    const label = [noun, hasId && Number(id), typeof name === 'string' && name !== '' && quote(name)];
    return this.inner(fields, label.filter((part) => part !== false).join(' '));
  }

  private inner(fields: unknown, label: string): Entry {
    if (!isFields(fields)) this.refuse(`Its ${label} is not as Tiled writes one.`);
    return new Entry(fields, this.file, this.place ? `${this.place}, ${label}` : label);
  }

  private expected(key: string, what: string): never {
    const value = this.fields[key];
    if (value === undefined) this.refuse(`It has no "${key}".`);
    const shown = typeof value === 'object' ? '' : `, not ${quote(`${value as string}`)}`;
    return this.refuse(`Its "${key}" must be ${what}${shown}.`);
  }
}
