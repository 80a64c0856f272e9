import { parse } from '@babel/parser';
import type { ParserPlugin } from '@babel/parser';
import type { Node, Program } from '@babel/types';

/** Undefined on a syntax error, which the compiler that runs next reports in its usual form. */
export function parseProgram(code: string, fileName: string): Program | undefined {
  const plugins: ParserPlugin[] = ['typescript', 'decorators', 'decoratorAutoAccessors'];
  if (!/\.[cm]?ts$/.test(fileName)) plugins.push('jsx');
  try {
    return parse(code, { sourceType: 'module', plugins, errorRecovery: true, attachComment: false }).program;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

export function isNode(value: unknown): value is Node {
  return typeof (value as Partial<Node> | null | undefined)?.type === 'string';
}

/** Each node under `root` with its parent, which comes before it. */
export function descendantsOf(root: Node): Map<Node, Node | undefined> {
  const parents = new Map<Node, Node | undefined>([[root, undefined]]);
  for (const node of parents.keys()) {
    for (const child of Object.values(node).flat()) if (isNode(child)) parents.set(child, node);
  }
  return parents;
}

export function rangeOf(node: Node): [start: number, end: number] {
  return [node.start ?? 0, node.end ?? 0];
}

export function contains(outer: Node, inner: Node): boolean {
  const [[outerStart, outerEnd], [start, end]] = [rangeOf(outer), rangeOf(inner)];
  return outerStart <= start && end <= outerEnd;
}

/** The expression inside `as`, `satisfies`, `!` and the like. */
export function withoutTypes(node: Node): Node {
  const isWrapper = /^TS((As|Satisfies|NonNull|Instantiation)Expression|TypeAssertion)$/.test(node.type);
  return isWrapper && 'expression' in node && isNode(node.expression) ? withoutTypes(node.expression) : node;
}

/** What an identifier or a string spells. */
export function nameOf(node: Node): string | undefined {
  if (node.type === 'Identifier') return node.name;
  return node.type === 'StringLiteral' ? node.value : undefined;
}

/** The key of a property, a method or a member access, unless it is computed. */
export function keyOf(node: Node): string | undefined {
  if ('computed' in node && node.computed) return undefined;
  if ('key' in node) return nameOf(node.key);
  return node.type === 'MemberExpression' ? nameOf(node.property) : undefined;
}
