import type { Node, Program } from '@babel/types';
import { readFile } from 'node:fs/promises';
import { gameDataOf } from '../../simulation/data/game-data.js';
import { addInjection, InjectionError } from '../injection.js';
import { loadMap, MAP_FILE } from '../maps/map-file.js';
import { nameOf, parseProgram } from '../syntax.js';
import { UserError } from '../user-error.js';
import { namesIn, Scopes } from './scopes.js';

export const SCRIPT = /\.[cm]?[jt]sx?$/;

/** A name of another module, or with `*` all of them. */
export interface Import {
  readonly specifier: string;
  readonly name: string;
}

/** A JavaScript or TypeScript file, with injection added so that it names what its classes are given. */
export class SourceFile {
  readonly scopes: Scopes;
  /** The identifier or expression behind each exported name, or the import that it passes on. */
  readonly exports = new Map<string, Node | Import>();
  /** The specifier of each `export *`. */
  readonly stars: string[] = [];
  readonly isCommonJs: boolean;

  constructor(
    readonly path: string,
    readonly code: string,
    readonly program: Program,
  ) {
    this.scopes = new Scopes(program);
    this.isCommonJs = !program.body.some(({ type }) => /^(Import|Export)/.test(type));
    for (const statement of program.body) this.addExports(statement);
  }

  /** What a declaration imports, if it is an import's specifier. */
  importOf(declaration: Node): Import | undefined {
    const statement = this.scopes.parents.get(declaration);
    if (statement?.type !== 'ImportDeclaration') return undefined;
    const name = declaration.type === 'ImportSpecifier' ? nameOf(declaration.imported) : 'default';
    const isAll = declaration.type === 'ImportNamespaceSpecifier';
    return { specifier: statement.source.value, name: isAll ? '*' : (name ?? '') };
  }

  private addExports(statement: Node): void {
    if ('exportKind' in statement && statement.exportKind === 'type') return;
    if (statement.type === 'ExportAllDeclaration') this.stars.push(statement.source.value);
    if (statement.type === 'ExportDefaultDeclaration') {
      const { declaration } = statement;
      const id = /Declaration$/.test(declaration.type) && 'id' in declaration ? declaration.id : undefined;
      this.exports.set('default', id ?? declaration);
    }
    if (statement.type !== 'ExportNamedDeclaration') return;
    for (const id of namesIn(statement.declaration)) this.exports.set(id.name, id);
    const specifier = statement.source?.value;
    for (const entry of statement.specifiers) {
      if (entry.type === 'ExportSpecifier' && entry.exportKind === 'type') continue;
      const local = entry.type === 'ExportSpecifier' ? entry.local : undefined;
      const name = (local && nameOf(local)) ?? '*';
      const origin = specifier === undefined ? local : { specifier, name };
      if (origin) this.exports.set(nameOf(entry.exported) ?? '', origin);
    }
  }
}

/** Each file is parsed once for as long as it does not change. */
const parsed = new Map<string, { readonly text: string; readonly content: SourceFile | string }>();

/**
 * A script, or else the text that stands for the file: JSON, a map, a script with a mistake in it. `onSource` hears
 * of the other files that this depends on.
 */
export async function readSource(
  path: string,
  onSource?: (path: string) => void,
): Promise<SourceFile | string> {
  if (MAP_FILE.test(path)) return hashOfMap(path, onSource);
  const text = await readFile(path, SCRIPT.test(path) || path.endsWith('.json') ? 'utf8' : 'latin1');
  const known = parsed.get(path);
  if (known?.text === text) return known.content;
  const content = interpret(path, text) ?? text.replaceAll('\r\n', '\n');
  parsed.set(path, { text, content });
  return content;
}

/** What the rules see of it, whichever files and formats that came from. */
async function hashOfMap(path: string, onSource?: (path: string) => void): Promise<string> {
  try {
    return gameDataOf({ map: (await loadMap(path, onSource)).data }).hashes[0].hash;
  } catch (error) {
    // The build reports it when it comes to this file.
    if (error instanceof UserError) return 'unreadable';
    throw error;
  }
}

function interpret(path: string, text: string): SourceFile | string | undefined {
  try {
    if (path.endsWith('.json')) return JSON.stringify(JSON.parse(text.trim()));
    if (!SCRIPT.test(path)) return undefined;
    const code = addInjection(text, path) ?? text;
    const program = parseProgram(code, path);
    return program && new SourceFile(path, code, program);
  } catch (error) {
    // The build reports it when it comes to this file.
    if (error instanceof SyntaxError || error instanceof InjectionError) return undefined;
    throw error;
  }
}
