import type { SourceCode } from 'eslint';
import type * as ESTree from 'estree';
import { isValueRead } from './globals.js';
import { keyName, memberOn } from './syntax.js';

/** A place where something of three.js is named. */
export interface ThreeUse {
  readonly name: string;
  readonly node: ESTree.Node;
}

const SPECIFIER = /^three(-stdlib)?(\/|$)/;

export function namesThree(specifier: ESTree.Node | null | undefined): boolean {
  return specifier?.type === 'Literal' && SPECIFIER.test(String(specifier.value));
}

/** Where the values that a declaration imports are used. Types do no arithmetic, and are left out. */
export function importedUses(declaration: ESTree.ImportDeclaration, source: SourceCode): ThreeUse[] {
  return declaration.specifiers.flatMap((specifier) => {
    const references = source.getDeclaredVariables(specifier)[0].references.filter(isValueRead);
    return references.map(({ identifier }) => {
      const node = identifier as ESTree.Identifier;
      if (specifier.type === 'ImportSpecifier') return { name: source.getText(specifier.imported), node };
      const member = memberOn(node);
      return { name: (member && keyName(member)) || node.name, node: member ?? node };
    });
  });
}
