/** A checked `ecs.yaml` as plain JSON. The runtime, the relay and the emitters all read this form. */
export interface Schema {
  readonly projectName?: string;
  /** 16 hex digits over every name, type and option that decides state or the wire. */
  readonly hash: string;
  /** The physics that runs in each tick, and whose records come first. Absent for none. */
  readonly simulationType?: (typeof SIMULATION_TYPES)[number];
  /** Each is absent if there are none. A record has the fields of its structs already, so those only name types. */
  readonly enums?: readonly EnumSchema[];
  readonly structs?: readonly RecordSchema[];
  readonly components: readonly ComponentSchema[];
  readonly singletons: readonly RecordSchema[];
  readonly playerResources: readonly RecordSchema[];
  /** Each is absent if there are none, so that such a schema is stored as it always was. */
  readonly tables?: readonly TableSchema[];
  readonly grids?: readonly GridSchema[];
  readonly inputs: readonly InputSchema[];
  readonly signals: readonly SignalSchema[];
  readonly filters: readonly FilterSchema[];
}

export const SIMULATION_TYPES = ['physics2d', 'physics3d'] as const;

/** Bytes per element. The order is that of `rt_type` in the C core. */
export const TYPE_BYTES = {
  int8: 1,
  int16: 2,
  int32: 4,
  uint8: 1,
  uint16: 2,
  uint32: 4,
  float32: 4,
  float64: 8,
  fix16: 4,
  bool: 1,
  entity: 8,
  owned: 8,
} as const;

export type ScalarType = keyof typeof TYPE_BYTES;

/** A member is stored as its place, in a `uint8`. */
export interface EnumSchema {
  readonly name: string;
  readonly members: readonly string[];
}

/** Numbers here are as stored: `fix16` is raw Q16.16, and `bool` is 0 or 1. */
export interface FieldSchema {
  /** A struct is a field for each of its numbers, named as in `position.x`. */
  readonly name: string;
  readonly type: ScalarType;
  /** The N of `T[N]`, times that of each array of structs around it; absent for a single value. */
  readonly length?: number;
  readonly enum?: { readonly name: string; readonly size: number };
  /** The structs that hold the field, the outermost first. Of a list of them, the last field is the `variable` one. */
  readonly within?: readonly { readonly struct: string; readonly length?: number }[];
  /** Set on a member of a struct that is itself a `T[N]`. */
  readonly isArray?: true;
  /** One value for every element, or one each. */
  readonly default?: number | readonly number[];
  /** The range that an input field is clamped to. */
  readonly min?: number;
  readonly max?: number;
  /** Set on a list, string or optional value: how much of the field is in use is kept in `countField`. */
  readonly variable?: {
    readonly kind: 'list' | 'string' | 'option';
    readonly countField: string;
    /** TypeScript reads the string as a string, and not as its bytes. That is not in the hash. */
    readonly text?: true;
    /** A payload's `list<T>`: TypeScript reads only the elements in use. That is not in the hash either. */
    readonly exact?: true;
  };
  /** Set on a `list<T>` or a `map<T>`. The field itself is the count of each row's elements. */
  readonly collection?: Collection;
  /** When the GPU mirror uploads the field; absent if it stays on the CPU. */
  readonly gpu?: (typeof GPU_MODES)[number];
  /** How the field reaches replica clients; absent if it does not. A count travels with its variable field. */
  readonly replicate?: Replication;
  /** Names that the field may have in a snapshot. */
  readonly renamedFrom?: readonly string[];
}

export interface Collection {
  readonly kind: 'list' | 'map';
  /** The most elements in all rows together. Like a table's, it is not in the hash. */
  readonly reserve: number;
  /** Of one element: a map's `key`, and then `value`, or one such as `value.x` for each number of a struct. */
  readonly fields: readonly FieldSchema[];
}

export const GPU_MODES = ['dirtyTracked', 'once'] as const;
export const ENCODINGS = ['pod', 'serialized', 'gpuHandle', 'deltaCompressed', 'opaque'] as const;
export const STATE_CONDITIONS = [
  'always',
  'ownerOnly',
  'skipOwner',
  'simulatedOnly',
  'autonomousOnly',
  'initialOnly',
  'serverAuthority',
  'clientAuthority',
  'multicast',
] as const;
export const EVENT_CONDITIONS = ['multicast', 'serverToClient', 'clientToServer'] as const;
export const OWNERS = ['server', 'client', 'shared'] as const;
export const PROPERTY_OWNERS = ['player', 'room'] as const;
export const DELIVERIES = ['reliableOrdered', 'unreliable'] as const;

export interface Replication {
  readonly encoding: (typeof ENCODINGS)[number];
  readonly condition: (typeof STATE_CONDITIONS)[number];
  /** Who may write the field; absent for the server alone. */
  readonly owner?: (typeof OWNERS)[number];
  /** With the `opaque` encoding: the most bytes that the game's encoder may produce. */
  readonly maxBytes?: number;
}

/** A component field with the `event` encoding. It takes no room in state, so it is not among the `fields`. */
export interface EventSchema {
  readonly name: string;
  /** The signal whose fields are the event's payload. */
  readonly signal: string;
  readonly condition: (typeof EVENT_CONDITIONS)[number];
  readonly delivery: (typeof DELIVERIES)[number];
}

export interface RecordSchema {
  readonly name: string;
  readonly fields: readonly FieldSchema[];
  /** Physics keeps it for itself, so generated code does not show its fields. */
  readonly internal?: true;
  /** Names that the record may have in a snapshot. */
  readonly renamedFrom?: readonly string[];
}

export interface ComponentSchema extends RecordSchema {
  readonly tracked?: boolean;
  /** The fields marked for the GPU share one interleaved buffer; absent for a buffer each. */
  readonly gpuLayout?: 'packed';
  readonly events?: readonly EventSchema[];
  /** Which replica clients see a component that has no fields; absent if none do. */
  readonly tagCondition?: Replication['condition'];
}

export interface TableSchema extends RecordSchema {
  /** The most rows that it can hold. It is not in the hash, so that stored states outlive a change to it. */
  readonly reserve: number;
  /** Set if it holds the bytes of an outside state. `library` is as in `market@2.1`. */
  readonly outside?: { readonly library?: string };
  /** Set if it holds the recent past of some entities. */
  readonly rewind?: RewindSchema;
}

/** Its fields are named as in `Position.x`. The angles and `teleports` are among them. */
export interface RewindSchema {
  readonly filter: string;
  readonly fields: readonly string[];
  readonly angles: readonly string[];
  readonly teleports?: string;
  readonly maxMs: number;
}

/** A name, and a version that can be part of a field's name. */
export const LIBRARY = /^@?[\w./-]{1,100}@([0-9A-Za-z][0-9A-Za-z.-]{0,40})$/;

/** The core keeps the elements of a list or map field as a table, named as in `Unit.path[]` or `Unit.stock{}`. */
export interface PoolSchema extends TableSchema {
  /** The numbers of the record and the field. */
  readonly owner: { readonly record: number; readonly field: number };
}

/** Each field is a layer, with one value for each cell. */
export interface GridSchema extends RecordSchema {
  readonly width: number;
  readonly height: number;
}

export interface InputSchema extends RecordSchema {
  readonly held: boolean;
  readonly from: 'player' | 'server';
  /** Set if its last field is `seenAt`, the moment that its sender's screen showed. */
  readonly seen?: true;
  /** Whose properties the input carries. A player's begin with the field `slot`. */
  readonly properties?: (typeof PROPERTY_OWNERS)[number];
}

export interface SignalSchema extends RecordSchema {
  /** The fields that tell one event from another, in field order and with their counts; absent if all do. */
  readonly identity?: readonly string[];
  /** Whether replicas get it even if it names no entity, or never; absent if they get it with what it names. */
  readonly replicate?: boolean;
}

export interface FilterSchema {
  readonly name: string;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

/** The records that hold state, each at its number in the core. */
export function stateRecords(schema: Schema): readonly RecordSchema[] {
  const { components, singletons, playerResources, tables = [], grids = [] } = schema;
  return [...components, ...singletons, ...playerResources, ...tables, ...poolsOf(schema), ...grids];
}

export function poolsOf({ components, singletons, playerResources }: Schema): PoolSchema[] {
  return [...components, ...singletons, ...playerResources].flatMap((owner, record) =>
    owner.fields.flatMap((counts, field) => {
      if (!counts.collection) return [];
      const { kind, reserve, fields } = counts.collection;
      const [name, ...renamedFrom] = namesOf(owner).flatMap((outer) =>
        namesOf(counts).map((inner) => `${outer}.${inner}${kind === 'map' ? '{}' : '[]'}`),
      );
      return { name, renamedFrom, fields, reserve, owner: { record, field } };
    }),
  );
}

export function isPool(record: RecordSchema): record is PoolSchema {
  return 'owner' in record;
}

export function isGrid(record: RecordSchema): record is GridSchema {
  return 'width' in record;
}

export function isOutside(
  record: RecordSchema,
): record is TableSchema & Required<Pick<TableSchema, 'outside'>> {
  return 'outside' in record;
}

/** Those of the tables, and then those of the pools. */
export function reservesOf(schema: Schema): number[] {
  return [...(schema.tables ?? []), ...poolsOf(schema)].map(({ reserve }) => reserve);
}

/** The present name, and then the former ones. */
export function namesOf({ name, renamedFrom = [] }: RecordSchema | FieldSchema): string[] {
  return [name, ...renamedFrom];
}

/** The name of a pool or of one of its fields as the schema has it: `Unit.path.x` for `Unit.path[].value.x`. */
export function declaredName(name: string): string {
  return name.replace(/(\[\]|\{\})(\.value|\.key)?/, '');
}

/** What reports call a field of a list's elements: `path`, `path.x` or `stock.$key`. */
export function elementName(list: string, { name }: Pick<FieldSchema, 'name'>): string {
  return name === 'key' ? `${list}.$key` : list + name.slice('value'.length);
}

/** A record's fields as reports name them, with a list as its `$length` and the fields of its elements. */
export function reportedFields({ fields }: Pick<RecordSchema, 'fields'>): FieldSchema[] {
  return fields.flatMap((field) => {
    if (!field.collection) return field;
    const elements = field.collection.fields.map((inner) => ({
      ...inner,
      name: elementName(field.name, inner),
    }));
    return [{ ...field, name: `${field.name}.$length` }, ...elements];
  });
}

/** Whether the field is the length of a `text` or of a payload's `list<T>`, whose value has its own. */
export function isHiddenLength(fields: readonly FieldSchema[], index: number): boolean {
  const variable = fields[index - 1]?.variable;
  return (variable?.text ?? variable?.exact) === true;
}

/** The fields of varying size. Of a struct that is all its members, though only the last is `variable`. */
export function varyingFields({ fields }: RecordSchema): FieldSchema[] {
  const outerName = ({ name }: FieldSchema): string => name.split('.')[0];
  const varying = new Set(fields.filter(({ variable }) => variable).map(outerName));
  return fields.filter((field) => varying.has(outerName(field)));
}

/** The fields of which an input carries only the part in use. Properties are patched in place, and stay whole. */
export function countedFields(record: RecordSchema & Partial<InputSchema>): FieldSchema[] {
  return record.from && !record.properties ? varyingFields(record) : [];
}

/** The names of an enum field's values; none for another field. */
export function enumMembers({ enums }: Schema, field: FieldSchema | undefined): readonly string[] {
  return enums?.find(({ name }) => name === field?.enum?.name)?.members ?? [];
}

export function fieldBytes(field: FieldSchema): number {
  return TYPE_BYTES[field.type] * (field.length ?? 1);
}

/** The size of a whole input or signal: its fields in order, little-endian, with no padding. */
export function recordBytes(record: RecordSchema): number {
  return record.fields.reduce((bytes, field) => bytes + fieldBytes(field), 0);
}
