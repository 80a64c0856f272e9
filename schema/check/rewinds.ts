// The recent past of some entities, for lag compensation. The core holds it as a table, with a row for each entity and tick.
import { LIMITS } from '../limits.js';
import { isPartOf } from '../members.js';
import type { ComponentSchema, FieldSchema, FilterSchema, TableSchema } from '../model.js';
import { quote } from '../problems.js';
import { suggest } from '../suggest.js';
import type { Entry, Value } from '../yaml/tree.js';
import { isReference } from './field-type.js';
import { compact, type Reader, textOf } from './reader.js';

const KEYS = ['filter', 'fields', 'angles', 'teleports', 'maxMs', '$reserve'] as const;
const USUAL_MAX_MS = 250;
const USUAL_RESERVE = 32_768;
/** The one angle that a game does not declare itself. */
const BUILT_IN_ANGLE = 'Transform2d.rotation';
const STAMP = ['tick', 'row', 'version'].map((name): FieldSchema => ({ name, type: 'uint32' }));

function itemsOf(entry: Entry | undefined): readonly Value[] {
  if (!entry || entry.value.kind === 'empty') return [];
  return entry.value.kind === 'list' ? entry.value.items : [entry.value];
}

const isPlain = ({ type, length, variable, collection }: FieldSchema): boolean =>
  !isReference(type) && length === undefined && !variable && !collection;

/** What a name such as `Position` or `Position.x` stands for, each field under its full name. */
function fieldsNamed(item: Value, included: readonly ComponentSchema[], reader: Reader): FieldSchema[] {
  const wanted = textOf(item);
  const all = included.flatMap(({ name, fields, internal }) =>
    internal ? [] : fields.map((field) => ({ ...field, name: `${name}.${field.name}` })),
  );
  const found = all.filter((field) => isPartOf(field, wanted));
  const awkward = found.find((field) => !isPlain(field) || field.name === 'RigidBody.shapes');
  if (found.length === 0) {
    const message = `${quote(wanted)} is not a field of a component that the filter includes.`;
    reader.add(item, message, () =>
      suggest(
        wanted,
        [...included, ...all].map(({ name }) => name),
      ),
    );
  } else if (awkward) {
    reader.add(
      item,
      `${quote(awkward.name)} cannot be rewound.`,
      'List only single numbers, such as Position.x.',
    );
  }
  return found.map(({ name, type }) => ({ name, type }));
}

export function readRewind(
  entry: Entry,
  components: readonly ComponentSchema[],
  filters: readonly FilterSchema[],
  reader: Reader,
): TableSchema {
  const example = `${entry.key}: { filter: Targets, fields: [Position] }`;
  const options = reader.options(reader.entries(entry, example), KEYS, 'in rewinds');
  if (!options.filter || itemsOf(options.fields).length === 0)
    reader.add(
      entry,
      `The rewind ${quote(entry.key)} needs a filter and fields.`,
      `Write, for example, "${example}".`,
    );
  const filterName = options.filter && textOf(options.filter.value);
  const filter = filters.find(({ name }) => name === filterName);
  if (options.filter && !filter) {
    const hint = suggest(
      filterName ?? '',
      filters.map(({ name }) => name),
    );
    reader.add(options.filter.value, `Unknown filter ${quote(filterName ?? '')}.`, hint);
  }

  const included = components.filter(({ name }) => filter?.include.includes(name));
  const read = (list: Entry | undefined): FieldSchema[] =>
    filter ? itemsOf(list).flatMap((item) => fieldsNamed(item, included, reader)) : [];
  const [listed, angles, teleports] = [options.fields, options.angles, options.teleports].map(read);
  if (options.teleports && teleports.length > 1)
    reader.add(options.teleports, '"teleports" names several fields.', 'Name one, such as Ship.teleports.');
  const kept = [
    ...new Map([...listed, ...angles, ...teleports].map((field) => [field.name, field])).values(),
  ];
  if (kept.length > LIMITS.rewoundFields)
    reader.add(
      entry,
      `A rewind keeps at most ${LIMITS.rewoundFields} fields.`,
      'List only what a shot needs.',
    );

  const isAngle = (name: string): boolean =>
    name === BUILT_IN_ANGLE || angles.some((angle) => angle.name === name);
  return {
    name: entry.key,
    fields: [...STAMP, ...kept.map(({ name, type }) => ({ name: name.replaceAll('.', '_'), type }))],
    reserve: reader.count(options.$reserve, LIMITS.tableRows) ?? USUAL_RESERVE,
    rewind: compact({
      filter: filterName ?? '',
      fields: kept.map(({ name }) => name),
      angles: kept.map(({ name }) => name).filter(isAngle),
      teleports: teleports.at(0)?.name,
      maxMs: reader.count(options.maxMs, LIMITS.rewindMs) ?? USUAL_MAX_MS,
    }),
  };
}
