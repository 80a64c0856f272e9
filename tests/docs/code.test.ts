import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkPage } from './check-page.js';
import { getBrowser, testPages } from './test-pages.js';

testPages({ linkC: false });

const WRONG_BLOCKS: [fault: string, info: string, code: string, message: RegExp][] = [
  ['a type error', 'ts', "const n: number = 'one';", /not assignable/],
  ['a throw', 'js', "throw new Error('in Node');", /in Node/],
  ['a wrong value', 'ts', '1 + 1; // => 3', /shows "number 3"/],
  ['a failing test', 'js file=a.test.js', "import test from 'node:test'; test(() => missing);", /missing/],
  ['a throw in the browser', 'ts browser', 'throw new Error(document.body.tagName);', /BODY/],
  ['a mistake in a schema', 'yaml', 'components: { A: { x: flaot32 } }', /float32/],
  ['C that does not compile', 'c', 'int f(void) { return missing; }', /missing/],
  ['a false quotation', 'ts from=schema/model.ts', 'export const absent = 1;', /does not have these lines/],
  ['an unknown language', 'typescript', 'let a;', /mark the block/],
];

for (const [fault, info, code, message] of WRONG_BLOCKS) {
  test(`a page with ${fault} fails`, async () => {
    await assert.rejects(checkPage('page.md', `\`\`\`${info}\n${code}\n\`\`\`\n`, getBrowser), message);
  });
}
