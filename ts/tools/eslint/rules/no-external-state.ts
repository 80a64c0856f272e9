import type { Rule, Scope } from 'eslint';
import type * as ESTree from 'estree';
import { isClientLocal } from '../support/client-local.js';
import { globalUses } from '../support/globals.js';
import { accumulates, changesCollection, createsCollection, isReset } from '../support/mutations.js';
import { enclosingFunction, keyName, memberOn } from '../support/syntax.js';

const HOST_GLOBALS = new Set(
  `document navigator location history screen localStorage sessionStorage indexedDB caches devicePixelRatio
  innerWidth innerHeight matchMedia addEventListener fetch XMLHttpRequest WebSocket Worker Intl WeakRef
  FinalizationRegistry setTimeout setInterval setImmediate requestAnimationFrame requestIdleCallback
  queueMicrotask process.env process.argv process.platform process.nextTick`.split(/\s+/),
);
const GLOBAL_OBJECTS = new Set(['globalThis', 'window', 'self', 'global']);

/** Reached through the global object, these are either harmless or another rule's business. */
const LANGUAGE_GLOBALS = /^(Math|Number|Date|Object|Array|performance|crypto|console)$/;

export const noExternalState: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: { description: 'Read nothing but state and inputs' },
    schema: [],
    messages: {
      host: '{{name}} is outside the simulation, and differs between clients. Send what you need as an input.',
      local: '{{name}} differs between clients, so the simulation must not depend on it.',
      variable: '{{name}} outlives the tick but is not rolled back. Keep it in a singleton or a component.',
    },
  },
  create(context) {
    const source = context.sourceCode;
    return {
      Program(program): void {
        const reported = new Set<ESTree.Node>();
        for (const { path, node } of globalUses(source)) {
          const member = GLOBAL_OBJECTS.has(path) ? memberOn(node) : undefined;
          const isHost = member ? !LANGUAGE_GLOBALS.test(keyName(member)) : HOST_GLOBALS.has(path);
          if (!isHost || reported.has(member ?? node)) continue;
          reported.add(member ?? node);
          context.report({
            node: member ?? node,
            messageId: 'host',
            data: { name: source.getText(member ?? node) },
          });
        }
        for (const variable of source.scopeManager.acquire(program, true)?.variables ?? []) {
          const node = firstLastingChange(variable);
          if (node) context.report({ node, messageId: 'variable', data: { name: variable.name } });
        }
      },
      MemberExpression(node): void {
        if (isClientLocal(node, source) || /^(localeCompare|toLocale\w+)$/.test(keyName(node))) {
          context.report({ node: node.property, messageId: 'local', data: { name: keyName(node) } });
        }
      },
    };
  },
};

/** Where a function changes a module's variable for good. Scratch space that is emptied before use is fine. */
function firstLastingChange({ references, defs }: Scope.Variable): ESTree.Node | undefined {
  const inFunctions = references.filter(({ identifier }) => enclosingFunction(identifier as ESTree.Node));
  const nodes = inFunctions.map(({ identifier }) => identifier as ESTree.Node);
  const reassigned = nodes.find((_, index) => inFunctions[index].isWrite());
  if (reassigned || nodes.some(isReset)) return reassigned;
  const isCollection = defs.some(
    (definition) => definition.type === 'Variable' && createsCollection(definition.node.init),
  );
  return nodes.find(isCollection ? changesCollection : accumulates);
}
