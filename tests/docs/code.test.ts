import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../support/chromium.js';
import { checkPage } from './check-page.js';
import { pages, readProjectFile } from './pages.js';

let browser: Promise<Browser> | undefined;
const getBrowser = (): Promise<Browser> => (browser ??= launchChromium({ webgpu: true }));
after(async () => (await browser)?.close());

// The reference holds the compiler's own declarations, and tests/package holds it to them.
for (const page of pages.filter((path) => !path.startsWith('docs/api/'))) {
  test(`the code in ${page} works`, () => checkPage(page, readProjectFile(page), getBrowser));
}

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
