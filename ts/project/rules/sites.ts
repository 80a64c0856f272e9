import type { Node, ObjectExpression } from '@babel/types';
import { keyOf, nameOf } from '../syntax.js';
import type { SourceFile } from './source-file.js';

/** A source file without one of these words has no site. */
export const RULE_NAMES = /\b(systems|subsystems|signals|setup)\b/;
const RULE_NAME = new RegExp(`^${RULE_NAMES.source}$`);

/** A place that gives a game one of its lists, or its `setup`: a property or an export of that name. */
export interface Site {
  readonly name: string;
  /** A property, a method, a declarator, a function's declaration, or an export's specifier. */
  readonly node: Node;
}

export function sitesIn(file: SourceFile): Site[] {
  return [...file.scopes.parents.keys()]
    .flatMap((node) => (node.type === 'ObjectExpression' ? propertiesOfGame(node) : exportsOf(node)))
    .filter(({ name }) => RULE_NAME.test(name));
}

/** `setup` and `signals` are common words, so they count only beside another part of a game. */
function propertiesOfGame({ properties }: ObjectExpression): Site[] {
  const sites = properties.map((node) => ({ node, name: keyOf(node) ?? '' }));
  const isGame = sites.some(
    ({ node, name }) => node.type === 'SpreadElement' || /^(systems|subsystems|schema|config)$/.test(name),
  );
  return isGame ? sites : [];
}

function exportsOf(statement: Node): Site[] {
  if (statement.type !== 'ExportNamedDeclaration' || statement.exportKind === 'type') return [];
  const { declaration, specifiers } = statement;
  if (declaration?.type === 'FunctionDeclaration')
    return [{ node: declaration, name: declaration.id?.name ?? '' }];
  if (declaration?.type === 'VariableDeclaration')
    return declaration.declarations.map((node) => ({ node, name: nameOf(node.id) ?? '' }));
  return specifiers.map((node) => ({ node, name: nameOf(node.exported) ?? '' }));
}
