import type { Plugin } from 'vite';
import { codegenPlugin } from './codegen-plugin.js';
import type { RetickPluginOptions } from './codegen-plugin.js';
import { injectionPlugin } from './injection-plugin.js';

export type { RetickPluginOptions };

/** Constructor injection without decorator metadata, and generated types that follow the schema. */
export function retick(options: RetickPluginOptions = {}): Plugin[] {
  return [injectionPlugin(), codegenPlugin(options)];
}

export default retick;
