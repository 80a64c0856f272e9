import type { Plugin } from 'esbuild';
import { readFile } from 'node:fs/promises';
import { InjectionError, addInjection } from './injection.js';

/** Applies `addInjection` to each TypeScript file that esbuild loads. */
export const injectionPlugin: Plugin = {
  name: 'injection',
  setup(builder) {
    builder.onLoad({ filter: /tsx?$/ }, async ({ path }) => {
      const code = await readFile(path, 'utf8');
      try {
        return { contents: addInjection(code, path) ?? code, loader: 'default' };
      } catch (error) {
        if (!(error instanceof InjectionError)) throw error;
        return { errors: [{ text: error.message, location: error.position }] };
      }
    });
  },
};
