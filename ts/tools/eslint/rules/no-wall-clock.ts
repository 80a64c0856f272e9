import type { Rule } from 'eslint';
import type * as ESTree from 'estree';
import { globalUses } from '../support/globals.js';
import { callOf, withWrappers } from '../support/syntax.js';

const CLOCKS = /^(Date\.now|performance\.(now|timeOrigin)|Temporal\.Now|process\.(hrtime|uptime))$/;

export const noWallClock: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: { description: 'Measure time in ticks' },
    schema: [],
    messages: { clock: '{{path}} differs on every client and in every re-simulation. Use the tick.' },
  },
  create: (context) => ({
    Program(): void {
      for (const { path, node } of globalUses(context.sourceCode)) {
        if (CLOCKS.test(path) || (path === 'Date' && givesCurrentDate(node))) {
          context.report({ node, messageId: 'clock', data: { path } });
        }
      }
    },
  }),
};

function givesCurrentDate(date: ESTree.Node): boolean {
  const { parent } = withWrappers(date);
  return callOf(date) !== undefined || (parent.type === 'NewExpression' && parent.arguments.length === 0);
}
