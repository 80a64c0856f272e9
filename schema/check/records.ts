import { isPartOf } from '../members.js';
import { LIMITS, formatCount } from '../limits.js';
import { GPU_MODES, fieldBytes, recordBytes } from '../model.js';
import type {
  ComponentSchema,
  EventSchema,
  FieldSchema,
  GridSchema,
  InputSchema,
  RecordSchema,
  SignalSchema,
  TableSchema,
} from '../model.js';
import { quote } from '../problems.js';
import type { Entry } from '../yaml/tree.js';
import { collectionReplication, isCollection, readCollection, readPayloadList } from './collections.js';
import { readFieldType } from './field-type.js';
import type { TypeNames } from './field-type.js';
import { flatten } from './flatten.js';
import { FormerNames } from './former-names.js';
import { checkLayers, readGridSize } from './grids.js';
import { readIdentity } from './identity.js';
import { checkName } from './names.js';
import { PropertyInputs, SLOT_FIELD } from './properties.js';
import { compact, textOf } from './reader.js';
import type { Options, Reader } from './reader.js';
import {
  checkTableReplication,
  isEvent,
  readEvent,
  readReplicationRule,
  readSignalReplication,
  resolveReplication,
} from './replication.js';
import type { ReplicationRule } from './replication.js';
import { RECORD_OPTIONS, SECTIONS, sectionsAllowing } from './sections.js';
import type { FieldOption, RecordOption, RecordSection } from './sections.js';

const GPU_ALIGNMENT_BYTES = 4;
const SEEN_AT = { name: 'seenAt', type: 'float64' } as const;
const SERVER_INPUTS = ['PlayerJoined', 'PlayerLeft'];

/** Reads the components, resources, tables, grids, inputs and signals of one schema. */
export class RecordReader {
  private totalFields = 0;
  private collections = 0;
  private readonly formerRecords: FormerNames;
  private readonly propertyInputs: PropertyInputs;

  constructor(
    private readonly reader: Reader,
    private readonly types: TypeNames,
    private readonly signalNames: readonly string[],
    stateNames: readonly string[],
  ) {
    this.formerRecords = new FormerNames(reader, stateNames);
    this.propertyInputs = new PropertyInputs(reader);
  }

  component(entry: Entry): ComponentSchema {
    const { record, options, events, recordRule } = this.read(entry, 'components');
    const packed = this.reader.choice(options.$gpuLayout, ['perField', 'packed']) === 'packed';
    if (packed && !record.fields.some((field) => field.gpu)) {
      const message = `${quote(record.name)} has no GPU fields to pack.`;
      this.reader.add(options.$gpuLayout ?? entry, message, 'Mark some with "gpu: true".');
    }
    return compact<ComponentSchema>({
      ...record,
      tracked: this.reader.boolean(options.$tracked) ? true : undefined,
      gpuLayout: packed ? 'packed' : undefined,
      events: events.length > 0 ? events : undefined,
      tagCondition: recordRule && record.fields.length === 0 ? (recordRule.condition ?? 'always') : undefined,
    });
  }

  input(entry: Entry): InputSchema {
    const { record, options } = this.read(entry, 'inputs');
    const held = this.reader.boolean(options.$held) ?? false;
    const properties = this.propertyInputs.read(entry, options, record.fields);
    const usualSender = properties || SERVER_INPUTS.includes(record.name) ? 'server' : 'player';
    const from = this.reader.choice(options.$from, ['player', 'server']) ?? usualSender;
    if (held && from === 'server') {
      const hint = 'Remove "$held", and keep the value in a singleton.';
      this.reader.add(options.$held ?? entry, 'An input from the server cannot be held.', hint);
    }
    if (!options.$seen || !this.reader.boolean(options.$seen))
      return compact({ ...record, held, from, properties });
    if (held || from === 'server') {
      const message = `${held ? 'A held input' : 'An input from the server'} cannot say what was seen.`;
      this.reader.add(options.$seen, message, 'Send each shot as an ordinary input of its own.');
    }
    if (record.fields.some((field) => isPartOf(field, SEEN_AT.name)))
      this.reader.add(
        options.$seen,
        `"$seen" adds the field ${quote(SEEN_AT.name)}.`,
        'Remove or rename your own.',
      );
    return { ...record, fields: [...record.fields, SEEN_AT], held, from, seen: true };
  }

  signal(entry: Entry, components: readonly ComponentSchema[]): SignalSchema {
    const { record, options } = this.read(entry, 'signals');
    return compact({
      ...record,
      identity: options.$identity && readIdentity(options.$identity, entry, record.fields, this.reader),
      replicate:
        options.$replicate && readSignalReplication(options.$replicate, record.name, components, this.reader),
    });
  }

  table(entry: Entry): TableSchema {
    const { record, options } = this.read(entry, 'tables');
    // What is written counts here, since a field with a mistake, or "reserve: 5", has been reported.
    const members = entry.value.kind === 'map' ? entry.value.entries : [];
    const lacksDollar = members.some(({ key, value }) => key === 'reserve' && /^\d+$/.test(textOf(value)));
    if (!options.$reserve && !lacksDollar) {
      const hint = 'Add the most rows that it may hold, such as "$reserve: 1000".';
      this.reader.add(entry, `The table ${quote(record.name)} has no reserve.`, hint);
    }
    if (members.every(({ key }) => key.startsWith('$'))) {
      const hint = 'Add one, or keep a count in a singleton.';
      this.reader.add(entry, `The table ${quote(record.name)} has no fields.`, hint);
    }
    return { ...record, reserve: this.reader.count(options.$reserve, LIMITS.tableRows) ?? 1 };
  }

  grid(entry: Entry): GridSchema {
    const { record, options } = this.read(entry, 'grids');
    return { ...record, ...readGridSize(entry, options, this.reader) };
  }

  plain(entry: Entry, section: RecordSection): RecordSchema {
    return this.read(entry, section).record;
  }

  private read(
    entry: Entry,
    section: RecordSection,
  ): {
    record: RecordSchema;
    options: Options<RecordOption>;
    events: EventSchema[];
    recordRule?: ReplicationRule | false;
  } {
    const members = this.reader.entries(entry, 'Position: { x: float32, y: float32 }');
    const optionEntries = members.filter(({ key }) => key.startsWith('$'));
    const options = this.options(optionEntries, SECTIONS[section].recordOptions, section);
    const holdsState = SECTIONS[section].holds === 'state';
    const recordRule = holdsState ? readReplicationRule(options.$replicate, this.reader) : undefined;
    const isPlayers = options.$properties && textOf(options.$properties.value) === 'player';
    const fields: FieldSchema[] = isPlayers ? [SLOT_FIELD] : [];
    const events: EventSchema[] = [];
    const byName = new Map(members.map((member) => [member.key, member]));
    const formerFields = new FormerNames(this.reader, [...byName.keys()]);

    for (const member of members.filter(({ key }) => !key.startsWith('$'))) {
      if (this.isOptionWithoutDollar(member)) continue;
      checkName(member, 'field', this.reader);
      const fieldOptions =
        member.value.kind === 'map'
          ? this.options(member.value.entries, SECTIONS[section].fieldOptions, section)
          : { type: member };
      if (section === 'components' && isEvent(fieldOptions)) {
        events.push(readEvent(member, this.signalNames, this.reader));
        continue;
      }
      const flat = this.flatFields(member, fieldOptions, section, recordRule, formerFields, byName);
      if (!holdsState && flat.some(({ type }) => type === 'owned')) {
        this.reader.add(
          member.value,
          `Only state can own an entity; ${section} cannot.`,
          'Use the type entity.',
        );
      }
      if (section === 'tables' && flat.length > 0) checkTableReplication(flat[0], member, this.reader);
      if (section === 'grids') checkLayers(flat, member, this.reader);
      fields.push(...flat);
      if (fields.length > LIMITS.fields) break;
    }

    const renamedFrom = this.formerRecords.read(entry.key, options.$renamedFrom);
    const record = compact({ name: entry.key, fields, renamedFrom });
    this.checkFieldCount(entry, record, events.length);
    const isKept = options.$properties !== undefined || textOf(options.$held?.value).toLowerCase() === 'true';
    if (!holdsState) this.checkBytes(entry, record, section === 'inputs' && !isKept);
    return { record, options, events, recordRule };
  }

  /** Like `Reader.options`, but says where an option of another section belongs. */
  private options<Key extends string>(
    entries: readonly Entry[],
    keys: readonly Key[],
    section: RecordSection,
  ): Options<Key> {
    const rest = entries.filter((entry) => {
      const homes = sectionsAllowing(entry.key);
      if (homes.length === 0 || homes.includes(section)) return true;
      const hint = `Remove it: it applies to ${homes.join(', ')}.`;
      this.reader.add(entry, `${quote(entry.key)} is not allowed in ${section}.`, hint);
      return false;
    });
    return this.reader.options(rest, keys, `in ${section}`);
  }

  private isOptionWithoutDollar(member: Entry): boolean {
    const { key, value } = member;
    if (this.types.names.includes(textOf(value))) return false;
    const isSetting =
      value.kind === 'list' ||
      (key === 'renamedFrom' && /^[A-Z]\w*$/.test(textOf(value))) ||
      /^(true|True|TRUE|false|False|FALSE|server|player|room|packed|perField|\d+)$/.test(textOf(value));
    if (!isSetting || !RECORD_OPTIONS.some((option) => option === `$${key}`)) return false;
    this.reader.add(member, 'Options start with "$".', `Did you mean "$${key}"?`);
    return true;
  }

  /** What the core stores for one declared field, its count included. */
  private flatFields(
    entry: Entry,
    options: Options<FieldOption>,
    section: RecordSection,
    recordRule: ReplicationRule | false | undefined,
    formerFields: FormerNames,
    members: ReadonlyMap<string, Entry>,
  ): FieldSchema[] {
    const own = readReplicationRule(options.replicate, this.reader) ?? recordRule;
    const rule = own && { ...(recordRule === false ? {} : recordRule), ...own };
    if (isCollection(options) && SECTIONS[section].fieldOptions.includes('reserve'))
      return this.collectionField(entry, options, rule, formerFields);
    if (options.reserve)
      this.reader.add(options.reserve, 'Only a list<T> or a map<T> has a "reserve".', 'Remove it.');
    const isList = isCollection(options) && SECTIONS[section].holds === 'payload';
    const shape = (isList ? readPayloadList : readFieldType)(entry, options, this.types, this.reader);
    if (!shape) return [];
    if (shape.struct && rule && (rule.encoding === 'opaque' || rule.encoding === 'gpuHandle')) {
      const message = `The ${rule.encoding} encoding is for one array, and ${quote(entry.key)} is a struct.`;
      this.reader.add(entry, message, 'Use another encoding.');
      return [];
    }
    const renamedFrom = formerFields.read(entry.key, options.renamedFrom);
    const isInput = section === 'inputs';
    // A struct serves every section, so each takes only the options that it has a use for.
    const fields = flatten(entry, shape, options, renamedFrom, this.reader).map((field) =>
      compact<FieldSchema>({
        ...field,
        default: SECTIONS[section].holds === 'state' ? field.default : undefined,
        min: isInput ? field.min : undefined,
        max: isInput ? (field.enum ? field.enum.size - 1 : field.max) : undefined,
        gpu: options.gpu && this.gpuMode(options.gpu, field),
        replicate: rule ? resolveReplication(rule, field, entry, this.reader) : undefined,
      }),
    );
    const { type, length, variable } = shape;
    const whole = { name: entry.key, type, length, variable, renamedFrom };
    return [...fields, ...this.countFieldOf(whole, members, section)];
  }

  private collectionField(
    entry: Entry,
    options: Options<FieldOption>,
    rule: ReplicationRule | false | undefined,
    formerFields: FormerNames,
  ): FieldSchema[] {
    const collection = readCollection(entry, options, this.types, this.reader);
    if (!collection) return [];
    this.totalFields += collection.fields.length;
    if (++this.collections > LIMITS.collections)
      this.reader.fail(
        entry,
        `The schema passes the limit of ${formatCount(LIMITS.collections)} lists and maps here.`,
        'Merge some.',
      );
    if (collection.fields.length > LIMITS.fieldsPerRecord)
      this.reader.add(
        entry,
        `An element has over ${LIMITS.fieldsPerRecord} numbers, with its key.`,
        'Split the struct.',
      );
    const replicate = rule ? collectionReplication(rule, entry, this.reader) : undefined;
    const renamedFrom = formerFields.read(entry.key, options.renamedFrom);
    return [compact<FieldSchema>({ name: entry.key, type: 'uint32', collection, replicate, renamedFrom })];
  }

  private gpuMode(entry: Entry, field: FieldSchema): FieldSchema['gpu'] {
    const flag = entry.value.kind === 'scalar' ? entry.value.value : undefined;
    if (flag === false) return undefined;
    if (fieldBytes(field) % GPU_ALIGNMENT_BYTES !== 0) {
      const message = `A GPU field takes a multiple of 4 bytes, and ${quote(field.name)} takes ${fieldBytes(field)}.`;
      this.reader.add(entry, message, 'Use a wider type such as uint32, or an array such as uint8[4].');
    }
    return flag === true ? 'dirtyTracked' : this.reader.choice(entry, GPU_MODES);
  }

  /** A variable value is a fixed field and a count, so that the core needs to know nothing about it. */
  private countFieldOf(
    field: FieldSchema,
    members: ReadonlyMap<string, Entry>,
    section: RecordSection,
  ): FieldSchema[] {
    if (!field.variable) return [];
    const { kind, countField: name } = field.variable;
    const clash = members.get(name);
    if (clash)
      this.reader.add(clash, `${quote(name)} is generated for ${quote(field.name)}.`, 'Rename or remove it.');
    const suffix = name.slice(field.name.length);
    return [
      compact<FieldSchema>({
        name,
        type: kind === 'option' ? 'bool' : 'uint16',
        max: kind !== 'option' && section === 'inputs' ? field.length : undefined,
        renamedFrom: field.renamedFrom?.map((former) => former + suffix),
      }),
    ];
  }

  private checkFieldCount(entry: Entry, record: RecordSchema, eventCount: number): void {
    const count = record.fields.length + eventCount;
    if (count > LIMITS.fieldsPerRecord) {
      const message = `${quote(record.name)} has ${formatCount(count)} fields; the limit is ${LIMITS.fieldsPerRecord}.`;
      this.reader.add(entry, message, 'Split it, or use arrays.');
    }
    this.totalFields += count;
    if (this.totalFields > LIMITS.fields) {
      const message = `The schema passes the limit of ${formatCount(LIMITS.fields)} fields here.`;
      this.reader.fail(entry, message, 'Merge fields into arrays.');
    }
  }

  /** Only an input that passes through the log may be large. One that is held stays in every tick's state. */
  private checkBytes(entry: Entry, record: RecordSchema, isPassing: boolean): void {
    const bytes = recordBytes(record);
    const limit = isPassing ? LIMITS.inputBytes : LIMITS.payloadBytes;
    if (bytes <= limit) return;
    const message = `${quote(record.name)} takes ${formatCount(bytes)} bytes; the limit is ${formatCount(limit)}.`;
    this.reader.add(entry, message, 'Split it, or use narrower types.');
  }
}
