import type { Rule } from 'eslint';

export const noForIn: Rule.RuleModule = {
  meta: {
    type: 'problem',
    docs: { description: "Do not let an object's key order decide the order of work" },
    hasSuggestions: true,
    schema: [],
    messages: {
      forIn: 'for…in follows the order in which keys were added, which may differ between clients.',
      sorted: "Loop over the object's own keys in sorted order.",
    },
  },
  create: (context) => ({
    ForInStatement(node): void {
      const source = context.sourceCode;
      const keyword = source.getTokenAfter(node.left, ({ value }) => value === 'in');
      if (!keyword) return;
      const fix: Rule.ReportFixer = (fixer) => [
        fixer.replaceText(keyword, 'of'),
        fixer.replaceText(node.right, `Object.keys(${source.getText(node.right)}).sort()`),
      ];
      context.report({ loc: keyword.loc, messageId: 'forIn', suggest: [{ messageId: 'sorted', fix }] });
    },
  }),
};
