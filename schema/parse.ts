import { readFilter } from './check/filters.js';
import { NamedTypes } from './check/named-types.js';
import { checkName } from './check/names.js';
import { readOutsideState } from './check/outside-state.js';
import { Reader, compact, describe } from './check/reader.js';
import type { Options } from './check/reader.js';
import { RecordReader } from './check/records.js';
import { readRewind } from './check/rewinds.js';
import { RECORD_SECTIONS, SECTIONS } from './check/sections.js';
import { hashSchema } from './hash.js';
import { LIMITS, formatCount } from './limits.js';
import { type RecordSchema, type Schema, SIMULATION_TYPES } from './model.js';
import { BuiltIns, withSentShapes } from './physics/built-ins.js';
import { ENGINES } from './physics/engines.js';
import { quote } from './problems.js';
import { decodeSource } from './yaml/decode.js';
import { readTree } from './yaml/tree.js';
import type { Entry } from './yaml/tree.js';

const NAMED_SECTIONS = [
  ...RECORD_SECTIONS,
  'outsideState',
  'rewinds',
  'filters',
  'enums',
  'structs',
] as const;
const TOP_LEVEL_KEYS = ['projectName', ...NAMED_SECTIONS, 'simulationType', '$schema'] as const;

type NamedSection = (typeof NAMED_SECTIONS)[number];

/**
 * Reads and checks the contents of an `ecs.yaml`. Bytes are UTF-8, or UTF-16 with a byte order mark.
 * @throws SchemaError with every mistake found; `fileName` is only used in its message.
 */
export function parseSchema(source: string | Uint8Array, fileName = 'ecs.yaml'): Schema {
  if (source.length > LIMITS.fileBytes) {
    const message = `The file is over the limit of ${formatCount(LIMITS.fileBytes)} bytes.`;
    new Reader(fileName, '').fail({ offset: 0 }, message, 'Check that it is the schema.');
  }
  const text = decodeSource(source);
  const reader = new Reader(fileName, text);
  const root = { key: fileName, offset: 0, value: readTree(text, reader) };
  if (root.value.kind === 'empty') {
    // More likely a failed save than a wish to replace the generated code with nothing.
    reader.fail(root, 'The schema is empty.', 'Add a section such as "components:", or write {} for none.');
  }
  // Keys that start with "x-" are a place for anchors.
  const entries = reader.entries(root, 'components:').filter(({ key }) => !key.startsWith('x-'));
  const top = reader.options(entries, TOP_LEVEL_KEYS, 'at the top level');
  const { simulationType, builtIns } = readSimulationType(top.simulationType, reader);
  const marked = <Read extends RecordSchema>(record: Read): Read =>
    builtIns?.isInternal(record.name) ? { ...record, internal: true } : record;

  const sections = readSections(top, builtIns, reader);
  const keysOf = (section: NamedSection): string[] => sections[section].map(({ key }) => key);
  const stateNames = [
    ...RECORD_SECTIONS.filter((section) => SECTIONS[section].holds === 'state').flatMap(keysOf),
    ...keysOf('outsideState'),
    ...keysOf('rewinds'),
  ];
  const types = new NamedTypes(reader, sections.enums, sections.structs);
  const records = new RecordReader(reader, types, keysOf('signals'), stateNames);
  const componentNames = new Set(keysOf('components'));
  const components = sections.components.map((entry) => marked(records.component(entry)));
  const filters = sections.filters.map((entry) => readFilter(entry, componentNames, reader));
  const tables = [
    ...sections.tables.map((entry) => withSentShapes(marked(records.table(entry)), components)),
    ...sections.outsideState.map((entry) => marked(readOutsideState(entry, reader))),
    ...sections.rewinds.map((entry) => readRewind(entry, components, filters, reader)),
  ];
  if (tables.length > LIMITS.tables) {
    const message = `Tables, outside states and rewinds share a limit of ${formatCount(LIMITS.tables)}.`;
    reader.add(sections.outsideState[0] ?? sections.rewinds[0], message, 'Merge or remove some.');
  }
  const body = {
    simulationType,
    enums: types.enums.length > 0 ? types.enums : undefined,
    structs: types.structs.length > 0 ? types.structs : undefined,
    components,
    singletons: sections.singletons.map((entry) => marked(records.plain(entry, 'singletons'))),
    playerResources: sections.playerResources.map((entry) => records.plain(entry, 'playerResources')),
    tables: tables.length > 0 ? tables : undefined,
    grids: sections.grids.length > 0 ? sections.grids.map((entry) => records.grid(entry)) : undefined,
    inputs: sections.inputs.map((entry) => records.input(entry)),
    signals: sections.signals.map((entry) => records.signal(entry, components)),
    filters,
  };
  const projectName = readProjectName(top.projectName, reader);
  reader.throwIfAny();
  return compact({ projectName, hash: hashSchema(body), ...body });
}

/** Every entry becomes a class of one module, so names are checked across the sections. */
function readSections(
  top: Options<NamedSection>,
  builtIns: BuiltIns | undefined,
  reader: Reader,
): Record<NamedSection, readonly Entry[]> {
  const read = (section: NamedSection): readonly Entry[] => {
    const own = top[section] ? reader.entries(top[section], `${section}: { Name: {} }`) : [];
    const entries = builtIns?.addTo(section, own) ?? own;
    const limit = LIMITS[section];
    if (entries.length > limit) {
      const message = `There are ${formatCount(entries.length)} ${section}; the limit is ${formatCount(limit)}.`;
      reader.add(entries[limit], message, 'Merge or remove some.');
    }
    return entries.slice(0, limit);
  };
  const sections = {
    components: read('components'),
    singletons: read('singletons'),
    playerResources: read('playerResources'),
    tables: read('tables'),
    outsideState: read('outsideState'),
    rewinds: read('rewinds'),
    grids: read('grids'),
    inputs: read('inputs'),
    signals: read('signals'),
    filters: read('filters'),
    enums: read('enums'),
    structs: read('structs'),
  };

  const declared = new Map<string, Entry>();
  const inFileOrder = Object.values(sections)
    .flat()
    .sort((a, b) => a.offset - b.offset);
  for (const entry of inFileOrder) {
    checkName(entry, 'class', reader);
    const first = declared.get(entry.key);
    if (first) {
      const hint = `Rename one; the first is on line ${reader.lineOf(first)}, and all sections share their names.`;
      reader.add(entry, `Duplicate name ${quote(entry.key)}.`, hint);
    } else {
      declared.set(entry.key, entry);
    }
  }
  return sections;
}

function readSimulationType(
  entry: Entry | undefined,
  reader: Reader,
): Pick<Schema, 'simulationType'> & { builtIns?: BuiltIns } {
  const simulationType = reader.choice(entry, ['raw', ...SIMULATION_TYPES]);
  if (!entry || simulationType === undefined || simulationType === 'raw') return {};
  // The engine's records are read as the file is, and that stops at any earlier mistake.
  reader.throwIfAny();
  return { simulationType, builtIns: new BuiltIns(ENGINES[simulationType], entry, reader) };
}

function readProjectName(entry: Entry | undefined, reader: Reader): string | undefined {
  if (!entry || entry.value.kind === 'empty') return undefined;
  if (entry.value.kind === 'scalar') return entry.value.text;
  reader.add(entry.value, `"projectName" cannot be ${describe(entry.value)}.`, 'Write a line of text.');
  return undefined;
}
