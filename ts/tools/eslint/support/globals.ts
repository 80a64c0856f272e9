import type { Scope, SourceCode } from 'eslint';
import type * as ESTree from 'estree';
import { findVariable, keyName, memberOn, withWrappers } from './syntax.js';

/** A place where a global, or something inside one, is named: `Math` and `Math.sin` are a use each. */
export interface GlobalUse {
  readonly path: string;
  readonly node: ESTree.Node;
}

const GLOBAL_OBJECT = /^(globalThis|window|self|global)\./;

/** Every use of a global in the file, followed through `globalThis`, `const` aliases and destructuring. */
export function globalUses(source: SourceCode): GlobalUse[] {
  const uses: GlobalUse[] = [];

  function follow(path: string, node: ESTree.Node): void {
    uses.push({ path, node });
    const member = memberOn(node);
    const { parent } = withWrappers(node);
    if (member) follow(join(path, keyName(member)), member);
    else if (parent.type === 'VariableDeclarator') bind(path, parent.id);
  }

  function bind(path: string, pattern: ESTree.Node): void {
    if (pattern.type === 'ObjectPattern') {
      for (const property of pattern.properties.filter((part) => part.type === 'Property')) {
        uses.push({ path: join(path, keyName(property)), node: property });
        bind(join(path, keyName(property)), property.value);
      }
    } else if (pattern.type === 'Identifier') {
      const references = findVariable(pattern.name, pattern, source)?.references ?? [];
      if (references.filter((reference) => reference.isWrite()).length > 1) return;
      for (const member of references
        .filter(isValueRead)
        .map(({ identifier }) => memberOn(identifier as ESTree.Node))) {
        if (member) follow(join(path, keyName(member)), member);
      }
    }
  }

  for (const { identifier } of globalReferences(source)) follow(identifier.name, identifier as ESTree.Node);
  return uses;
}

function join(path: string, name: string): string {
  return `${path}.${name}`.replace(GLOBAL_OBJECT, '');
}

function globalReferences(source: SourceCode): Scope.Reference[] {
  const scope = source.scopeManager.globalScope;
  const predefined = scope?.variables.filter(({ defs }) => defs.length === 0) ?? [];
  const references = new Set([
    ...(scope?.through ?? []),
    ...predefined.flatMap((variable) => variable.references),
  ]);
  return [...references].filter(isValueRead);
}

export function isValueRead(reference: Scope.Reference & { isValueReference?: boolean }): boolean {
  const inTypeQuery = /^TS(TypeQuery|QualifiedName)$/.test(
    withWrappers(reference.identifier as ESTree.Node).parent.type,
  );
  return reference.isRead() && reference.isValueReference !== false && !inTypeQuery;
}
