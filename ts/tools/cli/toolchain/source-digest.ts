import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { digestOf } from '../../../project/rules/digests.js';

const TOKEN = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w.]+|\+\+|--|\n|\S/g;
const INCLUDE = /^\s*#\s*include\s*"([^"]+)"/gm;

/** Without comments or layout, but for the end of a directive, and the space that tells `#define A (x)` from `A(x)`. */
function tokensOf(source: string): string[] {
  const tokens: string[] = [];
  let inDirective = false;
  for (const { 0: token, index, input } of source.replaceAll('\\\n', '').matchAll(TOKEN)) {
    if (/^\/[/*]/.test(token) || (token === '\n' && !inDirective)) continue;
    const opensMacro = inDirective && tokens.at(-2) === 'define' && /\w/.test(input[index - 1]);
    tokens.push(opensMacro ? `macro${token}` : token);
    inDirective = token === '#' || (inDirective && token !== '\n');
  }
  return tokens;
}

/** Names C files and the headers that they include by path, alike on every machine and with every compiler. */
export function digestOfSources(sources: readonly string[], generatedDir: string): string {
  const paths = new Set(sources.map((path) => resolve(path)));
  const digests: string[] = [];
  for (const path of paths) {
    const source = `${readFileSync(path, 'utf8').replaceAll('\r\n', '\n')}\n`;
    digests.push(digestOf(basename(path), tokensOf(source).join(' ')));
    for (const [, name] of source.matchAll(INCLUDE)) {
      const header = resolve(dirname(path), name);
      // The schema has a hash of its own.
      const isGenerated = header === resolve(generatedDir, 'core.h');
      if (!isGenerated && statSync(header, { throwIfNoEntry: false })?.isFile()) paths.add(header);
    }
  }
  return digestOf(digests.sort().join());
}
