import { after, test } from 'node:test';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../support/chromium.js';
import { checkPage } from './check-page.js';
import { pages, readProjectFile } from './pages.js';

let browser: Promise<Browser> | undefined;
export const getBrowser = (): Promise<Browser> => (browser ??= launchChromium({ webgpu: true }));
after(async () => (await browser)?.close());

/** Declares a test for each page whose code is linked with the C core, or for each of the others. */
export function testPages({ linkC }: { linkC: boolean }): void {
  // The reference holds the compiler's own declarations, and tests/package holds it to them.
  for (const page of pages.filter((path) => !path.startsWith('docs/api/'))) {
    const markdown = readProjectFile(page);
    if (/\bint main\(|\.\/gen\/systems\.js/.test(markdown) !== linkC) continue;
    test(`the code in ${page} works`, () => checkPage(page, markdown, getBrowser));
  }
}
