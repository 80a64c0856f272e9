import type { Described, MapProperties, MapValue } from '../../simulation/maps/model.js';
import { isFields, type Entry } from './entry.js';
import { fromMapFolder, type MapFiles } from './files.js';
import { MAX_NESTING } from './limits.js';
import type { Classes, Usage } from './project-classes.js';

const TYPES = ['string', 'int', 'float', 'bool', 'color', 'file', 'object', 'class', 'list'] as const;

/** Tiled 1.9 wrote the class of a tile or an object as `class`. Every other version writes `type`. */
export function classOf(entry: Entry, usage: Usage): string {
  return entry.text('class') || (usage === 'object' || usage === 'tile' ? entry.text('type') : '');
}

/** Tiled's JSON keeps 15 digits, and its XML may keep 17. */
const rounded = (value: number): number =>
  Number.isInteger(value) ? value + 0 : Number(value.toPrecision(15));

/** A class inside a class keeps the defaults of the members that are not given. */
function merged(defaults: MapProperties, given: MapProperties): MapProperties {
  const members = Object.entries(given).map(([name, value]) => {
    const under = Object.hasOwn(defaults, name) ? defaults[name] : undefined;
    return [name, isFields(under) && isFields(value) ? merged(under, value) : value];
  });
  return { ...defaults, ...(Object.fromEntries(members) as MapProperties) };
}

/** How far in a value is. JSON gives no types to the members of a class, so XML's may not count either. */
interface Nesting {
  readonly depth: number;
  readonly isInClass: boolean;
  /** Directly, with no list between. */
  readonly isMember: boolean;
}

const TOP: Nesting = { depth: 0, isInClass: false, isMember: false };

export class PropertyReader {
  private readonly owned = new Map<Entry, MapProperties>();
  private readonly defaults = new Map<readonly Entry[], MapProperties>();

  constructor(
    private readonly files: MapFiles,
    private readonly classes: Classes,
  ) {}

  /** The class and properties of the last entry, which inherits from those before it, and they from the class. */
  described(usage: Usage, entries: readonly Entry[], className?: string): Described {
    const last = entries[entries.length - 1];
    const name = className ?? classOf(last, usage);
    const sources = [this.defaultsOf(usage, name, TOP), ...entries.map((entry) => this.own(entry))];
    const pairs = sources.flatMap((source) => Object.entries(source));
    this.files.spend('properties and coordinates', pairs.length, last);
    return { class: name, properties: Object.fromEntries(pairs) };
  }

  private own(entry: Entry): MapProperties {
    const properties = this.owned.get(entry) ?? this.record(entry.list('properties', 'property'), TOP);
    this.owned.set(entry, properties);
    return properties;
  }

  private defaultsOf(usage: Usage, name: string, nesting: Nesting): MapProperties {
    const members = this.classes.get(`${usage} ${name}`);
    if (!members) return {};
    const defaults = this.defaults.get(members) ?? this.record(members, { ...TOP, depth: nesting.depth });
    this.defaults.set(members, defaults);
    return defaults;
  }

  private record(properties: readonly Entry[], nesting: Nesting): MapProperties {
    return Object.fromEntries(properties.map((entry) => [entry.text('name'), this.value(entry, nesting)]));
  }

  private value(entry: Entry, nesting: Nesting): MapValue {
    if (nesting.depth > MAX_NESTING) entry.refuse(`Properties may nest ${MAX_NESTING} deep.`);
    switch (entry.choice('type', TYPES)) {
      case 'string':
      case 'color':
        return entry.text('value');
      case 'file':
        if (nesting.isInClass || entry.text('value') === '') return entry.text('value');
        return fromMapFolder(entry.file, entry.text('value'));
      case 'int':
      case 'object':
        return entry.integer('value', Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER, 0);
      case 'float':
        return rounded(entry.number('value', 0));
      case 'bool':
        return entry.flag('value');
      case 'list':
        return entry
          .list('value', 'item')
          .map((item) => this.value(item, { ...nesting, depth: nesting.depth + 1, isMember: false }));
      case 'class':
        return this.instance(entry, nesting);
    }
  }

  private instance(entry: Entry, { depth, isMember }: Nesting): MapProperties {
    const inner = { depth: depth + 1, isInClass: true, isMember: true };
    const { value } = entry.fields;
    const members = isFields(value)
      ? Object.entries(value).map(([name, member]) =>
          entry.item({ name, type: typeOf(member), value: member }, 'member'),
        )
      : entry.list('value', 'member');
    const given = this.record(members, inner);
    if (isMember) return given;
    // A map spells it one way, and a project the other.
    const defaults = this.defaultsOf(
      'property',
      entry.text('propertytype') || entry.text('propertyType'),
      inner,
    );
    this.files.spend('properties and coordinates', Object.keys(defaults).length, entry);
    return merged(defaults, given);
  }
}

function typeOf(member: unknown): (typeof TYPES)[number] {
  if (typeof member === 'number') return 'float';
  if (typeof member === 'boolean') return 'bool';
  if (Array.isArray(member)) return 'list';
  return isFields(member) ? 'class' : 'string';
}
