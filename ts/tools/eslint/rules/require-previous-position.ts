import type { Rule, SourceCode } from 'eslint';
import type * as ESTree from 'estree';
import type { Schema } from '../../../../schema/model.js';
import { declaredClass, lastName } from '../support/declared-types.js';
import { projectSchema } from '../support/project-schema.js';
import { calledMethod, enclosingFunction, initialValue, keyName, parentOf } from '../support/syntax.js';

const CREATES_ENTITY = /^(createEntity|tryCreateEntity)$/;

export const requirePreviousPosition: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: { description: 'Give a spawned entity its previous position too' },
    fixable: 'code',
    hasSuggestions: true,
    schema: [],
    messages: {
      missing: 'Set {{previous}} too, or the entity is drawn sliding in from zero on its first frame.',
      copy: 'Give {{previous}} the same value.',
    },
  },
  create(context) {
    const source = context.sourceCode;
    const schema = projectSchema(context);

    function checkValues(values: ESTree.ObjectExpression, component: string): void {
      const properties = values.properties.filter((property) => property.type === 'Property');
      if (properties.length < values.properties.length) return;
      const keys = properties.map(keyName);
      for (const property of properties) {
        const previous = previousField(schema, component, keyName(property), keys);
        if (previous === undefined || keys.includes(previous) || isAssignedNearby(previous, values, source))
          continue;
        const data = { previous };
        const canRepeat = !/\(|\+\+|--|=/.test(source.getText(property.value));
        const fix: Rule.ReportFixer = (fixer) =>
          canRepeat
            ? fixer.insertTextAfter(property, `, ${previous}: ${source.getText(property.value)}`)
            : null;
        const remedy = schema ? { fix } : { suggest: [{ messageId: 'copy', data, fix }] };
        context.report({ node: property, messageId: 'missing', data, ...remedy });
      }
    }

    return {
      CallExpression(node): void {
        const [owner, values] = node.arguments.slice(-2);
        if (node.arguments.length < 2 || values.type !== 'ObjectExpression') return;
        if (/^(with|addComponent)$/.test(calledMethod(node))) {
          checkValues(values, lastName(owner, source));
        } else if (
          node.callee.type === 'MemberExpression' &&
          calledMethod(node) === 'set' &&
          isSpawning(node, source)
        ) {
          checkValues(values, declaredClass(node.callee.object, source));
        }
      },
      'AssignmentExpression[operator="="] > MemberExpression.left[computed=true]'(
        node: ESTree.MemberExpression,
      ): void {
        if (!CREATES_ENTITY.test(calledMethod(initialValue(node.property, source)))) return;
        const field = lastName(node.object, source);
        const previous = previousField(schema, '', field, [field]);
        if (previous === undefined || isAssignedNearby(previous, node, source)) return;
        context.report({ node, messageId: 'missing', data: { previous } });
      },
    };
  },
};

/** The `prev…` twin of `field`, if the component has one. An unknown component is any that has all of `keys`. */
function previousField(
  schema: Schema | undefined,
  component: string,
  field: string,
  keys: string[],
): string | undefined {
  const previous = `prev${field.charAt(0).toUpperCase()}${field.slice(1)}`;
  if (!schema) return /^position[XYZ]?$/.test(field) ? previous : undefined;
  // Views interpolate entities, and not the rows of tables.
  if (schema.tables?.some(({ name }) => name === component)) return undefined;
  const named = schema.components.filter(({ name }) => name === component);
  const candidates = (named.length > 0 ? named : schema.components)
    .map(({ fields }) => fields.map(({ name }) => name))
    .filter((names) => keys.every((key) => names.includes(key)));
  return candidates.length > 0 && candidates.every((names) => names.includes(previous))
    ? previous
    : undefined;
}

/** `set` also moves entities, so it counts only in a function that creates one or says that it spawns. */
function isSpawning(call: ESTree.Node, source: SourceCode): boolean {
  const owner = enclosingFunction(call);
  const outer = owner && parentOf(owner);
  if (!owner || !outer) return true;
  const named = outer.type === 'MethodDefinition' || outer.type === 'VariableDeclarator' ? outer : owner;
  const [signature] = source.getText(named).split('(');
  return /spawn/i.test(signature) || /(createEntity|CreateEntity|addComponent)\(/.test(source.getText(owner));
}

function isAssignedNearby(field: string, node: ESTree.Node, source: SourceCode): boolean {
  const column = new RegExp(`\\b${field}(\\[[^\\n]*?\\])? = `);
  return column.test(source.getText(enclosingFunction(node)));
}
