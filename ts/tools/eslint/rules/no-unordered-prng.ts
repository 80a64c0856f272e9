import type { Rule, SourceCode } from 'eslint';
import type * as ESTree from 'estree';
import { isClientLocal } from '../support/client-local.js';
import { ancestors, calledMethod, contains, isFunction } from '../support/syntax.js';
import type { Node } from '../support/syntax.js';

const DRAWS = /^(getFloat|getRandomInt|getRandomIntInclusive)$/;
const DEFERRING_CALLS =
  /\b(then|catch|finally|subscribe|addEventListener|set(Timeout|Interval)|requestAnimationFrame|queueMicrotask)$/;

export const noUnorderedPrng: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: { description: 'Draw from the PRNG in the same order on every client' },
    schema: [],
    messages: {
      comparator: 'Each engine calls a comparator a different number of times. Shuffle by swapping instead.',
      forIn: 'The order of these draws follows the order of keys, which may differ between clients.',
      deferred: 'This draw runs outside the tick, so its place in the sequence differs between clients.',
      local: 'This draw depends on something that differs between clients, so their sequences drift apart.',
    },
  },
  create(context) {
    const source = context.sourceCode;
    const draws: ESTree.Node[] = [];
    const localReads: ESTree.Node[] = [];
    return {
      CallExpression(node): void {
        if (DRAWS.test(calledMethod(node))) draws.push(node);
      },
      MemberExpression(node): void {
        if (isClientLocal(node, source)) localReads.push(node);
      },
      'Program:exit'(): void {
        const isLocal = (test: ESTree.Node): boolean => localReads.some((read) => contains(test, read));
        for (const node of draws) {
          const hazards = [node as Node, ...ancestors(node)].map((inner) =>
            hazardAround(inner, isLocal, source),
          );
          const messageId = hazards.find((hazard) => hazard !== undefined);
          if (messageId !== undefined) context.report({ node, messageId });
        }
      },
    };
  },
};

/** How the place of `node` in its parent disturbs the order of the draws inside it. */
function hazardAround(
  node: Node,
  isLocal: (test: ESTree.Node) => boolean,
  source: SourceCode,
): string | undefined {
  if (node.type === 'Program') return undefined;
  const { parent } = node;
  if (parent.type === 'ForInStatement' && parent.body === node) return 'forIn';
  if (isFunction(node) && parent.type === 'CallExpression') {
    if (/^(sort|toSorted)$/.test(calledMethod(parent))) return 'comparator';
    if (DEFERRING_CALLS.test(source.getText(parent.callee))) return 'deferred';
  }
  return conditionsOn(node).some(isLocal) ? 'local' : undefined;
}

/** The tests that decide whether `node` runs, early exits before it included. */
function conditionsOn(node: Node): ESTree.Node[] {
  const { parent } = node;
  if (parent.type === 'BlockStatement') {
    const earlier = parent.body.slice(
      0,
      parent.body.findIndex((statement) => statement === node),
    );
    return earlier.flatMap((statement) =>
      statement.type === 'IfStatement' && leaves(statement.consequent) ? [statement.test] : [],
    );
  }
  const test = parent.type === 'LogicalExpression' ? parent.left : 'test' in parent ? parent.test : undefined;
  return test && test !== node ? [test] : [];
}

function leaves(statement: ESTree.Node | undefined): boolean {
  if (statement?.type === 'BlockStatement') return leaves(statement.body.at(-1));
  return /^(Return|Continue|Break)Statement$/.test(statement?.type ?? '');
}
