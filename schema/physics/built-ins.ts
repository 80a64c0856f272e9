// Puts an engine's records before a game's own, as if the file began with them.
import { type Reader, textOf } from '../check/reader.js';
import type { ComponentSchema, TableSchema } from '../model.js';
import { LIMITS } from '../limits.js';
import { quote } from '../problems.js';
import { type Entry, readTree, type Value } from '../yaml/tree.js';
import { type EngineRecords, MAX_ENGINE_RESERVE } from './engines.js';

const FIELD_OPTIONS = ['type', 'default', 'gpu', 'replicate', 'renamedFrom'];

const entriesOf = (value: Value): readonly Entry[] => (value.kind === 'map' ? value.entries : []);

/** Any mistake that concerns a built-in record is then shown at `simulationType`. */
function placedAt(value: Value, offset: number): Value {
  if (value.kind === 'list')
    return { ...value, offset, items: value.items.map((item) => placedAt(item, offset)) };
  if (value.kind !== 'map') return { ...value, offset };
  const entries = value.entries.map((entry) => ({ ...entry, offset, value: placedAt(entry.value, offset) }));
  return { ...value, offset, entries };
}

/** Ours first and in our order, with theirs taking the place of those with the same key. */
function merged(
  ours: readonly Entry[],
  theirs: readonly Entry[],
  merge: (our: Entry, their: Entry) => Entry,
): Entry[] {
  const replaced = ours.map((our) => {
    const their = theirs.find(({ key }) => key === our.key);
    return their ? merge(our, their) : our;
  });
  return [...replaced, ...theirs.filter(({ key }) => !ours.some((our) => our.key === key))];
}

const withEntries = (entry: Entry, entries: readonly Entry[]): Entry => ({
  ...entry,
  value: { kind: 'map', offset: entry.value.offset, entries },
});

/** A body's `shapes` is an id in an engine's table, so a replica that is sent the one needs the other. */
export function withSentShapes(table: TableSchema, components: readonly ComponentSchema[]): TableSchema {
  const body = components.find(({ name }) => name === 'RigidBody');
  const isSent = body?.fields.some(({ name, replicate }) => name === 'shapes' && replicate);
  if (!isSent || !table.internal || table.name !== 'PhysicsShapes') return table;
  const replicate = { encoding: 'pod', condition: 'always' } as const;
  return { ...table, fields: table.fields.map((field) => ({ ...field, replicate })) };
}

export class BuiltIns {
  private readonly open: readonly Entry[];
  private readonly internal: readonly Entry[];

  constructor(
    records: EngineRecords,
    private readonly option: Entry,
    private readonly reader: Reader,
  ) {
    const read = (text: string): readonly Entry[] =>
      entriesOf(placedAt(readTree(text, reader), option.offset));
    this.open = read(records.open);
    this.internal = read(records.internal);
  }

  isInternal(name: string): boolean {
    return this.internal.some(({ value }) => entriesOf(value).some(({ key }) => key === name));
  }

  addTo(section: string, own: readonly Entry[]): Entry[] {
    const sections = [...this.open, ...this.internal].filter(({ key }) => key === section);
    return merged(
      sections.flatMap(({ value }) => entriesOf(value)),
      own,
      (our, their) =>
        this.mergeRecord(our, their, section === 'tables' ? MAX_ENGINE_RESERVE : LIMITS.outsideBytes),
    );
  }

  private mergeRecord(our: Entry, their: Entry, maxReserve: number): Entry {
    if (our.value.kind !== 'map') return this.refuse(our, their, 'Rename or remove it.');
    const members = this.reader.entries(their, `${our.key}: { $tracked: true }`);
    if (!this.isInternal(our.key))
      return withEntries(
        their,
        merged(our.value.entries, members, (field, own) => this.mergeField(field, own)),
      );
    const reserve = members.find(({ key }) => key === '$reserve');
    if (members.some((member) => member !== reserve))
      return this.refuse(our, their, 'Remove it; all that can change is the $reserve of a table.');
    if (this.reader.count(reserve, maxReserve) === undefined) return our;
    return withEntries(
      their,
      merged(our.value.entries, members, (_, own) => own),
    );
  }

  private mergeField(our: Entry, their: Entry): Entry {
    const optionsOf = (field: Entry): readonly Entry[] =>
      field.value.kind === 'map' ? field.value.entries : [{ ...field, key: 'type' }];
    const options = merged(optionsOf(our), optionsOf(their), (_, own) => own);
    const type = textOf(optionsOf(our)[0].value);
    if (textOf(options[0].value) === type && options.every(({ key }) => FIELD_OPTIONS.includes(key)))
      return withEntries(their, options);
    return this.refuse(our, their, `It is a ${type}; you may give it a default, gpu or replicate.`);
  }

  private refuse(our: Entry, their: Entry, hint: string): Entry {
    this.reader.add(their, `${quote(our.key)} comes with ${textOf(this.option.value)}.`, hint);
    return our;
  }
}
