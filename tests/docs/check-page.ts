import assert from 'node:assert/strict';
import type { Browser } from 'playwright-core';
import { codeBlocks, isQuotedFrom } from './blocks.js';
import { checkTypes, emit } from './compile.js';
import { runC, runInBrowser, runInNode } from './execute.js';
import { readProjectFile } from './pages.js';
import { writeProject } from './project.js';

/** Rejects unless every block of code on the page compiles and runs, or is a true quotation. */
export async function checkPage(
  page: string,
  markdown: string,
  getBrowser: () => Promise<Browser>,
): Promise<void> {
  const blocks = codeBlocks(page, markdown);
  for (const { place, code, from } of blocks) {
    if (from)
      assert.ok(isQuotedFrom(code, readProjectFile(from)), `${place}: ${from} does not have these lines`);
  }
  const runnable = blocks.filter(({ from, file }) => !from || file);
  for (const name of new Set(runnable.map(({ project }) => project))) {
    const project = await writeProject(runnable.filter((block) => block.project === name));
    checkTypes(project);
    emit(project);
    await runC(project);
    await runInNode(project);
    await runInBrowser(project, getBrowser);
  }
}
