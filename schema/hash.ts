import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { ComponentSchema, FieldSchema, GridSchema, InputSchema, Schema, TableSchema } from './model.js';

type SchemaBody = Omit<Schema, 'hash' | 'projectName'>;
type Settings = Record<string, string | number | boolean | readonly (string | number)[] | undefined>;

const HASH_BYTES = 8;

export function hashSchema(schema: SchemaBody): string {
  return bytesToHex(sha256(utf8ToBytes(canonicalText(schema))).subarray(0, HASH_BYTES));
}

/**
 * Stored replays and snapshots carry the hash of this text, so it must never change for an existing schema.
 * A new option may only add a setting that is absent where the option is unused.
 */
function canonicalText(schema: SchemaBody): string {
  const byName = (a: { name: string }, b: { name: string }): number => (a.name < b.name ? -1 : 1);
  return [
    'retick-schema 1\n',
    schema.simulationType ? line('simulation', schema.simulationType, {}) : '',
    ...[...(schema.enums ?? [])].sort(byName).map(({ name, members }) => line('enum', name, { members })),
    ...schema.components.map((record) => recordText('component', record)),
    ...schema.singletons.map((record) => recordText('singleton', record)),
    ...schema.playerResources.map((record) => recordText('playerResource', record)),
    ...(schema.tables ?? []).map((record) => recordText(record.outside ? 'outsideState' : 'table', record)),
    ...(schema.grids ?? []).map((record) => recordText('grid', record)),
    ...schema.inputs.map((record) => recordText('input', record)),
    ...schema.signals.map((record) => recordText('signal', record)),
    ...[...schema.filters]
      .sort(byName)
      .map(({ name, include, exclude }) =>
        line('filter', name, { include: [...include].sort(), exclude: [...exclude].sort() }),
      ),
  ].join('');
}

function recordText(
  kind: string,
  record: ComponentSchema & Partial<InputSchema & GridSchema & TableSchema>,
): string {
  const { name, tracked, held, from, properties, tagCondition, width, height, fields, events = [] } = record;
  return [
    line(kind, name, { tracked, held, from, properties, tagCondition, width, height }),
    record.rewind ? line('rewind', name, { ...record.rewind }) : '',
    ...fields.map(fieldText),
    ...events.map(({ name, signal, condition, delivery }) =>
      line('event', name, { signal, condition, delivery }),
    ),
  ].join('');
}

function fieldText(field: FieldSchema): string {
  const own = line('field', field.name, {
    type: field.type,
    length: field.length,
    default: field.default,
    min: field.min,
    max: field.max,
    variable: field.variable?.kind,
    encoding: field.replicate?.encoding,
    condition: field.replicate?.condition,
    owner: field.replicate?.owner,
    maxBytes: field.replicate?.maxBytes,
    enum: field.enum?.name,
    within: field.within?.map(({ struct, length }) => (length ? `${struct}[${length}]` : struct)),
    isArray: field.isArray,
    collection: field.collection?.kind,
  });
  const elements = field.collection?.fields.map((inner) =>
    fieldText({ ...inner, name: `${field.name}.${inner.name}` }),
  );
  return [own, ...(elements ?? [])].join('');
}

function line(kind: string, name: string, settings: Settings): string {
  const used = Object.entries(settings).filter(([, value]) => value !== undefined && value !== false);
  return `${[kind, name, ...used.map(([key, value]) => `${key}=${String(value)}`)].join(' ')}\n`;
}
