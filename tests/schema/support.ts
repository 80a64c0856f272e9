import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { SchemaError, parseSchema } from '../../schema/index.js';
import type { SchemaProblem } from '../../schema/index.js';

export const EVERY_FORM = readFileSync(new URL('ecs.yaml', import.meta.url), 'utf8');

export function problemsOf(source: string | Uint8Array): readonly SchemaProblem[] {
  try {
    parseSchema(source);
    return [];
  } catch (error) {
    if (error instanceof SchemaError) return error.problems;
    throw error;
  }
}

/** Asserts that `marked` has one mistake, at its "»", whose message and suggestion match. */
export function assertMistake(marked: string, expected: RegExp): void {
  const linesBefore = marked.slice(0, marked.indexOf('»')).split('\n');
  const place = { line: linesBefore.length, column: linesBefore[linesBefore.length - 1].length + 1 };
  const problems = problemsOf(marked.replace('»', ''));
  const text = problems.map(({ message, suggestion }) => `${message} ${suggestion}`).join('\n');
  assert.deepEqual(
    problems.map(({ line, column }) => ({ line, column })),
    [place],
    text,
  );
  assert.match(text, expected);
}

export function repeat(count: number, item: (index: number) => string, separator = ', '): string {
  return Array.from({ length: count }, (_, index) => item(index)).join(separator);
}
