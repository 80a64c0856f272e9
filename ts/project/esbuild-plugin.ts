import type { Plugin } from 'esbuild';
import { readFile } from 'node:fs/promises';
import { InjectionError, addInjection } from './injection.js';
import { MAP_FILE } from './maps/map-file.js';
import { compileMap } from './maps/node-module.js';
import { markRules, withInlineMap } from './rules/mark-rules.js';

/** Adds injection and the rules' marks to each TypeScript file that esbuild loads, and reads maps. */
export const retickPlugin: Plugin = {
  name: 'retick',
  setup(builder) {
    builder.onLoad({ filter: MAP_FILE }, async ({ path }) => ({ contents: await compileMap(path) }));
    builder.onLoad({ filter: /tsx?$/ }, async ({ path }) => {
      const code = await readFile(path, 'utf8');
      try {
        const injected = addInjection(code, path) ?? code;
        const marked = await markRules(injected, path);
        return { contents: marked ? withInlineMap(marked) : injected, loader: 'default' };
      } catch (error) {
        if (!(error instanceof InjectionError)) throw error;
        return { errors: [{ text: error.message, location: error.position }] };
      }
    });
  },
};
