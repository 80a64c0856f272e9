import type { Server } from 'node:http';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Plugin, ViteDevServer } from 'vite';
import type { Relay } from '../../../relay-server/create-relay.js';
import { cannotBeRebound } from '../../../relay-server/net/hosts.js';
import type { RelayOptions } from '../../../relay-server/options.js';
import { type Failure, SETTLE_MS } from './dev-server.js';

const NAME = 'retick:relay';
const DEFAULT_PATH = '/relay';
const SCRIPT = /\.([cm]?[jt]sx?|json|wasm|tm[xj])$/;

/** Its pages are the developer's own, so an edit to the data must not shut a saved room. */
function acceptingNewData(options: RelayOptions): RelayOptions {
  const dropped: unknown = options.room?.dropped ?? [];
  if (!options.room || !Array.isArray(dropped)) return options;
  return { ...options, room: { ...options.room, dropped: [...(dropped as string[]), '$data'] } };
}

/** A relay on the development server's port, which starts afresh whenever the game's rules change. */
class DevRelay {
  private relay: Relay | undefined;
  private failure: Failure | undefined;
  private latestRun = Promise.resolve();
  private newestEdit = 0;

  constructor(
    private readonly server: ViteDevServer,
    private readonly modulePath: string,
  ) {
    server.environments.client.hot.on('vite:client:connect', (_data, client) => {
      if (this.failure) client.send({ type: 'error', err: this.failure });
    });
  }

  start(httpServer: Server): void {
    // By then the schema's classes have been generated.
    httpServer.once('listening', () => void this.enqueue(() => this.open()));
  }

  stop(): Promise<void> {
    this.newestEdit++;
    return this.enqueue(() => this.close());
  }

  /** A room's log and checkpoint hold only for the code that made them, so no room may outlive an edit to it. */
  isAffectedBy(file: string): boolean {
    const { client, ssr } = this.server.environments;
    if (ssr.moduleGraph.getModulesByFile(file)) return true;
    if (!SCRIPT.test(file)) return false;
    if (this.failure) return true;
    // Unless the relay imports the game's module, any of the page's scripts might be a system.
    const knowsGame = [...ssr.moduleGraph.idToModuleMap.values()].some(({ ssrModule }) =>
      Array.isArray(ssrModule?.systems),
    );
    return !knowsGame && client.moduleGraph.getModulesByFile(file) !== undefined;
  }

  /** The old rooms close at once, and the pages reload only when the new relay is there to take them. */
  restart(): Promise<void> {
    const edit = ++this.newestEdit;
    return this.enqueue(async () => {
      await this.close();
      await sleep(SETTLE_MS);
      if (edit !== this.newestEdit) return;
      await this.open();
      if (this.failure) return;
      this.server.config.logger.info('relay restarted', { timestamp: true });
      this.server.ws.send({ type: 'full-reload' });
    });
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    return (this.latestRun = this.latestRun.then(step));
  }

  private async open(): Promise<void> {
    try {
      const [{ startRelay }, options] = await Promise.all([
        import('../../../relay-server/create-relay.js'),
        this.loadOptions(),
      ]);
      const server = this.server.httpServer as Server;
      const path = options.path ?? DEFAULT_PATH;
      this.relay = await startRelay({ ...acceptingNewData(options), server, path }, (hostname) =>
        this.serves(hostname),
      );
      this.failure = undefined;
    } catch (error) {
      const message = `The relay cannot start: ${error instanceof Error ? error.message : String(error)}`;
      this.failure = { plugin: NAME, id: this.modulePath, message, stack: '' };
      this.server.config.logger.error(message, { timestamp: true });
      this.server.ws.send({ type: 'error', err: this.failure });
    }
  }

  /** Vite's rule for its own pages, which it does not apply to the sockets of others. */
  private serves(hostname: string): boolean {
    const { allowedHosts, https } = this.server.config.server;
    if (allowedHosts === true || https || cannotBeRebound(hostname)) return true;
    return allowedHosts.some(
      (host) => host === hostname || (host[0] === '.' && `.${hostname}`.endsWith(host)),
    );
  }

  private async loadOptions(): Promise<RelayOptions> {
    this.server.environments.ssr.moduleGraph.invalidateAll();
    const options: unknown = (await this.server.ssrLoadModule(this.modulePath)).default;
    if (typeof options === 'object' && options !== null) return options as RelayOptions;
    throw new Error(`${this.modulePath} has no default export. Add: export default { schema };`);
  }

  private async close(): Promise<void> {
    await this.relay?.close();
    this.relay = undefined;
  }
}

export function relayPlugin(modulePath: string): Plugin {
  // One plugin serves two servers for a moment when Vite restarts.
  const relays = new WeakMap<object, DevRelay>();
  return {
    name: NAME,
    apply: 'serve',
    // Even when it is linked, so that the hooks and the relay share one copy of the engine.
    config: () => ({ ssr: { external: ['retick'] } }),
    configureServer(server) {
      // In middleware mode, as under Vitest, there is no port to share.
      if (!server.httpServer) return;
      const relay = new DevRelay(server, resolve(server.config.root, modulePath));
      relays.set(server.environments.client, relay);
      relay.start(server.httpServer as Server);
    },
    async hotUpdate({ file, server }) {
      const relay = relays.get(server.environments.client);
      if (!relay?.isAffectedBy(file)) return undefined;
      if (this.environment.name === 'client') await relay.restart();
      return [];
    },
    async closeBundle() {
      await relays.get(this.environment)?.stop();
    },
  };
}
