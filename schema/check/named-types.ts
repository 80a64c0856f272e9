import { LIMITS, formatCount } from '../limits.js';
import { TYPE_BYTES } from '../model.js';
import type { EnumSchema, FieldSchema, RecordSchema } from '../model.js';
import { quote } from '../problems.js';
import type { Entry, Value } from '../yaml/tree.js';
import { readFieldType } from './field-type.js';
import type { FieldType, TypeNames } from './field-type.js';
import { flatten } from './flatten.js';
import { FormerNames } from './former-names.js';
import { checkName } from './names.js';
import { describe, textOf } from './reader.js';
import type { Reader } from './reader.js';
import { MEMBER_OPTIONS } from './sections.js';

const floats = (names: string): FieldSchema[] => [...names].map((name) => ({ name, type: 'float32' }));

export const BUILT_IN_STRUCTS: readonly RecordSchema[] = [
  { name: 'vec2', fields: floats('xy') },
  { name: 'vec3', fields: floats('xyz') },
  { name: 'quat', fields: [...floats('xyz'), { name: 'w', type: 'float32', default: 1 }] },
];

const BUILT_IN_NAMES = [
  ...Object.keys(TYPE_BYTES),
  'text',
  'string',
  ...BUILT_IN_STRUCTS.map(({ name }) => name),
];

/** Reads the enums and structs of one schema, which may be declared in any order. */
export class NamedTypes implements TypeNames {
  readonly names: readonly string[];
  readonly enums: readonly EnumSchema[];
  readonly structs: readonly RecordSchema[];
  /** Undefined for one whose mistake has been reported. */
  private readonly types = new Map<string, FieldType | undefined>();
  private readonly beingRead: string[] = [];
  /** By the name that it has in C, each member of an enum. */
  private readonly constants = new Map<string, string>();

  constructor(
    private readonly reader: Reader,
    enums: readonly Entry[],
    private readonly structEntries: readonly Entry[],
  ) {
    const declared = [...enums, ...structEntries];
    for (const entry of declared.filter(({ key }) => BUILT_IN_NAMES.includes(key)))
      reader.add(entry, `${quote(entry.key)} is a built-in type.`, 'Rename or remove it.');
    for (const entry of declared.filter(({ key }) => /^[a-z_]/.test(key) && !BUILT_IN_NAMES.includes(key))) {
      const hint = 'Rename it. An editor can then tell it from a misspelt built-in type.';
      reader.add(entry, `The name of the type ${quote(entry.key)} must start with a capital.`, hint);
    }
    this.names = [...BUILT_IN_STRUCTS.map(({ name }) => name), ...declared.map(({ key }) => key)];
    for (const struct of BUILT_IN_STRUCTS) this.types.set(struct.name, { type: 'uint8', struct });
    this.enums = enums.map((entry) => this.readEnum(entry));
    for (const named of this.enums) this.types.set(named.name, { type: 'uint8', enum: named });
    this.structs = structEntries.flatMap(({ key, value }) => this.find(key, value)?.struct ?? []);
  }

  find(name: string, at: Value): FieldType | undefined {
    const entry = this.structEntries.find(({ key }) => key === name);
    if (this.types.has(name) || !entry) return this.types.get(name);
    if (this.beingRead.includes(name)) {
      const circle = [...this.beingRead.slice(this.beingRead.indexOf(name)), name].join(' > ');
      const hint = 'A struct has a fixed size, so refer to the other by an entity or an index.';
      this.reader.add(at, `The struct ${quote(name)} contains itself: ${quote(circle)}.`, hint);
      return undefined;
    }
    this.beingRead.push(name);
    const struct = this.readStruct(entry);
    this.beingRead.pop();
    this.types.set(name, struct && { type: 'uint8', struct, enums: this.enums });
    return this.types.get(name);
  }

  private readEnum(entry: Entry): EnumSchema {
    const { reader } = this;
    const { key: name, value } = entry;
    const items = value.kind === 'list' ? value.items : [];
    if (items.length === 0) {
      const hint = 'Write, for example, "Phase: [Lobby, Playing]". They are numbered from 0.';
      reader.add(entry, `The enum ${quote(name)} needs a list of its members.`, hint);
    } else if (items.length > LIMITS.enumMembers) {
      const message = `${quote(name)} has ${formatCount(items.length)} members; the limit is ${LIMITS.enumMembers}.`;
      reader.add(items[LIMITS.enumMembers], message, 'Use a uint16, with a table in static data.');
    }
    const members = items.slice(0, LIMITS.enumMembers).map((item) => {
      const [member, full] = [textOf(item), `${name}.${textOf(item)}`];
      const rival = this.constants.get(`${name}_${member}`);
      if (item.kind !== 'scalar') {
        reader.add(item, `Expected a member's name, not ${describe(item)}.`, 'Write the name alone.');
      } else if (rival === full) {
        reader.add(item, `${quote(member)} is listed twice.`, 'Remove one.');
      } else if (rival !== undefined) {
        reader.add(item, `${quote(full)} and ${quote(rival)} would have the same name in C.`, 'Rename one.');
      } else {
        checkName({ key: member, offset: item.offset, value: item }, 'field', reader);
      }
      this.constants.set(`${name}_${member}`, full);
      return member;
    });
    return { name, members };
  }

  private readStruct(entry: Entry): RecordSchema | undefined {
    const { reader } = this;
    const members = reader.entries(entry, 'Item: { kind: uint8, count: uint16 }');
    if (members.length === 0 && (entry.value.kind === 'map' || entry.value.kind === 'empty'))
      reader.add(entry, `The struct ${quote(entry.key)} has no members.`, 'Add one, or remove it.');
    const formerNames = new FormerNames(
      reader,
      members.map(({ key }) => key),
    );
    const fields: FieldSchema[] = [];
    for (const member of members) {
      checkName(member, 'field', reader);
      fields.push(...this.readMember(member, formerNames));
      if (fields.length <= LIMITS.fieldsPerRecord) continue;
      const message = `${quote(entry.key)} has over ${LIMITS.fieldsPerRecord} fields, with those of its structs.`;
      reader.add(member, message, 'Split it, or use arrays.');
      return undefined;
    }
    if (fields.some(({ within = [] }) => within.length >= LIMITS.structNesting)) {
      const message = `${quote(entry.key)} nests structs more than ${LIMITS.structNesting} deep.`;
      reader.add(entry, message, 'Move some members up.');
      return undefined;
    }
    return fields.length > 0 ? { name: entry.key, fields } : undefined;
  }

  private readMember(member: Entry, formerNames: FormerNames): FieldSchema[] {
    const { reader } = this;
    const written = member.value.kind === 'map' ? member.value.entries : [{ ...member, key: 'type' }];
    const varying = written.find(
      ({ key, value }) =>
        key === 'maxLength' ||
        key === 'optional' ||
        (key === 'type' && /^(text|string)$/.test(textOf(value))),
    );
    if (varying) {
      const hint = 'Use T[N], or put the text, list or optional value in the record.';
      reader.add(varying, `The member ${quote(member.key)} needs a fixed size.`, hint);
      return [];
    }
    const options = reader.options(written, MEMBER_OPTIONS, 'in structs');
    const shape = readFieldType(member, options, this, reader);
    const renamedFrom = formerNames.read(member.key, options.renamedFrom);
    return shape ? flatten(member, shape, options, renamedFrom, reader) : [];
  }
}
