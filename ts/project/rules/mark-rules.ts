import type { SourceMap } from 'magic-string';
import { isBuiltin } from 'node:module';
import { withResolver, type Resolver } from '../esbuild-resolver.js';
import { Marker } from './marker.js';
import { RULE_NAMES, sitesIn } from './sites.js';
import { readSource, SourceFile } from './source-file.js';
import { SourceGraph } from './source-graph.js';

export interface MarkedFile {
  readonly code: string;
  readonly map: SourceMap;
  /** The files whose change makes `code` stale. */
  readonly sources: readonly string[];
}

const INSTALLED = /[/\\]node_modules[/\\]/;
/** Tools drop this comment, and a byte-order mark, as they load a file. */
const SOURCE_MAP_COMMENT = /\/\/# sourceMappingURL=\S+\s*$/;

/**
 * Adds the marks that `rulesIdOf` reads to a file's `code`, which has had injection added. Every tool must give
 * the same ones, so they come from the files on disk and from one resolver; `resolveAlias` finds only what that
 * cannot. Undefined if there is nothing to mark.
 */
export async function markRules(
  code: string,
  path: string,
  resolveAlias?: Resolver,
): Promise<MarkedFile | undefined> {
  if (!RULE_NAMES.test(code) || INSTALLED.test(path)) return undefined;
  try {
    return await markFile(code, path, resolveAlias);
  } catch (error) {
    // Code that nests too deeply to be read is no reason to fail a build.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

async function markFile(
  code: string,
  path: string,
  resolveAlias?: Resolver,
): Promise<MarkedFile | undefined> {
  const file = await readSource(path);
  if (!(file instanceof SourceFile)) return undefined;
  // Another plugin has been at it, or the file has changed again.
  if (withoutMapComment(code) !== withoutMapComment(file.code)) return undefined;
  const sites = sitesIn(file);
  if (sites.length === 0) return undefined;

  return withResolver(async (resolve) => {
    const graph = new SourceGraph(withAliases(resolve, resolveAlias));
    const text = await new Marker(file, graph).edit(sites);
    if (!text.hasChanged()) return undefined;
    const map = text.generateMap({ source: path, includeContent: true, hires: 'boundary' });
    return { code: text.toString(), map, sources: graph.paths };
  });
}

/** A bundler's stand-ins for packages and for Node's modules are not what Node would load. */
function withAliases(resolve: Resolver, resolveAlias: Resolver | undefined): Resolver {
  return async (specifier, importer) => {
    const found = await resolve(specifier, importer);
    if (found !== undefined || isBuiltin(specifier)) return found;
    const alias = await resolveAlias?.(specifier, importer);
    return alias === undefined || INSTALLED.test(alias) ? undefined : alias;
  };
}

export function withInlineMap({ code, map }: MarkedFile): string {
  return `${code}\n//# sourceMappingURL=${map.toUrl()}`;
}

function withoutMapComment(code: string): string {
  return code.replace(SOURCE_MAP_COMMENT, '').trim();
}
