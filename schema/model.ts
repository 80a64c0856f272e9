/** A checked `ecs.yaml` as plain JSON. The runtime, the relay and the emitters all read this form. */
export interface Schema {
  readonly projectName?: string;
  /** 16 hex digits over every name, type and option that decides state or the wire. */
  readonly hash: string;
  readonly components: readonly ComponentSchema[];
  readonly singletons: readonly RecordSchema[];
  readonly playerResources: readonly RecordSchema[];
  readonly inputs: readonly InputSchema[];
  readonly signals: readonly RecordSchema[];
  readonly filters: readonly FilterSchema[];
}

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

/** Numbers here are as stored: `fix16` is raw Q16.16, and `bool` is 0 or 1. */
export interface FieldSchema {
  readonly name: string;
  readonly type: ScalarType;
  /** The N of `T[N]`; absent for a single value. */
  readonly length?: number;
  /** One value for every element, or one each. */
  readonly default?: number | readonly number[];
  /** The range that an input field is clamped to. */
  readonly min?: number;
  readonly max?: number;
}

export interface RecordSchema {
  readonly name: string;
  readonly fields: readonly FieldSchema[];
}

export interface ComponentSchema extends RecordSchema {
  readonly tracked?: boolean;
}

export interface InputSchema extends RecordSchema {
  readonly held: boolean;
  readonly from: 'player' | 'server';
}

export interface FilterSchema {
  readonly name: string;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

export function fieldBytes(field: FieldSchema): number {
  return TYPE_BYTES[field.type] * (field.length ?? 1);
}

/** The size of an input or signal payload: its fields in order, little-endian, with no padding. */
export function recordBytes(record: RecordSchema): number {
  return record.fields.reduce((bytes, field) => bytes + fieldBytes(field), 0);
}
