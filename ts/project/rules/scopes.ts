import type { Identifier, Node, Program } from '@babel/types';
import { contains, descendantsOf, keyOf, rangeOf, withoutTypes } from '../syntax.js';

/** A name that a file declares. */
export interface Binding {
  readonly name: string;
  /** A declarator, a class, a function, an enum, a namespace, an import's specifier, or a parameter's name. */
  readonly declaration: Node;
  /** The statements beside the declaration that change its value, as `table.push(1)` does. */
  readonly changes: Set<Node>;
}

const FUNCTION = /^(Function|ArrowFunction)(Declaration|Expression)$|Method$/;
const HOLDS_VARS = new RegExp(`${FUNCTION.source}|^(Program|StaticBlock|TSModuleBlock)$`);
const HOLDS_LETS = new RegExp(`${HOLDS_VARS.source}|^(Block|Switch|For|ForIn|ForOf)Statement$`);
const NAMED = /^(Class|Function|TSEnum|TSModule|TSImportEquals)Declaration$/;
const CHANGES_OBJECT = /^(push|unshift|splice|fill|sort|reverse|set|add)$/;
const CHANGES_FIRST_ARGUMENT = /^(assign|definePropert(y|ies)|setPrototypeOf)$/;

/** The names that a pattern or a declaration introduces. */
export function namesIn(pattern: Node | null | undefined): Identifier[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ObjectPattern':
      return pattern.properties.flatMap(namesIn);
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesIn);
    case 'ObjectProperty':
      return namesIn(pattern.value);
    case 'AssignmentPattern':
      return namesIn(pattern.left);
    case 'RestElement':
      return namesIn(pattern.argument);
    case 'TSParameterProperty':
      return namesIn(pattern.parameter);
    case 'VariableDeclaration':
      return pattern.declarations.flatMap(({ id }) => namesIn(id));
    default:
      return pattern && NAMED.test(pattern.type) && 'id' in pattern ? namesIn(pattern.id) : [];
  }
}

/** The `a` of `a.b[c]` and of `a.b(c).d`. */
function rootOf(expression: Node): Node {
  const node = withoutTypes(expression);
  if (node.type === 'MemberExpression') return rootOf(node.object);
  return node.type === 'CallExpression' && node.callee.type === 'MemberExpression'
    ? rootOf(node.callee)
    : node;
}

/** What `node` writes to. A method whose result is dropped was most likely called to change its object. */
function targetsOf(node: Node, parent: Node | undefined): Node[] {
  if (node.type === 'AssignmentExpression') return [node.left, ...namesIn(node.left)];
  if (node.type === 'UpdateExpression') return [node.argument];
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return [];
  const method = keyOf(node.callee) ?? '';
  if (CHANGES_FIRST_ARGUMENT.test(method)) return node.arguments.slice(0, 1);
  const isDropped = parent?.type === 'ExpressionStatement' && !/^(forEach|map)$/.test(method);
  return isDropped || CHANGES_OBJECT.test(method) ? [node.callee] : [];
}

/** Each name is looked up through all that encloses it, so depth costs its square. */
const MAX_DEPTH = 1000;

function checkDepth(parents: ReadonlyMap<Node, Node | undefined>): void {
  let depth = 0;
  // The nodes come level by level, so the last is among the deepest.
  for (let node = [...parents.keys()].at(-1); node; node = parents.get(node)) depth++;
  if (depth > MAX_DEPTH) throw new RangeError(`The code nests more than ${MAX_DEPTH} deep.`);
}

/** Which declaration each identifier of a file means. */
export class Scopes {
  readonly parents: ReadonlyMap<Node, Node | undefined>;
  private readonly declared = new Map<Node, Map<string, Binding>>();
  private readonly scopeOf = new Map<Binding, Node>();

  constructor(program: Program) {
    this.parents = descendantsOf(program);
    checkDepth(this.parents);
    for (const node of this.parents.keys()) this.declareNamesOf(node);
    this.findChanges();
  }

  bindingOf(identifier: Node): Binding | undefined {
    if (identifier.type !== 'Identifier') return undefined;
    for (let node = this.parents.get(identifier); node; node = this.parents.get(node)) {
      const binding = this.declared.get(node)?.get(identifier.name);
      if (binding) return binding;
    }
    return undefined;
  }

  private declareNamesOf(node: Node): void {
    if (node.type === 'VariableDeclaration') {
      const scope = this.enclosing(node, node.kind === 'var' ? HOLDS_VARS : HOLDS_LETS);
      for (const declarator of node.declarations)
        for (const { name } of namesIn(declarator.id)) this.declare(scope, name, declarator);
    } else if (NAMED.test(node.type)) {
      for (const { name } of namesIn(node)) this.declare(this.enclosing(node, HOLDS_LETS), name, node);
    } else if (node.type === 'ImportDeclaration') {
      for (const specifier of node.specifiers)
        this.declare(this.enclosing(node, HOLDS_VARS), specifier.local.name, specifier);
    }
    const own = [
      ...(FUNCTION.test(node.type) && 'params' in node ? node.params : []),
      node.type === 'CatchClause' ? node.param : undefined,
      node.type === 'ClassExpression' || node.type === 'FunctionExpression' ? node.id : undefined,
    ];
    for (const identifier of own.flatMap(namesIn)) this.declare(node, identifier.name, identifier);
  }

  private declare(scope: Node, name: string, declaration: Node): void {
    const names = this.declared.get(scope) ?? new Map<string, Binding>();
    this.declared.set(scope, names);
    const earlier = names.get(name);
    if (earlier) return void earlier.changes.add(declaration);
    const binding = { name, declaration, changes: new Set<Node>() };
    names.set(name, binding);
    this.scopeOf.set(binding, scope);
  }

  /** A write in a function or a class takes effect in the statements that call it. */
  private findChanges(): void {
    const callers = new Map<Node, Node[]>();
    const indirect: [Binding, Node][] = [];
    for (const [node, parent] of this.parents) {
      const called = node.type === 'CallExpression' ? this.bindingOf(node.callee) : undefined;
      const caller = called && this.statementBeside(called, node);
      if (caller && !/Declaration$/.test(caller.type)) {
        const home = this.statementBeside(called, called.declaration);
        callers
          .set(home, callers.get(home) ?? [])
          .get(home)
          ?.push(caller);
      }
      for (const target of targetsOf(node, parent)) {
        const binding = this.bindingOf(rootOf(target));
        if (!binding || contains(binding.declaration, node)) continue;
        const statement = this.statementBeside(binding, node);
        if (/Declaration$/.test(statement.type)) indirect.push([binding, statement]);
        else binding.changes.add(statement);
      }
    }
    for (const [{ changes }, home] of indirect)
      for (const caller of callers.get(home) ?? []) changes.add(caller);
  }

  /** The statement in the scope of `binding` that holds `node`. */
  private statementBeside(binding: Binding, node: Node): Node {
    const parent = this.parents.get(node);
    return !parent || parent === this.scopeOf.get(binding) ? node : this.statementBeside(binding, parent);
  }

  private enclosing(node: Node, kind: RegExp): Node {
    const parent = this.parents.get(node);
    return !parent || kind.test(parent.type) ? (parent ?? node) : this.enclosing(parent, kind);
  }
}

/** All the code that gives a binding its value, in the order of the file. */
export function codeOf({ declaration, changes }: Binding): Node[] {
  return [declaration, ...changes].sort((a, b) => rangeOf(a)[0] - rangeOf(b)[0]);
}
