import { fileURLToPath } from 'node:url';
import { launchChromium } from '../../tests/support/chromium.js';
import { outputOf, runProcess, runTypeScript } from '../../tests/support/process.js';
import { bundle, serveFiles } from '../../tests/support/site.js';
import type { Measurement, Side } from './suite.js';

/** Measures one side once, in a process of its own: a second copy of code in one process runs slower. */
export type Host = (side: Side) => Promise<Measurement>;

/** A new browser keeps the other cores busy for a while, which holds back its optimising compiler. */
const BROWSER_START_UP_MS = 1500;

const pathOf = (url: string): string => fileURLToPath(new URL(url, import.meta.url));

export const inNode: Host = async (side) => {
  const output = await outputOf(
    side.kind === 'program'
      ? runProcess(side.command[0], side.command.slice(1))
      : runTypeScript(['--expose-gc', pathOf('child.ts'), JSON.stringify(side)]),
  );
  return JSON.parse(output.trimEnd().split('\n').at(-1) ?? '') as Measurement;
};

export const inChromium: Host = async (side) => {
  if (side.kind === 'program') return inNode(side);
  const site = await serveFiles({
    '/index.html': '<!doctype html>',
    '/timing.js': await bundle(pathOf('timing.ts')),
    '/side.js': await bundle(pathOf(side.moduleUrl)),
  });
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    await page.waitForTimeout(BROWSER_START_UP_MS);
    return await page.evaluate<Measurement>(`
      Promise.all([import('/timing.js'), import('/side.js')])
        .then(([timing, exports]) => timing.measureExport(exports, ${JSON.stringify(side)}))`);
  } finally {
    await browser.close();
    await site.close();
  }
};
