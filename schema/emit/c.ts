import { isReference } from '../check/field-type.js';
import { type Member, membersOf } from '../members.js';
import {
  declaredName,
  isGrid,
  isPool,
  countedFields,
  recordBytes,
  stateRecords,
  type FieldSchema,
  type RecordSchema,
  type ScalarType,
  type Schema,
} from '../model.js';
import { schemaFunction } from './c-description.js';
import { GENERATED_HEADER } from './typescript.js';

const C_TYPES: Record<ScalarType, string> = {
  int8: 'int8_t',
  int16: 'int16_t',
  int32: 'int32_t',
  uint8: 'uint8_t',
  uint16: 'uint16_t',
  uint32: 'uint32_t',
  float32: 'float',
  float64: 'double',
  fix16: 'rt_fix16',
  // A column may hold any byte, which a C `bool` may not.
  bool: 'uint8_t',
  entity: 'rt_handle',
  owned: 'rt_handle',
};

/**
 * The source of `core.h`, for the macros of `retick/game.h`. A name from the schema is a member of a struct, or
 * follows a prefix that starts with `rt_`, so it cannot clash with a game's own names or the C library's.
 */
export function emitC(schema: Schema): string {
  const records = stateRecords(schema);
  const tables: readonly RecordSchema[] = openTables(schema);
  const withFields = records.filter(
    (record) => record.fields.length > 0 && !isPool(record) && !record.internal,
  );
  const blocks = [
    `${GENERATED_HEADER}\n#ifndef RETICK_GENERATED_CORE_H\n#define RETICK_GENERATED_CORE_H`,
    '#include <retick/game.h>',
    schema.simulationType === 'physics2d' ? '#include <retick/physics2d.h>' : '',
    schema.enums ? '#define RT_ENUM(type, member) rt_enum_##type##_##member' : '',
    ...(schema.enums ?? []).map(({ name, members }) =>
      constants(members.map((member, place) => `rt_enum_${name}_${member} = ${place}`)),
    ),
    constants(schema.components.map(({ name }, id) => `rt_component_id_${name} = ${id}`)),
    constants(tables.map((table) => `rt_table_id_${table.name} = ${records.indexOf(table)}`)),
    constants(schema.inputs.map(({ name }, id) => `rt_input_id_${name} = ${id}`)),
    constants(schema.signals.map(({ name }, id) => `rt_signal_id_${name} = ${id}`)),
    constants(schema.signals.map((signal) => `rt_signal_bytes_${signal.name} = ${recordBytes(signal)}`)),
    ...withFields.map((record) =>
      struct(`rt_fields_${record.name}`, [
        ...declarations(record.fields, 'struct', isGrid(record) ? layerMember : columnMember),
        ...(tables.includes(record) ? ['const uint32_t *rt_length;'] : []),
      ]),
    ),
    ...[...schema.inputs, ...schema.signals].map(payloadStruct),
    ...schema.inputs.map((input) =>
      struct(`rt_received_${input.name}`, [
        'uint32_t slot, seq;',
        `const struct rt_payload_${input.name} *data;`,
        'rt_input_walk walk;',
        `uint8_t rt_whole[${countedFields(input).length > 0 ? recordBytes(input) : 1}];`,
      ]),
    ),
    struct('rt_game', [
      'rt_game_base rt_base;',
      ...withFields.map(({ name }) => `struct rt_fields_${name} ${name};`),
      ...schema.filters.map(({ name }) => `rt_filter *${name};`),
    ]),
    bindFunction(schema, records),
    schemaFunction(schema, records),
    '#endif',
  ];
  return `${blocks.filter((block) => block !== '').join('\n\n')}\n`;
}

const openTables = ({ tables = [] }: Schema): RecordSchema[] =>
  tables.filter(({ internal, rewind }) => !internal && !rewind);

const indented = (lines: readonly string[]): string => lines.map((line) => `    ${line}\n`).join('');

function constants(definitions: readonly string[]): string {
  return definitions.length === 0 ? '' : `enum {\n${indented(definitions.map((line) => `${line},`))}};`;
}

function struct(head: string, members: readonly string[]): string {
  return `struct ${head} {\n${indented(members)}};`;
}

/** A struct holds what its flat fields are, so an array of them is a struct of arrays. */
function declarations(
  fields: readonly FieldSchema[],
  head: string,
  declare: (name: string, field: FieldSchema) => string,
): string[] {
  const lines = ({ name, first, members }: Member): string[] =>
    members
      ? [`${head} {`, ...members.flatMap(lines).map((line) => `    ${line}`), `} ${name};`]
      : [declare(name, fields[first])];
  return membersOf(fields).flatMap(lines);
}

function columnMember(name: string, { type, length, collection }: FieldSchema): string {
  if (collection) {
    const columns = declarations(collection.fields, 'struct', columnMember).map((line, index) =>
      index === 0 && collection.kind === 'map' ? `const ${line}` : line.trim(),
    );
    return `struct { rt_list *list; ${columns.join(' ')} } ${name};`;
  }
  if (isReference(type)) return `rt_ref ${name};`;
  return length === undefined ? `${C_TYPES[type]} *${name};` : `${C_TYPES[type]} (*${name})[${length}];`;
}

function layerMember(name: string, { type }: FieldSchema): string {
  return `struct { const ${C_TYPES[type]} *cells; rt_layer *layer; } ${name};`;
}

function payloadStruct({ name, fields }: RecordSchema): string {
  const members = declarations(
    fields,
    'struct __attribute__((packed))',
    (member, { type, length }) => `${C_TYPES[type]} ${member}${length === undefined ? '' : `[${length}]`};`,
  );
  return struct(
    `__attribute__((packed)) rt_payload_${name}`,
    members.length > 0 ? members : ['char rt_empty;'],
  );
}

function bindFunction(schema: Schema, records: readonly RecordSchema[]): string {
  const columns = records.flatMap((record, id) =>
    (record.internal ? [] : record.fields).flatMap(({ name, type, collection }, field) => {
      const [member, place] = [
        `game->${declaredName(record.name)}.${name}`,
        `rt_world_of(game), ${id}, ${field}`,
      ];
      if (collection) return `${member}.list = rt_list_of(${place});`;
      if (isGrid(record))
        return [`${member}.cells = rt_column(${place});`, `${member}.layer = rt_layer_of(${place});`];
      return `${member} = ${isReference(type) ? `(rt_ref){game, ${id}, ${field}, 0}` : `rt_column(${place})`};`;
    }),
  );
  const filters = schema.filters.map(({ name, include, exclude }) => {
    const ids = [...include, ...exclude].map((component) => `rt_component_id_${component}`);
    const terms = ids.length === 0 ? 'NULL' : `(const uint32_t[]){${ids.join(', ')}}`;
    return `game->${name} = rt_game_filter(game, ${terms}, ${include.length}, ${exclude.length});`;
  });
  const lengths = openTables(schema).map(
    ({ name }) => `game->${name}.rt_length = rt_table_length(rt_world_of(game), rt_table_id_${name});`,
  );
  const body = [...columns, ...lengths, ...filters];
  return `static inline void rt_game_bind(rt_game *game) {\n${indented(body.length > 0 ? body : ['(void)game;'])}}`;
}
