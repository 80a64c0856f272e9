import type { Node } from '@babel/types';
import { contains, isNode, keyOf, nameOf, withoutTypes } from '../syntax.js';
import type { Scopes } from './scopes.js';

/** Some code, whatever its layout, comments and types. */
export interface Fingerprint {
  readonly text: string;
  /** Where it uses what is declared outside it, in order: identifiers, and calls of `require`. */
  readonly references: readonly Node[];
}

const IGNORED_KEYS = new Set([
  ...['start', 'end', 'loc', 'extra', 'shorthand'],
  ...['typeAnnotation', 'typeParameters', 'typeArguments', 'superTypeParameters', 'superTypeArguments'],
  ...['returnType', 'implements', 'accessibility', 'readonly', 'override', 'definite', 'abstract'],
]);
const NO_CODE = /^(EmptyStatement|TS(Declare\w+|IndexSignature|(Interface|TypeAlias)Declaration))$/;

function isCode(node: Node): boolean {
  const isDeclared = 'declare' in node && node.declare;
  return !NO_CODE.test(node.type) && !isDeclared && !(node.type === 'ClassProperty' && node.abstract);
}

/** The name under `key`, if it is that of a property or a label, and so of no variable. */
function plainName(node: Node, key: string, child: unknown): string | undefined {
  const isName =
    key === 'label' ||
    ((key === 'key' || key === 'property') && !('computed' in node && node.computed)) ||
    /^(PrivateName|MetaProperty)$/.test(node.type) ||
    (key === 'id' && node.type === 'TSEnumMember');
  return isName && isNode(child) ? nameOf(child) : undefined;
}

function entriesOf(node: Node): [string, unknown][] {
  const isMarkedOptional = (key: string): boolean => key === 'optional' && !node.type.startsWith('Optional');
  return Object.entries(node)
    .filter(([key, value]) => !IGNORED_KEYS.has(key) && !isMarkedOptional(key) && (value ?? false) !== false)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The bytes of a C module differ with the compiler, so the digest of its sources stands for them. */
function withoutCompiledBytes(node: Node): Node {
  if (node.type !== 'ObjectExpression') return node;
  const keys = node.properties.map(keyOf);
  if (!keys.includes('coreDigest') || !keys.includes('sourceDigest')) return node;
  return { ...node, properties: [node.properties[keys.indexOf('sourceDigest')]] };
}

export function fingerprintOf(code: Node, scopes: Scopes): Fingerprint {
  const references: Node[] = [];

  function describe(value: unknown): unknown {
    if (Array.isArray(value)) return value.filter((item) => !isNode(item) || isCode(item)).map(describe);
    if (!isNode(value)) return typeof value === 'number' ? String(value) : value;
    const node = withoutCompiledBytes(withoutTypes(value));
    if (node.type === 'JSXText') return node.value.replace(/\s+/g, ' ');
    if (node.type === 'CallExpression' && nameOf(node.callee) === 'require') references.push(node);
    const declaration = scopes.bindingOf(node)?.declaration;
    // A parameter has no code, and is known by its name alone.
    if (declaration && declaration.type !== 'Identifier' && !contains(code, declaration)) {
      references.push(node);
      return 'reference';
    }
    return entriesOf(node).map(([key, child]) => [key, plainName(node, key, child) ?? describe(child)]);
  }

  return { text: JSON.stringify(describe(code)), references };
}
