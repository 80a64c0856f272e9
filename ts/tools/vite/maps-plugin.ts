import { dirname, resolve } from 'node:path';
import type { Plugin, ViteDevServer } from 'vite';
import { loadMap, MAP_FILE } from '../../project/maps/map-file.js';
import { UserError } from '../../project/user-error.js';
import { SETTLE_MS } from './dev-server.js';

/** Makes a module of each Tiled map or glTF level that is imported. */
export function mapsPlugin(): Plugin {
  /** For each map, the files that it has been read from, or that it missed. */
  const sourcesOf = new Map<string, Set<string>>();
  const broken = new Set<string>();
  let server: ViteDevServer | undefined;

  return {
    name: 'retick:maps',
    enforce: 'pre',
    configureServer(devServer) {
      server = devServer;
      const { watcher } = devServer;
      // An edit to a tileset is one to its maps, for the page, the relay and the rules' id alike.
      watcher.on('all', (_event, changed) => {
        if (MAP_FILE.test(changed)) return;
        for (const [map, sources] of sourcesOf) {
          if (!sources.has(resolve(changed))) continue;
          setTimeout(() => watcher.emit('change', map), SETTLE_MS).unref();
        }
      });
    },
    hotUpdate({ file }) {
      // Vite updates no module that it has failed to load.
      if (broken.delete(resolve(file))) server?.ws.send({ type: 'full-reload' });
    },
    load: {
      filter: { id: MAP_FILE },
      async handler(id) {
        if (id.startsWith('\0')) return null;
        const path = resolve(id);
        const sources = sourcesOf.get(path) ?? new Set();
        sourcesOf.set(path, sources);
        try {
          const read = await loadMap(path, (source) => {
            if (!server) this.addWatchFile(source);
            else if (!sources.has(source)) server.watcher.add(source);
            sources.add(source);
          });
          for (const warning of read.warnings) this.warn(warning);
          const isForPage = this.environment.config.consumer === 'client';
          return {
            code: isForPage ? read.forVite(dirname(path)) : read.forNode(),
            map: { mappings: '' },
            moduleType: 'js',
          };
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          broken.add(path);
          return this.error({ message: error.message, id, stack: '' });
        }
      },
    },
  };
}
