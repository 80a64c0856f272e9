import type { Plugin } from 'vite';
import { buildDebugPage } from '../../project/debug-page.js';

const PAGE_NAME = 'dev-player';

function script(gameUrl: string): string {
  return `import { DevPlayer } from './dev-player/dev-player.js';
    const players = Number(new URLSearchParams(location.search).get('players') ?? 2);
    try {
      new DevPlayer({ gameUrl: ${JSON.stringify(gameUrl)}, players });
    } catch (error) {
      document.body.textContent = error.message;
    }`;
}

/** Serves the dev player from the development server, and so leaves nothing of it in a build. */
export function devPlayerPlugin(): Plugin {
  return {
    name: 'retick:dev-player',
    apply: 'serve',
    configureServer(server) {
      const { base, logger } = server.config;
      let page: Promise<string> | undefined;
      server.middlewares.use((request, response, next) => {
        if (request.url?.split('?')[0] !== base + PAGE_NAME) return next();
        page ??= buildDebugPage('Retick dev player', script(base));
        page.then(
          (html) => response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(html),
          next,
        );
      });
      const printUrls = server.printUrls.bind(server);
      server.printUrls = () => {
        printUrls();
        const [url] = [...(server.resolvedUrls?.local ?? []), ...(server.resolvedUrls?.network ?? [])];
        if (url) logger.info(`  ➜  Players: ${url}${PAGE_NAME}`);
      };
    },
  };
}
