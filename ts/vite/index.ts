import type { Plugin } from 'vite';
import { codegenPlugin } from './codegen-plugin.js';
import type { RetickPluginOptions } from './codegen-plugin.js';
import { devPlayerPlugin } from './dev-player-plugin.js';
import { injectionPlugin } from './injection-plugin.js';

export type { RetickPluginOptions };

/** Constructor injection without decorator metadata, generated types that follow the schema, and the dev player. */
export function retick(options: RetickPluginOptions = {}): Plugin[] {
  return [injectionPlugin(), codegenPlugin(options), devPlayerPlugin()];
}

export default retick;
