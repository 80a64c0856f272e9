import type { Rule, SourceCode } from 'eslint';
import type * as ESTree from 'estree';
import { ancestors, findVariable, isFunction } from './syntax.js';

/**
 * Replaces `node` with text that uses `MathOps`, and imports that if need be. There is no fix where the name is
 * taken, nor outside a function, where the code would run before `MathOps.init`.
 */
export function useMathOps(node: ESTree.Node, text: string, source: SourceCode): Rule.ReportFixer {
  return (fixer) => {
    if (source.getCommentsInside(node).length > 0 || runsOnImport(node)) return null;
    const replacement = fixer.replaceText(node, text);
    const definition = findVariable('MathOps', node, source)?.defs.at(0);
    if (definition) return definition.type === 'ImportBinding' ? replacement : null;
    if (source.ast.sourceType !== 'module') return null;

    const statement = "import { MathOps } from 'retick/math';";
    const lastImport = source.ast.body.findLast(({ type }) => type === 'ImportDeclaration');
    if (lastImport) return [fixer.insertTextAfter(lastImport, `\n${statement}`), replacement];
    const start = source.text.startsWith('#!') ? source.text.indexOf('\n') + 1 : 0;
    return [fixer.insertTextBeforeRange([start, start], `${statement}\n`), replacement];
  };
}

function runsOnImport(node: ESTree.Node): boolean {
  return !ancestors(node).some(
    (outer) => isFunction(outer) || (outer.type === 'PropertyDefinition' && !outer.static),
  );
}
