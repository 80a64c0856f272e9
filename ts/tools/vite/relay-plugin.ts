import type { Server } from 'node:http';
import { resolve } from 'node:path';
import type { Plugin } from 'vite';
import { DevRelay } from './dev-relay.js';

export function relayPlugin(modulePath: string): Plugin {
  // One plugin serves two servers for a moment when Vite restarts.
  const relays = new WeakMap<object, DevRelay>();
  return {
    name: 'retick:relay',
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
      if (this.environment.name === 'client') await relay.restart(file);
      return [];
    },
    async closeBundle() {
      await relays.get(this.environment)?.stop();
    },
  };
}
