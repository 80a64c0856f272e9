import type { Plugin } from 'vite';
import { codegenPlugin } from './codegen-plugin.js';
import type { CodegenOptions } from './codegen-plugin.js';
import { devPlayerPlugin } from './dev-player-plugin.js';
import { injectionPlugin } from './injection-plugin.js';
import { relayPlugin } from './relay-plugin.js';

export interface RetickPluginOptions extends CodegenOptions {
  /** A module whose default export is `createRelay`'s options. The development server then runs that relay. */
  readonly relay?: string;
}

/** Constructor injection without decorator metadata, types that follow the schema, the dev player and a relay. */
export function retick(options: RetickPluginOptions = {}): Plugin[] {
  const relay = options.relay === undefined ? [] : [relayPlugin(options.relay)];
  return [injectionPlugin(), codegenPlugin(options), devPlayerPlugin(), ...relay];
}

export default retick;
