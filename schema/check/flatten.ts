import { LIMITS, formatCount } from '../limits.js';
import { isPartOf } from '../members.js';
import type { FieldSchema, RecordSchema } from '../model.js';
import { quote } from '../problems.js';
import { suggest } from '../suggest.js';
import type { Entry } from '../yaml/tree.js';
import type { FieldType } from './field-type.js';
import { hasRange, readDefault, readRange } from './field-values.js';
import { compact } from './reader.js';
import type { Options, Reader } from './reader.js';

type ValueOptions = Options<'default' | 'min' | 'max'>;

/** The flat fields of one that is declared: itself, or for a struct one for each number in it. */
export function flatten(
  entry: Entry,
  shape: FieldType,
  options: ValueOptions,
  renamedFrom: readonly string[] | undefined,
  reader: Reader,
): FieldSchema[] {
  const { type, length, variable, struct } = shape;
  if (!struct) {
    const named = shape.enum && { name: shape.enum.name, size: shape.enum.members.length };
    const values = {
      default: readDefault(options.default, shape, reader),
      ...readRange(options, shape, reader),
    };
    return [compact({ name: entry.key, type, length, variable, enum: named, ...values, renamedFrom })];
  }
  // This reports that a value of varying size has no default.
  if (variable) readDefault(options.default, shape, reader);
  const bound = options.min ?? options.max;
  if (bound && !struct.fields.some(hasRange))
    reader.add(bound, `The type ${struct.name} has no range.`, `Remove ${quote(bound.key)}.`);
  const defaults = new Map(
    options.default && !variable ? defaultsByPath(options.default, '', struct, reader) : [],
  );
  const fields = struct.fields.map((member, index) => {
    const given = defaults.get(member.name);
    const own = {
      ...member,
      enum: member.enum && shape.enums?.find(({ name }) => name === member.enum?.name),
    };
    const values = given ? readDefault(given, own, reader) : member.default;
    const names = [entry.key, ...(renamedFrom ?? [])].flatMap((outer) =>
      [member.name, ...(member.renamedFrom ?? [])].map((inner) => `${outer}.${inner}`),
    );
    return compact<FieldSchema>({
      ...member,
      ...(hasRange(own) && compact(readRange(options, own, reader))),
      name: names[0],
      length: length === undefined ? member.length : length * (member.length ?? 1),
      within: [compact({ struct: struct.name, length }), ...(member.within ?? [])],
      isArray: member.within ? member.isArray : member.length === undefined ? undefined : true,
      // The core finds a count after the field that it counts.
      variable: index === struct.fields.length - 1 ? variable : undefined,
      default: variable ? undefined : repeated(values, length),
      renamedFrom: names.length > 1 ? names.slice(1) : undefined,
    });
  });
  const problem = findProblem(fields, shape, struct);
  if (problem) reader.add(entry, ...problem);
  return problem ? [] : fields;
}

function repeated(values: FieldSchema['default'], times = 1): FieldSchema['default'] {
  // Past the limit the field is refused, and its default would only take memory.
  if (typeof values !== 'object' || times * values.length > LIMITS.arrayLength) return values;
  return Array.from({ length: times }, () => values).flat();
}

function defaultsByPath(
  entry: Entry,
  prefix: string,
  struct: RecordSchema,
  reader: Reader,
): [string, Entry][] {
  const inside = struct.fields.filter(({ name }) => name.startsWith(prefix));
  const names = [...new Set(inside.map(({ name }) => name.slice(prefix.length).split('.')[0]))];
  return reader.entries(entry, `${entry.key}: { ${names[0]}: 1 }`).flatMap((member): [string, Entry][] => {
    const path = prefix + member.key;
    if (!names.includes(member.key)) {
      reader.add(member, `${quote(struct.name)} has no member ${quote(path)}.`, suggest(member.key, names));
      return [];
    }
    const isStruct = inside.some((field) => field.name !== path && isPartOf(field, path));
    return isStruct ? defaultsByPath(member, `${path}.`, struct, reader) : [[path, member]];
  });
}

function findProblem(
  fields: readonly FieldSchema[],
  { variable }: FieldType,
  struct: RecordSchema,
): [message: string, hint: string] | undefined {
  const array = struct.fields.find(({ length }) => length !== undefined);
  if (array && variable?.kind === 'list') {
    const message = `The elements of a list cannot hold an array, and ${quote(`${struct.name}.${array.name}`)} is one.`;
    return [message, `Use ${struct.name}[N] with a count, or a table.`];
  }
  for (const { name, length = 1, min = -Infinity, max = Infinity, renamedFrom = [] } of fields) {
    if (length > LIMITS.arrayLength) {
      const limit = formatCount(LIMITS.arrayLength);
      return [
        `${quote(name)} has ${formatCount(length)} elements; the limit is ${limit}.`,
        'Shorten an array.',
      ];
    }
    if (name.length > LIMITS.pathLength)
      return [`The name ${quote(name)} is over ${LIMITS.pathLength} characters.`, 'Shorten its parts.'];
    if (renamedFrom.length > LIMITS.formerPaths) {
      const message = `${quote(name)} has ${renamedFrom.length} former names with those of its structs; the limit is ${LIMITS.formerPaths}.`;
      return [message, 'Keep those that stored snapshots have.'];
    }
    if (min > max) return [`The "min" of ${quote(name)} is greater than its "max".`, 'Give both here.'];
  }
  return undefined;
}
