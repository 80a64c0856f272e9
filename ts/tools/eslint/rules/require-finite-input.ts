import type { Rule, SourceCode } from 'eslint';
import type * as ESTree from 'estree';
import type { Schema } from '../../../../schema/model.js';
import { lastName } from '../support/declared-types.js';
import { projectSchema } from '../support/project-schema.js';
import {
  ancestors,
  calledMethod,
  findVariable,
  initialValue,
  keyName,
  memberOn,
  parentOf,
} from '../support/syntax.js';

export const requireFiniteInput: Rule.RuleModule = {
  meta: {
    type: 'suggestion',
    docs: { description: 'Check that the numbers in an input are finite before using them' },
    fixable: 'code',
    hasSuggestions: true,
    schema: [],
    messages: {
      unchecked: 'The input field {{field}} is used without Number.isFinite.',
      zero: 'Read NaN and Infinity as 0.',
    },
  },
  create(context) {
    const source = context.sourceCode;
    const schema = projectSchema(context);

    /** `value` is the expression that reads the field, or the variable it is destructured into. */
    function check(field: string, input: string, value: ESTree.Node): void {
      const isFloat = isFloatField(schema, input, field);
      if (isFloat === false || isChecked(value, source)) return;
      const text = source.getText(value);
      const fix: Rule.ReportFixer = (fixer) =>
        value.type === 'MemberExpression'
          ? fixer.replaceText(value, `(Number.isFinite(${text}) ? ${text} : 0)`)
          : null;
      const remedy = isFloat ? { fix } : { suggest: [{ messageId: 'zero', fix }] };
      context.report({ node: value, messageId: 'unchecked', data: { field }, ...remedy });
    }

    function checkData(data: ESTree.Node, input: string): void {
      const member = memberOn(data);
      const parent = parentOf(data);
      if (member && !memberOn(member)) check(keyName(member), input, member);
      else if (parent?.type === 'VariableDeclarator') checkBinding(parent.id, input);
    }

    function checkBinding(pattern: ESTree.Node, input: string): void {
      for (const read of readsOf(pattern, source)) checkData(read, input);
      for (const property of propertiesOf(pattern)) check(keyName(property), input, property.value);
    }

    return {
      MemberExpression(node): void {
        const input = keyName(node) === 'data' ? inputOf(node.object, source) : undefined;
        if (input !== undefined) checkData(node, input);
      },
      'VariableDeclarator > ObjectPattern'(node: ESTree.ObjectPattern): void {
        const data = propertiesOf(node).find((property) => keyName(property) === 'data');
        const input = data && inputBoundBy(parentOf(node), source);
        if (data && input !== undefined) checkBinding(data.value, input);
      },
    };
  },
};

/** The name of the input class, if `rpc` is an element of what `collectTickRPCs` returned. */
function inputOf(rpc: ESTree.Node, source: SourceCode): string | undefined {
  if (rpc.type === 'MemberExpression') return rpc.computed ? inputOfList(rpc.object, source) : undefined;
  const definition = rpc.type === 'Identifier' ? findVariable(rpc.name, rpc, source)?.defs.at(0) : undefined;
  return definition?.type === 'Variable' ? inputBoundBy(definition.node, source) : undefined;
}

function inputBoundBy(declarator: ESTree.Node | undefined, source: SourceCode): string | undefined {
  if (declarator?.type !== 'VariableDeclarator') return undefined;
  if (declarator.init?.type === 'MemberExpression') return inputOfList(declarator.init.object, source);
  const loop = ancestors(declarator).at(1);
  return loop?.type === 'ForOfStatement' ? inputOfList(loop.right, source) : undefined;
}

function inputOfList(list: ESTree.Node, source: SourceCode): string | undefined {
  const call = initialValue(list, source);
  const input =
    call.type === 'CallExpression' && calledMethod(call) === 'collectTickRPCs' && call.arguments.at(1);
  return input ? lastName(input, source) : undefined;
}

/** `undefined` if the schema does not say. */
function isFloatField(schema: Schema | undefined, input: string, fieldName: string): boolean | undefined {
  const field = schema?.inputs
    .find(({ name }) => name === input)
    ?.fields.find(({ name }) => name.split('.')[0] === fieldName);
  return field && !field.within && field.type.startsWith('float') && field.length === undefined;
}

function isChecked(value: ESTree.Node, source: SourceCode): boolean {
  const parent = parentOf(value);
  const variable = parent?.type === 'VariableDeclarator' ? parent.id : value;
  const isTested = (node: ESTree.Node): boolean => {
    const call = parentOf(node);
    return call?.type === 'CallExpression' && /finite/i.test(source.getText(call.callee));
  };
  if (isTested(value) || readsOf(variable, source).slice(0, 1).some(isTested)) return true;

  const block = ancestors(value).find(({ type }) => type === 'ForOfStatement' || type.includes('Function'));
  const before = source.text.slice(block?.range?.[0], value.range?.[0]);
  return before.includes(`isFinite(${source.getText(value)})`);
}

function readsOf(pattern: ESTree.Node, source: SourceCode): ESTree.Node[] {
  const variable = pattern.type === 'Identifier' ? findVariable(pattern.name, pattern, source) : undefined;
  const reads = variable?.references.filter((reference) => reference.isRead()) ?? [];
  return reads.map(({ identifier }) => identifier as ESTree.Node);
}

function propertiesOf(pattern: ESTree.Node): ESTree.AssignmentProperty[] {
  return pattern.type === 'ObjectPattern'
    ? pattern.properties.filter((part) => part.type === 'Property')
    : [];
}
