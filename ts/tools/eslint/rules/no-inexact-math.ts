import type { Rule } from 'eslint';
import type * as ESTree from 'estree';
import { globalUses } from '../support/globals.js';
import { useMathOps } from '../support/math-ops.js';
import { callOf } from '../support/syntax.js';
import { importedUses, namesThree } from '../support/three.js';

const IN_MATH_OPS = /^Math\.(a?(sin|cos|tan)|atan2|exp|log2?|pow|sqrt|hypot)$/;
const NOT_IN_MATH_OPS = /^Math\.(a?(sin|cos|tan)h|cbrt|expm1|log10|log1p)$/;
const TWINS = /^(Vector[23]|Quaternion)$/;

export const noInexactMath: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: {
      description: 'Use retick/math, not the functions of Math and three.js that may differ between engines',
    },
    fixable: 'code',
    schema: [],
    messages: {
      replace: 'Math.{{name}} may give different bits in different engines. Use MathOps.{{name}}.',
      compose:
        'Math.{{name}} may give different bits in different engines. Build it from MathOps.exp, log or pow.',
      twin: "three.js's {{name}} is built on Math, and may give different bits in different engines. Import {{name}} from retick/math.",
      three:
        'three.js is built on Math, so {{name}} may give different bits in different engines. ' +
        'Use MathOps, Vector3 and Quaternion from retick/math, and keep three.js in the view.',
    },
  },
  create: (context) => ({
    Program(): void {
      for (const { path, node } of globalUses(context.sourceCode)) {
        if (/^THREE\.\w+$/.test(path)) reportThree(context, node, path.slice('THREE.'.length));
        const data = { name: path.slice('Math.'.length) };
        if (NOT_IN_MATH_OPS.test(path)) context.report({ node, data, messageId: 'compose' });
        if (!IN_MATH_OPS.test(path)) continue;
        const fixable =
          node.type === 'MemberExpression' && (data.name !== 'hypot' || hasTwoOrThreeArguments(node));
        const fix = fixable ? useMathOps(node, `MathOps.${data.name}`, context.sourceCode) : null;
        context.report({ node, data, messageId: 'replace', fix });
      }
    },
    ImportDeclaration(declaration): void {
      if (!namesThree(declaration.source)) return;
      for (const { node, name } of importedUses(declaration, context.sourceCode))
        reportThree(context, node, name);
    },
    'ExportNamedDeclaration, ExportAllDeclaration, ImportExpression'(
      node: ESTree.ExportAllDeclaration & { exportKind?: string },
    ): void {
      if (namesThree(node.source) && node.exportKind !== 'type') reportThree(context, node, 'this module');
    },
    'CallExpression[callee.name="require"]'(node: ESTree.CallExpression): void {
      if (namesThree(node.arguments[0])) reportThree(context, node, 'this module');
    },
  }),
};

/** There is no fix, since the methods have other names. */
function reportThree(context: Rule.RuleContext, node: ESTree.Node, name: string): void {
  context.report({ node, data: { name }, messageId: TWINS.test(name) ? 'twin' : 'three' });
}

function hasTwoOrThreeArguments(callee: ESTree.Node): boolean {
  const args = callOf(callee)?.arguments ?? [];
  return (args.length === 2 || args.length === 3) && args.every(({ type }) => type !== 'SpreadElement');
}
