import type { Plugin } from 'vite';
import { checkOptionKeys } from '../../../bindings/check-options.js';
import { codegenPlugin } from './codegen-plugin.js';
import type { CodegenOptions } from './codegen-plugin.js';
import { devPlayerPlugin } from './dev-player-plugin.js';
import { injectionPlugin } from './injection-plugin.js';
import { mapsPlugin } from './maps-plugin.js';
import { pagePlugin } from './page-plugin.js';
import { relayPlugin } from './relay-plugin.js';
import { rulesPlugin } from './rules-plugin.js';

export interface RetickPluginOptions extends CodegenOptions {
  /** A module whose default export is `createRelay`'s options. The development server then runs that relay. */
  readonly relay?: string;
}

const transforms = (): Plugin[] => [injectionPlugin(), rulesPlugin(), mapsPlugin()];

/**
 * Constructor injection without decorator metadata, builds that tell themselves apart, types that follow the
 * schema, Tiled's maps, mistakes shown by file and line, the dev player and a relay.
 */
export function retick(options: RetickPluginOptions = {}): Plugin[] {
  checkOptionKeys('The retick plugin', options, { schema: true, out: true, relay: true });
  const relay = options.relay === undefined ? [] : [relayPlugin(options.relay)];
  // A production build bundles workers with plugins of their own.
  const workers: Plugin = { name: 'retick:workers', config: () => ({ worker: { plugins: transforms } }) };
  return [...transforms(), workers, codegenPlugin(options), devPlayerPlugin(), ...relay, pagePlugin()];
}

export default retick;
