import type { Rule, SourceCode } from 'eslint';
import type * as ESTree from 'estree';
import { declaredClass } from '../support/declared-types.js';
import { calledMethod, initialValue, isFunction } from '../support/syntax.js';

const TYPED_ARRAY = /^(Uint|Int)(8|16|32)Array$/;

export const requireSortComparator: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: { description: 'Sort with an explicit, consistent comparator' },
    fixable: 'code',
    hasSuggestions: true,
    schema: [],
    messages: {
      missing: 'Give the sort a comparator: without one, an array is sorted as text.',
      boolean: 'A comparator that returns a boolean sorts differently in each engine. Return a number.',
      ascending: 'Sort numbers in ascending order.',
    },
  },
  create: (context) => ({
    CallExpression(node): void {
      if (!/^(sort|toSorted)$/.test(calledMethod(node)) || node.callee.type !== 'MemberExpression') return;
      const source = context.sourceCode;
      const comparator = node.arguments.at(0);
      if (comparator && source.getText(comparator) !== 'undefined') {
        if (returnsBoolean(initialValue(comparator, source)))
          context.report({ node: comparator, messageId: 'boolean' });
        return;
      }
      const array = initialValue(node.callee.object, source);
      if (array.type === 'CallExpression' && source.getText(array.callee) === 'Object.keys') return;

      const end = (node.range?.[1] ?? 0) - 1;
      const fix: Rule.ReportFixer = (fixer) =>
        fixer.replaceTextRange(comparator?.range ?? [end, end], '(a, b) => a - b');
      // Integer typed arrays sort in this order already. For anything else the author must choose.
      const remedy = holdsIntegers(node.callee.object, source)
        ? { fix }
        : { suggest: [{ messageId: 'ascending', fix }] };
      context.report({ node: node.callee.property, messageId: 'missing', ...remedy });
    },
  }),
};

function holdsIntegers(node: ESTree.Node, source: SourceCode): boolean {
  const value = initialValue(node, source);
  return TYPED_ARRAY.test(
    value.type === 'NewExpression' ? source.getText(value.callee) : declaredClass(node, source),
  );
}

function returnsBoolean(comparator: ESTree.Node): boolean {
  if (!isFunction(comparator)) return false;
  const last = comparator.body.type === 'BlockStatement' ? comparator.body.body.at(-1) : comparator.body;
  const result = last?.type === 'ReturnStatement' ? last.argument : last;
  return result?.type === 'BinaryExpression' && /^([<>]=?|[=!]==?)$/.test(result.operator);
}
