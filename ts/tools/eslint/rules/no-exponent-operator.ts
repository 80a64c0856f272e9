import type { Rule, SourceCode } from 'eslint';
import type * as ESTree from 'estree';
import { useMathOps } from '../support/math-ops.js';
import { initialValue } from '../support/syntax.js';

const SIMPLE_TARGET = /^[\w$#.[\]]+$/;

export const noExponentOperator: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: { description: 'Use MathOps.pow for **, whose result differs between engines' },
    fixable: 'code',
    schema: [],
    messages: { exponent: '** gives different bits in different engines. Use MathOps.pow, or multiply.' },
  },
  create(context) {
    const source = context.sourceCode;
    const argument = (node: ESTree.Node): string =>
      node.type === 'SequenceExpression' ? `(${source.getText(node)})` : source.getText(node);

    function check(node: ESTree.BinaryExpression | ESTree.AssignmentExpression): void {
      const { left, right } = node;
      if (isBigInt(left, source) || isBigInt(right, source) || isPowerOfTwoConstant(left, right)) return;
      const power = `MathOps.pow(${argument(left)}, ${argument(right)})`;
      const isAssignment = node.type === 'AssignmentExpression';
      // Rewriting `a **= b` evaluates `a` twice.
      const fixable = !isAssignment || SIMPLE_TARGET.test(argument(left));
      const text = isAssignment ? `${argument(left)} = ${power}` : power;
      context.report({ node, messageId: 'exponent', fix: fixable ? useMathOps(node, text, source) : null });
    }
    return { 'BinaryExpression[operator="**"]': check, 'AssignmentExpression[operator="**="]': check };
  },
};

function isBigInt(operand: ESTree.Node, source: SourceCode): boolean {
  const node = initialValue(operand, source);
  return 'bigint' in node || (node.type === 'CallExpression' && source.getText(node.callee) === 'BigInt');
}

/** `2 ** 32` and its like are exact everywhere. */
function isPowerOfTwoConstant(base: ESTree.Node, exponent: ESTree.Node): boolean {
  return (
    base.type === 'Literal' &&
    base.value === 2 &&
    exponent.type === 'Literal' &&
    Number.isInteger(exponent.value)
  );
}
