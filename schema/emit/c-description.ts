// The schema as the structs of `retick/description.h`, from which a native program builds its world.
import { identityMask } from '../identity-mask.js';
import {
  countedFields,
  poolsOf,
  recordBytes,
  reservesOf,
  type ComponentSchema,
  type FieldSchema,
  type InputSchema,
  type RecordSchema,
  type Schema,
  type SignalSchema,
} from '../model.js';

type AnyRecord = ComponentSchema & Partial<InputSchema>;

/** Always a double, so that -0 keeps its sign and a large whole number is no integer constant. */
function double(value: number): string {
  if (!Number.isFinite(value))
    return Number.isNaN(value) ? '__builtin_nan("")' : `${value < 0 ? '-' : ''}__builtin_inf()`;
  const text = Object.is(value, -0) ? '-0' : String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

function defaultsOf({ default: values, length = 1 }: FieldSchema): readonly number[] {
  return typeof values === 'number' ? new Array<number>(length).fill(values) : (values ?? []);
}

function array(type: string, name: string, rows: readonly string[]): string[] {
  return rows.length === 0
    ? []
    : [`static const ${type} ${name}[] = {`, ...rows.map((row) => `    ${row},`), '};'];
}

function signalArrays(signals: readonly SignalSchema[]): string[] {
  const masks: number[][] = [];
  const rows = signals.map((signal) => {
    const mask = identityMask(signal) ?? [];
    const identity = mask.length === 0 ? 'NULL' : `identities + ${masks.flat().length}`;
    if (mask.length > 0) masks.push(mask);
    return `{${identity}, ${recordBytes(signal)}}`;
  });
  return [
    ...array(
      'uint8_t',
      'identities',
      masks.map((mask) => mask.join(', ')),
    ),
    ...array('rt_signal_desc', 'signals', rows),
  ];
}

export function schemaFunction(schema: Schema, stateRecords: readonly RecordSchema[]): string {
  const defaults: string[] = [];
  let defaultCount = 0;
  const describeField = (field: FieldSchema, isCounted: boolean): string => {
    const { type, length = 1, min, max } = field;
    const members = [`.type = RT_${type.toUpperCase()}`, `.length = ${length}`];
    if (min !== undefined || max !== undefined)
      members.push('.bounded = 1', `.min = ${double(min ?? -Infinity)}`, `.max = ${double(max ?? Infinity)}`);
    if (isCounted) members.push('.counted = 1');
    if (field.default !== undefined) {
      const values = Array.from({ ...defaultsOf(field), length }, (value = 0) => value);
      members.push(`.defaults = defaults + ${defaultCount}`);
      defaults.push(values.map(double).join(', '));
      defaultCount += length;
    }
    return `{${members.join(', ')}}`;
  };

  const fields: string[] = [];
  const describeRecord = (record: AnyRecord): string => {
    const first = record.fields.length === 0 ? 'NULL' : `fields + ${fields.length}`;
    const flags = record.tracked ? 'RT_RECORD_TRACKED' : record.held ? 'RT_RECORD_HELD' : '0';
    const counted = countedFields(record);
    fields.push(...record.fields.map((field) => describeField(field, counted.includes(field))));
    return `{${first}, ${record.fields.length}, ${flags}}`;
  };

  const records = stateRecords.map(describeRecord);
  const inputs = schema.inputs.map(describeRecord);
  const reserves = reservesOf(schema).map(String);
  const lists = poolsOf(schema).map(({ owner }) => `{${owner.record}, ${owner.field}}`);
  const grids = (schema.grids ?? []).map(({ width, height }) => `{${width}, ${height}}`);
  const body = [
    ...array('double', 'defaults', defaults),
    ...array('rt_field_desc', 'fields', fields),
    ...array('rt_record_desc', 'records', records),
    ...array('rt_record_desc', 'inputs', inputs),
    ...array('uint32_t', 'reserves', reserves),
    ...array('rt_grid_desc', 'grids', grids),
    ...array('rt_list_desc', 'lists', lists),
    ...signalArrays(schema.signals),
    'static const rt_schema schema = {',
    `    .desc.schema_hash = UINT64_C(0x${schema.hash}),`,
    `    .desc.records = ${records.length > 0 ? 'records' : 'NULL'},`,
    `    .desc.component_count = ${schema.components.length},`,
    `    .desc.singleton_count = ${schema.singletons.length},`,
    `    .desc.player_resource_count = ${schema.playerResources.length},`,
    `    .desc.inputs = ${inputs.length > 0 ? 'inputs' : 'NULL'},`,
    `    .desc.input_count = ${inputs.length},`,
    `    .desc.signals = ${schema.signals.length > 0 ? 'signals' : 'NULL'},`,
    `    .desc.signal_count = ${schema.signals.length},`,
    `    .desc.table_rows = ${reserves.length > 0 ? 'reserves' : 'NULL'},`,
    `    .desc.table_count = ${reserves.length},`,
    ...(grids.length > 0 ? ['    .desc.grids = grids,', `    .desc.grid_count = ${grids.length},`] : []),
    ...(lists.length > 0 ? ['    .desc.lists = lists,', `    .desc.list_count = ${lists.length},`] : []),
    ...(schema.simulationType === 'physics2d' ? ['    .has_physics2d = true,'] : []),
    '    .game_bytes = sizeof(rt_game),',
    '    .bind = rt_game_bind,',
    '};',
    'return &schema;',
  ];
  const note = '/* NOLINTNEXTLINE(readability-function-size): it is as long as the schema */';
  return `${note}\nstatic inline const rt_schema *rt_game_schema(void) {\n${body.map((line) => `    ${line}\n`).join('')}}`;
}
