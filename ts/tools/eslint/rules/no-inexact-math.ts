import type { Rule } from 'eslint';
import type * as ESTree from 'estree';
import { globalUses } from '../support/globals.js';
import { useMathOps } from '../support/math-ops.js';
import { callOf } from '../support/syntax.js';

const IN_MATH_OPS = /^Math\.(a?(sin|cos|tan)|atan2|exp|log2?|pow|sqrt|hypot)$/;
const NOT_IN_MATH_OPS = /^Math\.(a?(sin|cos|tan)h|cbrt|expm1|log10|log1p)$/;

export const noInexactMath: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: { description: 'Use MathOps for the Math functions whose results may differ between engines' },
    fixable: 'code',
    schema: [],
    messages: {
      replace: 'Math.{{name}} may give different bits in different engines. Use MathOps.{{name}}.',
      compose:
        'Math.{{name}} may give different bits in different engines. Build it from MathOps.exp, log or pow.',
    },
  },
  create: (context) => ({
    Program(): void {
      for (const { path, node } of globalUses(context.sourceCode)) {
        const data = { name: path.slice('Math.'.length) };
        if (NOT_IN_MATH_OPS.test(path)) context.report({ node, data, messageId: 'compose' });
        if (!IN_MATH_OPS.test(path)) continue;
        const fixable =
          node.type === 'MemberExpression' && (data.name !== 'hypot' || hasTwoOrThreeArguments(node));
        const fix = fixable ? useMathOps(node, `MathOps.${data.name}`, context.sourceCode) : null;
        context.report({ node, data, messageId: 'replace', fix });
      }
    },
  }),
};

function hasTwoOrThreeArguments(callee: ESTree.Node): boolean {
  const args = callOf(callee)?.arguments ?? [];
  return (args.length === 2 || args.length === 3) && args.every(({ type }) => type !== 'SpreadElement');
}
