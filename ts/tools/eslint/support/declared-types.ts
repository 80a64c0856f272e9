import type { SourceCode } from 'eslint';
import type * as ESTree from 'estree';
import { ancestors, calledMethod, findVariable, initialValue, keyName } from './syntax.js';

/** The parts of typescript-eslint's nodes that ESTree lacks. */
interface Annotated {
  readonly parameter?: ESTree.Node;
  readonly typeAnnotation?: { readonly typeAnnotation: ESTree.Node };
}

export function enclosingClass(node: ESTree.Node): ESTree.ClassBody | undefined {
  return ancestors(node).find((ancestor) => ancestor.type === 'ClassBody');
}

/** The class named in the annotation of each instance field, those declared in the constructor included. */
export function fieldClasses(body: ESTree.ClassBody | undefined, source: SourceCode): Map<string, string> {
  const classes = new Map<string, string>();
  for (const member of body?.body ?? []) {
    if (member.type === 'PropertyDefinition' && !member.static) {
      classes.set(keyName(member), annotatedClass(member, source));
    } else if (member.type === 'MethodDefinition' && member.kind === 'constructor') {
      for (const { parameter } of member.value.params as Annotated[]) {
        if (parameter?.type === 'Identifier') classes.set(parameter.name, annotatedClass(parameter, source));
      }
    }
  }
  return classes;
}

/** The class of `this.field`, a variable or `runner.get(Class)`, as far as the file says; otherwise empty. */
export function declaredClass(node: ESTree.Node, source: SourceCode): string {
  const identifier =
    node.type === 'Identifier' ? findVariable(node.name, node, source)?.identifiers.at(0) : undefined;
  const annotated = identifier ? annotatedClass(identifier, source) : '';
  if (annotated !== '') return annotated;

  const value = initialValue(node, source);
  if (value.type === 'MemberExpression' && value.object.type === 'ThisExpression') {
    return fieldClasses(enclosingClass(value), source).get(keyName(value)) ?? '';
  }
  const isLookUp =
    value.type === 'CallExpression' && calledMethod(value) === 'get' && value.arguments.length === 1;
  return isLookUp ? lastName(value.arguments[0], source) : '';
}

/** `B` for both `B` and `a.B`. */
export function lastName(node: ESTree.Node, source: SourceCode): string {
  return source.getLastToken(node)?.value ?? '';
}

function annotatedClass(node: ESTree.Node, source: SourceCode): string {
  const type = (node as Annotated).typeAnnotation?.typeAnnotation;
  return type && (type.type as string) === 'TSTypeReference' ? lastName(type, source) : '';
}
