// Turns what the headers declare into TypeScript for the bindings, and lists of exports for CMake.
import { createHash } from 'node:crypto';
import { extensionModules } from '../project.js';
import type { Abi, CEnum, CFunction, CStruct, CType } from './read.js';

const NOTICE = 'Generated from the C headers by `npm run build:wasm`. Do not edit.';

const PREAMBLE = `// ${NOTICE}
//
// A struct is a const enum of byte offsets, so the package has them as literals. Each name ends in the type of the
// field or of its elements, so that a change of type breaks its readers as a change of name does.

/** A plain number passes for any of these, but none passes for another. */
type Kind<Name> = number & { readonly kind?: Name };
/** An address in the module's memory. */
export type Pointer<Struct extends string = any> = Kind<{ to: Struct }>;
/** C's \`bool\`: 0 or 1. */
export type Flag = Kind<'flag'>;
/** An \`rt_error\`: 0 for none. */
export type ErrorCode = Kind<'error'>;
/** As a result, one of 2^31 or more arrives negative. */
export type Uint32 = number;
/** As a result, one of 2^63 or more arrives negative. */
export type Uint64 = bigint;
/** The name of an export that only a module with these functions and layouts has. */
export type Stamp<Exports> = string & { readonly of?: Exports };`;

const SCALARS: Readonly<Partial<Record<CType['kind'], string>>> = {
  void: 'void',
  bool: 'Flag',
  u32: 'Uint32',
  i64: 'bigint',
  u64: 'Uint64',
};

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
const camelCase = (name: string): string =>
  name.toLowerCase().replace(/_(.)/g, (_, first: string) => first.toUpperCase());
const block = (head: string, lines: readonly string[], tail = ''): string =>
  `${head} {\n${lines.map((line) => `  ${line}\n`).join('')}}${tail}`;

function typeName(type: CType): string {
  if (type.kind === 'pointer')
    return type.of.kind === 'struct' && type.of.name ? `Pointer<'${type.of.name}'>` : 'Pointer';
  if (type.kind === 'enum' && type.name === 'rt_error') return 'ErrorCode';
  return SCALARS[type.kind] ?? 'number';
}

function signature({ name, parameters, result }: CFunction): string {
  const list = parameters.map((parameter) => `${camelCase(parameter.name)}: ${typeName(parameter.type)}`);
  return `readonly ${name}: (${list.join(', ')}) => ${typeName(result)};`;
}

function suffixOf(type: CType): string {
  if (type.kind === 'array') return suffixOf(type.of);
  if (type.kind === 'struct' || type.kind === 'other') return '';
  return type.kind === 'pointer' ? '_ptr' : type.kind === 'enum' ? '_u32' : `_${type.kind}`;
}

function layout({ name, size, fields }: CStruct): string {
  const offsets = fields.map((field) => `${field.name}${suffixOf(field.type)} = ${field.offset},`);
  return block(`export const enum ${name}`, [...offsets, `sizeof = ${size},`]);
}

/** Members lose the words that they all start with: RT_OP_MULTIPLY_ADD is `rt_operation.multiplyAdd`. */
function enumeration({ name, members }: CEnum): string {
  const names = members.map((member) => member.name.split('_'));
  const isShared = (place: number): boolean =>
    names.every((words) => words[place] === names[0][place] && /^[A-Z]/.test(words[place + 1] ?? ''));
  let shared = 0;
  while (names.length > 0 && isShared(shared)) shared++;
  const lines = members.map(
    ({ value }, place) => `${camelCase(names[place].slice(shared).join('_'))}: ${value},`,
  );
  return block(`export const ${name} =`, lines, ' as const;');
}

const functionsOf = (abi: Abi, module: string): CFunction[] =>
  abi.functions.filter((each) => each.module === module);

/** Math's covers its functions alone, which take no structs, so that a change to the core leaves its bytes alone. */
function stampsOf(abi: Abi): Record<string, string> {
  const stamp = (covered: unknown): string =>
    `abi_${createHash('sha256').update(JSON.stringify(covered)).digest('hex').slice(0, 8)}`;
  const extensions = Object.fromEntries(extensionModules.map((name) => [name, stamp(abi)]));
  return { core: stamp(abi), math: stamp(functionsOf(abi, 'math')), ...extensions };
}

const MODULES = ['core', 'host', 'math', ...extensionModules];

export function typeScriptOf(abi: Abi): string {
  const sections = [
    PREAMBLE,
    ...MODULES.map((module) =>
      block(`export interface ${capitalised(module)}Exports`, functionsOf(abi, module).map(signature)),
    ),
    Object.entries(stampsOf(abi))
      .map(
        ([module, stamp]) =>
          `export const ${module.toUpperCase()}_STAMP: Stamp<${capitalised(module)}Exports> = '${stamp}';`,
      )
      .join('\n'),
    abi.constants.map(({ name, value }) => `export const ${name} = ${value};`).join('\n'),
    ...abi.enums.map(enumeration),
    ...abi.structs.map(layout),
  ];
  return `${sections.join('\n\n')}\n`;
}

export function cmakeOf(abi: Abi): string {
  const stamps = Object.entries(stampsOf(abi)).map(([module, stamp]) => `set(${module}_stamp ${stamp})\n`);
  const lists = MODULES.map(
    (module) =>
      `\nset(${module}_exports\n${functionsOf(abi, module)
        .map(({ name }) => `  ${name}\n`)
        .join('')})\n`,
  );
  return `# ${NOTICE}\nset(extensions ${extensionModules.join(' ')})\n${stamps.join('')}${lists.join('')}`;
}
