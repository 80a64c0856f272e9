// Finds the marked functions, and every struct, enum and integer constant whose name starts with rt_ or RT_.
import { ToolchainError } from '../../../ts/tools/cli/toolchain/programs.js';
import { childrenOf, type Node, Probe, type Sources, syntaxTree, valueMacros } from './clang.js';

export type Scalar = `${'i' | 'u'}${8 | 16 | 32 | 64}` | 'f32' | 'f64' | 'bool';

export type CType =
  | { readonly kind: Scalar | 'void' | 'other' }
  | { readonly kind: 'enum' | 'struct'; readonly name?: string }
  | { readonly kind: 'pointer' | 'array'; readonly of: CType };

export interface CFunction {
  readonly name: string;
  /** What its mark in retick/export.h says. */
  readonly module: string;
  readonly parameters: readonly { readonly name: string; readonly type: CType }[];
  readonly result: CType;
}

export interface CStruct {
  readonly name: string;
  readonly size: number;
  readonly fields: readonly { readonly name: string; readonly offset: number; readonly type: CType }[];
}

export interface CConstant {
  readonly name: string;
  readonly value: number;
}

export interface CEnum {
  readonly name: string;
  readonly members: readonly CConstant[];
}

export interface Abi {
  readonly functions: readonly CFunction[];
  readonly structs: readonly CStruct[];
  readonly enums: readonly CEnum[];
  readonly constants: readonly CConstant[];
}

/** As wasm32 has them. */
const BUILTINS: Readonly<Partial<Record<string, Scalar | 'void'>>> = {
  void: 'void',
  _Bool: 'bool',
  bool: 'bool',
  char: 'i8',
  'signed char': 'i8',
  'unsigned char': 'u8',
  short: 'i16',
  'unsigned short': 'u16',
  int: 'i32',
  'unsigned int': 'u32',
  long: 'i32',
  'unsigned long': 'u32',
  'long long': 'i64',
  'unsigned long long': 'u64',
  float: 'f32',
  double: 'f64',
};

/** Other ways to spell the type that is their last child. */
const SUGAR = /^(Typedef|Elaborated|Qual|Paren|Decayed|TypeOfExpr|Attributed|MacroQualified)Type$/;

const bare = (type: Node): Node => (SUGAR.test(type.kind) ? bare(type.inner!.at(-1)!) : type);
const isOurs = (name = ''): boolean => /^rt_/i.test(name);

function classify(spelt: Node): CType {
  const { kind, type, decl, inner = [] } = bare(spelt);
  if (kind === 'BuiltinType') return { kind: BUILTINS[type!.qualType] ?? 'other' };
  if (kind === 'EnumType') return { kind: 'enum', name: decl?.name };
  if (kind === 'RecordType') return { kind: 'struct', name: decl?.name };
  if (kind === 'PointerType') return { kind: 'pointer', of: classify(inner[0]) };
  return kind.endsWith('ArrayType') ? { kind: 'array', of: classify(inner[0]) } : { kind: 'other' };
}

function askFunction(probe: Probe, declaration: Node, module: string): () => CFunction {
  const name = declaration.name!;
  const signature = probe.typeOf(name);
  const refuse = (reason: string): never => {
    throw new ToolchainError(`JavaScript cannot call ${name}: ${reason}.`);
  };
  const passable = (node: Node, role: string): CType => {
    const type = classify(node);
    if (type.kind === 'struct')
      refuse(`${role} is a struct by value (${node.type!.qualType}); use a pointer`);
    if (type.kind === 'other') refuse(`${role} is a ${node.type!.qualType}, which no number can hold`);
    return type;
  };
  return () => {
    const { kind, variadic, inner = [] } = bare(signature());
    if (declaration.storageClass === 'static') refuse('it is static');
    if (kind !== 'FunctionProtoType') refuse('it has no prototype; write (void) for no parameters');
    if (variadic) refuse('it takes a variable number of arguments');
    const parameters = childrenOf(declaration, 'ParmVarDecl').map(({ name: given }, place) => {
      const label = given ?? `argument_${place + 1}`;
      return { name: label, type: passable(inner[place + 1], label) };
    });
    return { name, module, parameters, result: passable(inner[0], 'its result') };
  };
}

function askStruct(probe: Probe, declaration: Node): () => CStruct {
  const tag = `${declaration.tagUsed} ${declaration.name}`;
  const size = probe.valueOf(`sizeof(${tag})`);
  const fields = childrenOf(declaration, 'FieldDecl').flatMap(({ name }) => {
    if (!name) return [];
    const offset = probe.valueOf(`__builtin_offsetof(${tag}, ${name})`);
    const type = probe.typeOf(`((${tag} *)0)->${name}`);
    return () => ({ name, offset: offset(), type: classify(type()) });
  });
  return () => ({ name: declaration.name!, size: size(), fields: answers(fields) });
}

function askMembers(probe: Probe, declaration: Node): (() => CConstant)[] {
  const names = childrenOf(declaration, 'EnumConstantDecl').map(({ name }) => name!);
  return names.filter(isOurs).map((name) => {
    const value = probe.valueOf(name);
    return () => ({ name, value: value() });
  });
}

/** The answer is empty unless the macro is a 32-bit integer. */
function askMacro(probe: Probe, name: string): () => CConstant[] {
  const type = probe.typeOf(name);
  const integers = ['int', 'unsigned', 'long', 'unsigned long'].map((integer) => `${integer}: ${name}`);
  const value = probe.valueOf(`_Generic(${name}, ${integers.join(', ')}, default: 0)`);
  return () => (['i32', 'u32'].includes(classify(type()).kind) ? [{ name, value: value() }] : []);
}

const answers = <T>(questions: readonly (() => T)[]): T[] => questions.map((answer) => answer());

/** The compiler runs once for the names, and again for the type and value of each. */
export function readAbi(sources: Sources): Abi {
  const tree = syntaxTree(sources);
  const probe = new Probe();
  // A function may be declared more than once.
  const declarations = new Map(childrenOf(tree, 'FunctionDecl').map((node) => [node.name, node]));
  const functions = [...declarations.values()].flatMap((node) => {
    const module = childrenOf(node, 'SectionAttr').at(0)?.section_name;
    return module ? askFunction(probe, node, module) : [];
  });
  const structs = childrenOf(tree, 'RecordDecl')
    .filter(({ name, completeDefinition }) => completeDefinition && isOurs(name))
    .map((node) => askStruct(probe, node));
  const enums = childrenOf(tree, 'EnumDecl').map((node) => ({
    name: node.name,
    asked: askMembers(probe, node),
  }));
  const macros = valueMacros(sources)
    .filter(isOurs)
    .map((name) => askMacro(probe, name));
  probe.run(sources);
  return {
    functions: answers(functions),
    structs: answers(structs),
    enums: enums.flatMap(({ name, asked }) =>
      name && isOurs(name) ? { name, members: answers(asked) } : [],
    ),
    constants: [
      ...enums.flatMap(({ name, asked }) => (name ? [] : answers(asked))),
      ...answers(macros).flat(),
    ],
  };
}
