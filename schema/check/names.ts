import { LIMITS } from '../limits.js';
import { quote } from '../problems.js';
import type { Problems } from '../problems.js';
import type { Entry } from '../yaml/tree.js';

const words = (list: string): readonly string[] => list.trim().split(/\s+/);

const TYPESCRIPT_KEYWORDS = words(`
  arguments await break case catch class const continue debugger default delete do else enum eval export extends
  false finally for function if implements import in instanceof interface let new null package private protected
  public return static super switch this throw true try typeof var void while with yield`);

/** Keywords up to C23, and the macros of the headers that C systems include. */
const C_KEYWORDS = words(`
  alignas alignof asm auto bool char constexpr double extern float goto inline int long nullptr register restrict
  short signed sizeof static_assert struct thread_local typedef typeof_unqual union unsigned volatile
  errno NULL NAN INFINITY SIZE_MAX INT8_MIN INT16_MIN INT32_MIN INT64_MIN INT8_MAX INT16_MAX INT32_MAX INT64_MAX
  UINT8_MAX UINT16_MAX UINT32_MAX UINT64_MAX`);

const OBJECT_MEMBERS = words(`
  constructor hasOwnProperty isPrototypeOf propertyIsEnumerable prototype toLocaleString toString valueOf`);

const TYPE_KEYWORDS = words(`
  any as bigint boolean globalThis infer keyof never number object readonly string symbol undefined unique unknown`);

const GENERATED_NAMES = words(`
  retick schema createRunner then exports require Object Promise Record
  Int8Array Int16Array Int32Array Uint8Array Uint16Array Uint32Array Float32Array Float64Array`);

function reasons(...groups: [names: readonly string[], reason: string][]): [string, string][] {
  return groups.flatMap(([names, reason]) => names.map((name): [string, string] => [name, reason]));
}

const RESERVED_FOR_FIELDS = new Map(
  reasons(
    [TYPESCRIPT_KEYWORDS, 'is reserved in TypeScript'],
    [C_KEYWORDS, 'is reserved in C'],
    [OBJECT_MEMBERS, 'is a member of every JavaScript object'],
  ),
);

/** Why each word cannot name a record or filter (`class`), or a `field`. */
export const RESERVED: Record<'class' | 'field', ReadonlyMap<string, string>> = {
  field: RESERVED_FOR_FIELDS,
  class: new Map([
    ...RESERVED_FOR_FIELDS,
    ...reasons(
      [TYPE_KEYWORDS, 'is reserved in TypeScript'],
      [GENERATED_NAMES, 'is used by the generated code'],
    ),
  ]),
};

export const IDENTIFIER = /^[A-Za-z_][A-Za-z0-9_]*$/;

/** C keeps `_X`, `__x` and the standard integer types for itself, and the core keeps its prefix. */
export const RESERVED_IN_C = /^(_[A-Z_]|rt_|RT_|(u?int(8|16|32|64|ptr)|size)_t$)/;

export function checkName(entry: Entry, role: 'class' | 'field', problems: Problems): void {
  const name = entry.key;
  const reason = RESERVED[role].get(name);
  if (name.length > LIMITS.nameLength) {
    problems.add(entry, `The name ${quote(name)} is over ${LIMITS.nameLength} characters.`, 'Shorten it.');
  } else if (!IDENTIFIER.test(name)) {
    problems.add(entry, `${quote(name)} is not a valid name.`, spellingHint(name));
  } else if (reason !== undefined) {
    const stem = role === 'class' ? name[0].toUpperCase() + name.slice(1) : name;
    const example = `${stem}${role === 'class' ? 'Data' : 'Value'}`;
    problems.add(entry, `The name ${quote(name)} ${reason}.`, `Rename it, for example to "${example}".`);
  } else if (RESERVED_IN_C.test(name)) {
    const hint = 'Rename it: names may not start with "__", "_" and a capital, or "rt_", nor be a C type.';
    problems.add(entry, `The name ${quote(name)} is reserved in C.`, hint);
  }
}

function spellingHint(name: string): string {
  if (name.includes(':')) return 'Put a space after the colon.';
  const joined = name.replace(/[-. ]+(\w)/g, (_, letter: string) => letter.toUpperCase());
  if (IDENTIFIER.test(joined)) return `Did you mean "${joined}"?`;
  return 'Use ASCII letters, digits and "_", and do not start with a digit.';
}
