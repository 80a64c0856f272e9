import type { Rule, SourceCode } from 'eslint';
import type * as ESTree from 'estree';
import { enclosingClass } from '../support/declared-types.js';
import { accumulates, changesCollection, createsCollection, isReset } from '../support/mutations.js';
import { ancestors, contains, isWritten, keyName, parentOf } from '../support/syntax.js';

/** One `this.field` in a method. */
interface Access {
  readonly node: ESTree.MemberExpression;
  readonly method: ESTree.MethodDefinition;
}

export const noSystemState: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: { description: "Keep nothing in a system's fields from one tick to the next" },
    schema: [],
    messages: {
      field:
        'this.{{name}} outlives the tick but is not rolled back. Keep it in a singleton or a component, ' +
        'or reset it before its first use in each tick. A value that follows from the state can go in a DerivedCache.',
    },
  },
  create(context) {
    const source = context.sourceCode;
    const accesses = new Map<ESTree.ClassBody | undefined, Map<string, Access[]>>();
    return {
      'MemberExpression[object.type="ThisExpression"]'(node: ESTree.MemberExpression): void {
        const method = ancestors(node).find((outer) => outer.type === 'MethodDefinition');
        if (!method || method.kind === 'constructor') return;
        const fields = accesses.get(enclosingClass(node)) ?? new Map<string, Access[]>();
        accesses.set(enclosingClass(node), fields);
        fields.set(keyName(node), [...(fields.get(keyName(node)) ?? []), { node, method }]);
      },
      'ClassBody:exit'(body: ESTree.ClassBody): void {
        if (!isSystem(body, source) || isOutsideState(body)) return;
        for (const [name, uses] of accesses.get(body) ?? []) {
          const change = uses.find(({ node }) => changesField(node, body));
          if (change && !isScratch(uses, change))
            context.report({ node: change.node, messageId: 'field', data: { name } });
        }
      },
    };
  },
};

function isSystem(body: ESTree.ClassBody, source: SourceCode): boolean {
  const heading = source.text.slice(parentOf(body)?.range?.[0], body.range?.[0]);
  const { decorators = [] } = parentOf(body) as { decorators?: ESTree.Node[] };
  const marks = [heading, ...decorators.map((decorator) => source.getText(decorator))];
  return (
    marks.some((mark) => /ECSSystem\b|\wSystem\b/.test(mark)) ||
    body.body.some((member) => keyName(member) === 'inject')
  );
}

/** Its fields are what it saves, so they do roll back. */
function isOutsideState(body: ESTree.ClassBody): boolean {
  const names = body.body.map(keyName);
  return names.includes('save') && names.includes('load') && !names.includes('update');
}

/** Writes through an injected field reach the arena, so only objects that the system made itself count. */
function changesField(node: ESTree.MemberExpression, body: ESTree.ClassBody): boolean {
  if (isWritten(node)) return true;
  const field = body.body.find(
    (member) => member.type === 'PropertyDefinition' && keyName(member) === keyName(node),
  );
  const value = field?.type === 'PropertyDefinition' ? field.value : undefined;
  if (createsCollection(value)) return changesCollection(node);
  return /^(Array|Object|New)Expression$/.test(value?.type ?? '') && accumulates(node);
}

/** Scratch is reset, unconditionally, before `update` reads it or else before the changing method does. */
function isScratch(uses: readonly Access[], change: Access): boolean {
  const method = uses.find((use) => keyName(use.method) === 'update')?.method ?? change.method;
  const [first, second] = uses
    .filter((use) => use.method === method)
    .map(({ node }) => node) as ESTree.Node[];
  const statement = ancestors(first).find(({ type }) => type === 'ExpressionStatement');
  if (statement?.parent !== method.value.body || !isReset(first)) return false;
  return !(second as ESTree.Node | undefined) || !contains(statement, second);
}
