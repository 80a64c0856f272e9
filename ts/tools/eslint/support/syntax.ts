import type { Rule, Scope, SourceCode } from 'eslint';
import type * as ESTree from 'estree';

/** A node of one kind, with the `parent` that ESLint adds. */
export type Node<Type extends ESTree.Node['type'] = ESTree.Node['type']> = Extract<
  ESTree.Node,
  { type: Type }
> & {
  readonly parent: Node;
};

const FUNCTIONS = ['FunctionDeclaration', 'FunctionExpression', 'ArrowFunctionExpression'] as const;
const WRAPPERS = ['ChainExpression', 'TSAsExpression', 'TSNonNullExpression', 'TSSatisfiesExpression'];

export function parentOf(node: ESTree.Node): Node | undefined {
  return ((node as Rule.Node).parent as Node | null) ?? undefined;
}

/** The nodes around `node`, innermost first. */
export function ancestors(node: ESTree.Node): Node[] {
  const found: Node[] = [];
  for (let parent = parentOf(node); parent; parent = parentOf(parent)) found.push(parent);
  return found;
}

export function isFunction(node: ESTree.Node): node is ESTree.Function {
  return FUNCTIONS.some((type) => type === node.type);
}

export function enclosingFunction(node: ESTree.Node): ESTree.Node | undefined {
  return ancestors(node).find(isFunction);
}

export function contains(outer: ESTree.Node, inner: ESTree.Node): boolean {
  return outer === inner || ancestors(inner).some((node) => node === outer);
}

/** `node` together with any `!`, `as` or `?.` around it. */
export function withWrappers(node: ESTree.Node): Node {
  const parent = parentOf(node);
  return parent && WRAPPERS.includes(parent.type) ? withWrappers(parent) : (node as Node);
}

/** The name in `a.name`, `a['name']`, `a.#name` or `{ name: … }`; empty if it is only known at run time. */
export function keyName(node: ESTree.Node): string {
  const key = node.type === 'MemberExpression' ? node.property : 'key' in node ? node.key : undefined;
  if (key?.type === 'Literal') return String(key.value);
  if (key?.type === 'PrivateIdentifier') return `#${key.name}`;
  return key?.type === 'Identifier' && 'computed' in node && !node.computed ? key.name : '';
}

/** The name of the method that `node` calls; empty if it is not a method call. */
export function calledMethod(node: ESTree.Node | null | undefined): string {
  return node?.type === 'CallExpression' && node.callee.type === 'MemberExpression'
    ? keyName(node.callee)
    : '';
}

/** The access `node.something`, if `node` stands in one. */
export function memberOn(node: ESTree.Node): Node<'MemberExpression'> | undefined {
  const outer = withWrappers(node);
  return outer.parent.type === 'MemberExpression' && outer.parent.object === outer ? outer.parent : undefined;
}

/** The call `node(…)`, if `node` stands in one. */
export function callOf(node: ESTree.Node): Node<'CallExpression'> | undefined {
  const outer = withWrappers(node);
  return outer.parent.type === 'CallExpression' && outer.parent.callee === outer ? outer.parent : undefined;
}

export function isWritten(node: ESTree.Node): boolean {
  const outer = withWrappers(node);
  const { parent } = outer;
  return (
    parent.type === 'UpdateExpression' || (parent.type === 'AssignmentExpression' && parent.left === outer)
  );
}

export function findVariable(
  name: string,
  from: ESTree.Node,
  source: SourceCode,
): Scope.Variable | undefined {
  for (let scope: Scope.Scope | null = source.getScope(from); scope; scope = scope.upper) {
    const variable = scope.set.get(name);
    if (variable) return variable;
  }
  return undefined;
}

/** What a variable was initialised with, or `node` itself if it is not such a variable. */
export function initialValue(node: ESTree.Node, source: SourceCode): ESTree.Node {
  const definition =
    node.type === 'Identifier' ? findVariable(node.name, node, source)?.defs.at(0) : undefined;
  return definition?.type === 'Variable' ? (definition.node.init ?? node) : node;
}
