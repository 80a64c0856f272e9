import type { Class, ClassMethod, Decorator, ImportDeclaration, Node, TSEntityName } from '@babel/types';
import { descendantsOf, parseProgram, rangeOf } from './syntax.js';
import { UserError } from './user-error.js';

/** A source file without one of these words needs no work. */
export const DECORATOR_NAMES = /\bECS(?:System|Signal)\b/;

/** A constructor parameter that cannot be injected. Lines count from 1 and columns from 0. */
export class InjectionError extends UserError {
  constructor(
    message: string,
    readonly position: { line: number; column: number },
  ) {
    super(message);
  }
}

interface Import {
  readonly exportName: string;
  readonly source: string;
  readonly typeOnly: boolean;
}

interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/**
 * Gives each `@ECSSystem()` class a `static inject` from its constructor's types, and turns Retick's
 * decorators into plain calls, so that neither depends on compiler settings. No line moves, so source maps
 * made from the result still fit the original. Returns `undefined` if there is nothing to do.
 */
export function addInjection(code: string, fileName: string): string | undefined {
  const program = DECORATOR_NAMES.test(code) ? parseProgram(code, fileName) : undefined;
  const nodes = program ? [...descendantsOf(program).keys()] : [];
  const names = new ModuleNames(nodes);
  const edits = nodes
    .filter((node) => node.type === 'ClassDeclaration' || node.type === 'ClassExpression')
    .flatMap((node) => classEdits(node, code, names))
    .sort((a, b) => a.start - b.start);
  if (edits.length === 0) return undefined;

  const pieces = edits.map(({ start, text }, i) => code.slice(i === 0 ? 0 : edits[i - 1].end, start) + text);
  return [...pieces, code.slice(edits[edits.length - 1].end), ...names.addedImports.values()].join('');
}

function classEdits(node: Class, code: string, names: ModuleNames): Edit[] {
  const decorators = (node.decorators ?? []).filter((decorator) => isOurs(decorator, names));
  if (decorators.length === 0) return [];

  const members = decorators.map(({ expression }) => {
    const call = code.slice(...rangeOf(expression)).replace(/\/\/.*|\r?\n/g, ' ');
    return `static { ${call}(this); }`;
  });
  const constructor = node.body.body.find(
    (member): member is ClassMethod => member.type === 'ClassMethod' && member.kind === 'constructor',
  );
  const listsDependencies =
    node.body.body.some(isStaticInject) ||
    decorators.some(
      ({ expression }) => expression.type === 'CallExpression' && expression.arguments.length > 0,
    );
  if (constructor && !listsDependencies) {
    // A getter, so that a dependency may be declared later or in a module that imports this one.
    members.unshift(`static get inject() { return [${dependencies(constructor, names).join(', ')}]; }`);
  }

  const closingBrace = rangeOf(node.body)[1] - 1;
  const blanks = decorators
    .map(rangeOf)
    .map(([start, end]) => ({ start, end, text: code.slice(start, end).replace(/./g, ' ') }));
  return [...blanks, { start: closingBrace, end: closingBrace, text: `; ${members.join(' ')} ` }];
}

function isOurs({ expression }: Decorator, names: ModuleNames): boolean {
  if (expression.type !== 'CallExpression') return false;
  const { callee } = expression;
  const name = callee.type === 'MemberExpression' ? callee.property : callee;
  return name.type === 'Identifier' && DECORATOR_NAMES.test(names.exportNameOf(name.name));
}

function isStaticInject(member: Node): boolean {
  if (member.type !== 'ClassProperty' && member.type !== 'ClassMethod') return false;
  return member.static && member.key.type === 'Identifier' && member.key.name === 'inject';
}

function dependencies(constructor: ClassMethod, names: ModuleNames): string[] {
  const parameters = constructor.params.map((node) =>
    node.type === 'TSParameterProperty' ? node.parameter : node,
  );
  const classes = parameters.map((parameter) => {
    const target = parameter.type === 'AssignmentPattern' ? parameter.left : parameter;
    const annotation = 'typeAnnotation' in target ? target.typeAnnotation : undefined;
    const type = annotation?.type === 'TSTypeAnnotation' ? annotation.typeAnnotation : undefined;
    return type?.type === 'TSTypeReference' ? names.valueFor(type.typeName) : undefined;
  });
  while (classes.length > 0 && classes.at(-1) === undefined && isOptional(parameters[classes.length - 1])) {
    classes.pop();
  }
  return classes.map((name, index) => {
    if (name !== undefined) return name;
    const { line = 1, column = 0 } = parameters[index].loc?.start ?? {};
    const message =
      `Parameter ${index + 1} of this constructor cannot be injected, because its type is not a class. ` +
      'Give it the type of one class, or list the classes in "static inject".';
    throw new InjectionError(message, { line, column });
  });
}

function isOptional(parameter: Node): boolean {
  return (
    parameter.type === 'AssignmentPattern' || (parameter.type === 'Identifier' && parameter.optional === true)
  );
}

/** Which of a module's type names also stand for a value, or can be imported as one. */
class ModuleNames {
  readonly addedImports = new Map<string, string>();
  private readonly imports = new Map<string, Import>();
  private readonly values = new Set<string>();

  constructor(nodes: readonly Node[]) {
    for (const node of nodes) {
      if (node.type === 'ImportDeclaration') this.addImports(node);
      if (!/^(ClassDeclaration|VariableDeclarator|TS(Module|ImportEquals)Declaration)$/.test(node.type))
        continue;
      if ('id' in node && node.id?.type === 'Identifier') this.values.add(node.id.name);
    }
  }

  exportNameOf(localName: string): string {
    return this.imports.get(localName)?.exportName ?? localName;
  }

  valueFor(type: TSEntityName): string | undefined {
    if (type.type === 'TSQualifiedName') {
      const namespace = this.valueFor(type.left);
      return namespace === undefined ? undefined : `${namespace}.${type.right.name}`;
    }
    const imported = this.imports.get(type.name);
    if (!imported?.typeOnly) return imported || this.values.has(type.name) ? type.name : undefined;

    const alias = `${type.name}$value`;
    const binding = imported.exportName === '*' ? `* as ${alias}` : `{ ${imported.exportName} as ${alias} }`;
    this.addedImports.set(alias, `\nimport ${binding} from ${JSON.stringify(imported.source)};`);
    return alias;
  }

  private addImports({ specifiers, source, importKind }: ImportDeclaration): void {
    for (const specifier of specifiers) {
      let exportName = specifier.type === 'ImportNamespaceSpecifier' ? '*' : 'default';
      let typeOnly = importKind === 'type';
      if (specifier.type === 'ImportSpecifier') {
        const { imported } = specifier;
        exportName = imported.type === 'Identifier' ? imported.name : JSON.stringify(imported.value);
        typeOnly ||= specifier.importKind === 'type';
      }
      this.imports.set(specifier.local.name, { exportName, source: source.value, typeOnly });
    }
  }
}
