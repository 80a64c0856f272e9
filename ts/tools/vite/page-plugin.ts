import type { Plugin } from 'vite';
import { MISTAKE_EVENT, type PageMistake } from '../../network/protocol/dev-messages.js';
import { buildDebugScript } from '../../project/debug-page.js';
import { failureInImports, failureOnPage, print, showEverywhere } from './mistakes.js';

const SCRIPT_PATH = '/@retick/dev-page';
const SCRIPT = `import { startDevPage } from './dev-page.js';
  if (import.meta.hot) startDevPage(import.meta.hot);`;

/** Shows the mistakes in a page's code with their file and line, until they are mended. */
export function pagePlugin(): Plugin {
  let base = '/';
  let hasHeldBack = false;
  return {
    name: 'retick:page',
    apply: 'serve',
    configureServer(server) {
      base = server.config.base;
      server.environments.client.hot.on(MISTAKE_EVENT, (mistake: Partial<PageMistake> | null, page) => {
        failureOnPage(server, String(mistake?.message), String(mistake?.stack)).then(
          (failure) => {
            print(server, failure);
            page.send({ type: 'error', err: failure });
          },
          (error: unknown) => server.config.logger.error(`A page's error was not shown: ${String(error)}`),
        );
      });
    },
    // A script of its own, so that it runs even if the game's cannot be linked.
    transformIndexHtml: () => [
      {
        tag: 'script',
        attrs: { type: 'module', src: base + SCRIPT_PATH.slice(1) },
        injectTo: 'head-prepend',
      },
    ],
    resolveId: (id) => (id === SCRIPT_PATH ? id : undefined),
    load: (id) => (id === SCRIPT_PATH ? buildDebugScript(SCRIPT) : undefined),
    // Vite would swap such a module in, fail, and go on with the old one.
    async hotUpdate({ modules, server, read, type }) {
      if (this.environment.name !== 'client' || (modules.length === 0 && !hasHeldBack)) return undefined;
      // This waits for an editor that has emptied the file and not yet filled it.
      if (type === 'update') await read();
      const files = modules
        .flatMap((module) => [module, ...module.importers])
        .flatMap(({ file }) => file ?? []);
      if (files.length === 0 && type !== 'create') return undefined;
      const failure = await failureInImports(server, this.environment, [...new Set(files)]);
      if (failure) showEverywhere(server, failure);
      else if (hasHeldBack) server.ws.send({ type: 'full-reload' });
      else return undefined;
      hasHeldBack = failure !== undefined;
      return [];
    },
  };
}
