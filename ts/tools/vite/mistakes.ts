// Gives each mistake its place in the game's source, and shows it in the terminal and in Vite's overlay.
import { existsSync, readFileSync } from 'node:fs';
import { SourceMap, type SourceMapPayload, type SourceMapping } from 'node:module';
import { isAbsolute, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import type { DevEnvironment, ViteDevServer } from 'vite';
import { checkImports, isOwnScript, type SourceMistake } from '../../project/check-imports.js';
import type { Failure } from './dev-server.js';

type Place = Omit<SourceMistake, 'message'>;

const MAX_TEXT_LENGTH = 10_000;
const MAX_LISTED = 10;
const MAX_REMEMBERED = 100;
const FRAME_LINES = 2;
const FRAME_COLUMNS = 160;
const PAGE_FRAME = /https?:\/\/[^/\s]+(\/\S*):(\d+):(\d+)\)?$/gm;
const NODE_FRAME = /^\s+at (?:.*? \()?(?:async )?(.+):(\d+):(\d+)\)?$/gm;

const printed = new WeakMap<ViteDevServer, Set<string>>();

/** Each page may meet the same mistake, so it is printed once between edits. */
export function print(server: ViteDevServer, { message, loc, frame, stack }: Failure): void {
  let texts = printed.get(server);
  if (!texts) {
    const fresh = (texts = new Set());
    printed.set(server, fresh);
    server.watcher.on('all', () => fresh.clear());
  }
  const place = loc?.file && !message.includes(`:${loc.line}:`) ? `${nameOf(server, loc as Place)}: ` : '';
  if (texts.has(place + message) || texts.size >= MAX_REMEMBERED) return;
  texts.add(place + message);
  const text = [place + message, frame, stack].filter(Boolean).join('\n');
  server.config.logger.error(text.replace(/[^\P{Cc}\n\t]/gu, ' '), { timestamp: true });
}

export function showEverywhere(server: ViteDevServer, failure: Failure): void {
  print(server, failure);
  server.ws.send({ type: 'error', err: failure });
}

/** The first mistake in the syntax or the imports of some files, with the others listed under it. */
export async function failureInImports(
  server: ViteDevServer,
  { pluginContainer }: DevEnvironment,
  files: readonly string[],
): Promise<Failure | undefined> {
  const [first, ...others] = await checkImports(
    server.config.root,
    files.filter((file) => isOwnScript(file) && existsSync(file)),
    async (specifier, importer) => (await pluginContainer.resolveId(specifier, importer))?.id,
  );
  const lines = others.map((other) => `${nameOf(server, other)}: ${other.message}`);
  return first && { ...failureAt(first.message, [first]), stack: lines.slice(0, MAX_LISTED).join('\n') };
}

/** For what a page has thrown. Only files that the page was served are looked at. */
export async function failureOnPage(server: ViteDevServer, message: string, stack: string): Promise<Failure> {
  const { client } = server.environments;
  const places: Place[] = [];
  for (const [, url, line, column] of stack.slice(0, MAX_TEXT_LENGTH).matchAll(PAGE_FRAME)) {
    const path = decodeURIComponent(`/${url.slice(server.config.base.length)}`.split('?')[0]);
    const module = await client.moduleGraph.getModuleByUrl(path).catch(() => undefined);
    if (!module?.file || !isOwnScript(module.file)) continue;
    const { map } = module.transformResult ?? (await client.transformRequest(path).catch(() => null)) ?? {};
    places.push({ file: module.file, ...original(map, Number(line), Number(column)) });
  }
  return failureAt(message, inRoot(server, places));
}

/** For what Node has thrown, with a stack that names the source. */
export function failureInNode(server: ViteDevServer, message: string, stack: string): Failure {
  const places = [...stack.matchAll(NODE_FRAME)]
    .map(([, path, line, column]) => ({
      file: path.startsWith('file:') ? fileURLToPath(path) : path,
      line: Number(line),
      column: Number(column),
    }))
    .filter(({ file }) => isAbsolute(file) && isOwnScript(file));
  return failureAt(message, inRoot(server, places));
}

export function failureAt(text: string, places: readonly Place[]): Failure {
  const message = stripVTControlCharacters(text.slice(0, MAX_TEXT_LENGTH));
  const [place] = places;
  if (!place) return { message, stack: '' };
  const lines = places.map(({ file, line, column }) => `    from ${file}:${line}:${column}`);
  const { file, line, column } = place;
  const stack = [...new Set(lines)].slice(1, MAX_LISTED).join('\n');
  return { message, id: file, loc: { file, line, column }, frame: frameOf(place), stack };
}

const nameOf = ({ config }: ViteDevServer, { file, line, column }: Place): string =>
  `${relative(config.root, file)}:${line}:${column}`;

/** A linked copy of the engine or of a library is not the game's code, unless nothing else is. */
function inRoot({ config }: ViteDevServer, places: readonly Place[]): readonly Place[] {
  const own = places.filter(({ file }) => !relative(config.root, file).startsWith('..'));
  return own.length > 0 ? own : places;
}

function original(map: unknown, line: number, column: number): Omit<Place, 'file'> {
  if (!(map as Partial<SourceMapPayload> | undefined)?.mappings) return { line, column };
  const entry: Partial<SourceMapping> = new SourceMap(map as SourceMapPayload).findEntry(
    line - 1,
    column - 1,
  );
  return { line: (entry.originalLine ?? line - 1) + 1, column: (entry.originalColumn ?? column - 1) + 1 };
}

/** In the form that Vite's overlay knows. */
function frameOf({ file, line, column }: Place): string | undefined {
  if (!existsSync(file)) return undefined;
  const width = String(line + FRAME_LINES).length;
  const rows = readFileSync(file, 'utf8')
    .split(/\r?\n/)
    .flatMap((text, index) => {
      if (Math.abs(index + 1 - line) > FRAME_LINES) return [];
      const row = `${String(index + 1).padEnd(width)} | ${text.slice(0, FRAME_COLUMNS)}`;
      const mark = `${' '.repeat(width)} | ${text.slice(0, Math.min(column - 1, FRAME_COLUMNS)).replace(/\S/g, ' ')}^`;
      return index + 1 === line ? [row, mark] : [row];
    });
  return `${rows.join('\n')}\n`;
}
