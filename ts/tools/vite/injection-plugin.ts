import type { Plugin } from 'vite';
import { DECORATOR_NAMES, InjectionError, addInjection } from '../../project/injection.js';

export function injectionPlugin(): Plugin {
  return {
    name: 'retick:injection',
    // The constructor's types are gone once Vite has compiled the file.
    enforce: 'pre',
    transform: {
      order: 'pre',
      filter: { id: /\.[cm]?[jt]sx?(\?|$)/, code: DECORATOR_NAMES },
      handler(code, id) {
        try {
          const injected = addInjection(code, id.split('?')[0]);
          return injected === undefined ? null : { code: injected, map: null };
        } catch (error) {
          if (!(error instanceof InjectionError)) throw error;
          return this.error(error.message, error.position);
        }
      },
    },
  };
}
