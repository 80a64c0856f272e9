import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { Plugin } from 'vite';
import { markRules } from '../../project/rules/mark-rules.js';
import { RULE_NAMES } from '../../project/rules/sites.js';
import { SCRIPT } from '../../project/rules/source-file.js';

const NOT_THE_SCRIPT = /\b(raw|url|(shared)?worker)\b/;

const isFile = (path: string): boolean => isAbsolute(path) && !path.includes('\0') && existsSync(path);

/** Marks a game's rules with the digests of their code, by which the relay tells builds apart. */
export function rulesPlugin(): Plugin {
  /** For each marked file, those that its digests come from; undefined while they are being read. */
  const sourcesOf = new Map<string, ReadonlySet<string> | undefined>();
  return {
    name: 'retick:rules',
    enforce: 'pre',
    configureServer(server) {
      // When an import changes, Vite keeps the importer's code and only renews the addresses in it.
      server.watcher.on('all', (event, changed) => {
        for (const [file, sources] of sourcesOf) {
          // A new file may be the one that an import means.
          if (event !== 'add' && sources && !sources.has(resolve(changed))) continue;
          for (const { moduleGraph } of Object.values(server.environments)) moduleGraph.onFileChange(file);
        }
      });
    },
    transform: {
      order: 'pre',
      filter: { code: RULE_NAMES },
      async handler(code, id) {
        const [path, query = ''] = id.split('?');
        if (!SCRIPT.test(path) || !isFile(path) || NOT_THE_SCRIPT.test(query)) return null;
        sourcesOf.set(path, undefined);
        const marked = await markRules(code, path, async (specifier, importer) => {
          const found = (await this.resolve(specifier, importer))?.id.split('?')[0];
          return found !== undefined && isFile(found) ? found : undefined;
        });
        sourcesOf.set(path, new Set(marked?.sources.map((source) => resolve(source))));
        if (!marked) return null;
        if (this.environment.mode === 'build') for (const source of marked.sources) this.addWatchFile(source);
        return { code: marked.code, map: marked.map };
      },
    },
  };
}
