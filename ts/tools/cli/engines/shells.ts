import spawn from 'cross-spawn';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { type Engine, TIME_LIMIT_MS } from './engine.js';

const KEPT_CHARACTERS = 128 * 1024 * 1024;
/** Sets the result apart from whatever the game prints. */
const MARK = 'retick-result:';

/** The parts of the web platform that the engine uses and JavaScriptCore's shell lacks. */
const JSC_PLATFORM = `
globalThis.console ??= { log: print, info: print, warn: print, error: print, debug: print };
globalThis.queueMicrotask ??= (task) => void Promise.resolve().then(task);
globalThis.TextEncoder ??= class {
  encode(text = '') {
    return Uint8Array.from(unescape(encodeURIComponent(text.toWellFormed())), (char) => char.charCodeAt(0));
  }
};
globalThis.TextDecoder ??= class {
  decode(bytes = []) {
    return decodeURIComponent(Array.from(bytes, (byte) => '%' + byte.toString(16).padStart(2, '0')).join(''));
  }
};`;

/** The end of what a program prints, where its result is. */
async function read(output: Readable | null): Promise<string> {
  let text = '';
  for await (const chunk of output?.setEncoding('utf8') ?? []) {
    text += chunk as string;
    if (text.length > 2 * KEPT_CHARACTERS) text = text.slice(-KEPT_CHARACTERS);
  }
  return text;
}

async function runShell(program: string, flags: string[], script: string, workDir: string): Promise<string> {
  const path = join(workDir, 'script.mjs');
  await writeFile(path, script);
  const shell = spawn(program, [...flags, path], { signal: AbortSignal.timeout(TIME_LIMIT_MS) });
  const [stdout, stderr] = await Promise.all([read(shell.stdout), read(shell.stderr), once(shell, 'close')]);
  const line = stdout.split('\n').findLast((text) => text.startsWith(MARK));
  if (line === undefined)
    throw new Error(
      `it ended with no result (${shell.signalCode ?? shell.exitCode})\n${stdout}${stderr}`.trimEnd(),
    );
  return line.slice(MARK.length);
}

export const node: Engine = {
  name: 'node',
  setting: 'RETICK_NODE',
  programs: [process.execPath],
  run(program, script, workDir) {
    const report = `globalThis.report = (text) => process.stdout.write('\\n${MARK}' + text + '\\n', () => process.exit());`;
    return runShell(program, [], `${report}\n${script}`, workDir);
  },
};

export const javaScriptCore: Engine = {
  name: 'jsc',
  setting: 'RETICK_JSC',
  programs: ['jsc', '/System/Library/Frameworks/JavaScriptCore.framework/Versions/Current/Helpers/jsc'],
  run(program, script, workDir) {
    const report = `globalThis.report = (text) => print('${MARK}' + text);`;
    return runShell(program, ['-m'], `${JSC_PLATFORM}\n${report}\n${script}`, workDir);
  },
};
