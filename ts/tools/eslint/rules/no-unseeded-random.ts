import type { Rule, SourceCode } from 'eslint';
import type * as ESTree from 'estree';
import { enclosingClass, fieldClasses } from '../support/declared-types.js';
import { globalUses } from '../support/globals.js';
import { ancestors, callOf } from '../support/syntax.js';

const RANDOM_FUNCTIONS = /^(Math\.random|crypto\.(getRandomValues|randomUUID))$/;
const NODE_RANDOM_FUNCTIONS = /^(random[A-Z]|getRandomValues$)/;

export const noUnseededRandom: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: { description: "Draw random numbers from the simulation's PRNG" },
    fixable: 'code',
    schema: [],
    messages: { unseeded: '{{path}} differs on every client. Inject PRNG and draw from that.' },
  },
  create: (context) => ({
    Program(): void {
      for (const { path, node } of globalUses(context.sourceCode)) {
        if (!RANDOM_FUNCTIONS.test(path)) continue;
        const field =
          path === 'Math.random' && callOf(node) ? prngField(node, context.sourceCode) : undefined;
        const fix: Rule.ReportFixer = (fixer) =>
          field ? fixer.replaceText(node, `this.${field}.getFloat`) : null;
        context.report({ node, messageId: 'unseeded', data: { path }, fix });
      }
    },
    'ImportDeclaration[source.value=/^(node:)?crypto$/] > ImportSpecifier'(
      node: ESTree.ImportSpecifier,
    ): void {
      const name = context.sourceCode.getText(node.imported);
      if (NODE_RANDOM_FUNCTIONS.test(name))
        context.report({ node, messageId: 'unseeded', data: { path: name } });
    },
  }),
};

/** The field that holds the PRNG, if `this` is an instance that has one where `node` stands. */
function prngField(node: ESTree.Node, source: SourceCode): string | undefined {
  const owner = ancestors(node).find(({ type }) =>
    /^Function(Expression|Declaration)$|^ClassBody$/.test(type),
  );
  if (owner?.parent.type !== 'MethodDefinition' || owner.parent.static) return undefined;
  return [...fieldClasses(enclosingClass(node), source)].find(([, className]) => className === 'PRNG')?.[0];
}
