import nodeModule from 'node:module';
import { UserError } from './user-error.js';

let registered = false;

/** Lets this thread import TypeScript from now on. */
export function registerLoader(): void {
  if (registered) return;
  if (!Object.hasOwn(nodeModule, 'register')) {
    throw new UserError(
      'Loading TypeScript needs Node 20.6 or later. Upgrade Node, or compile the file first.',
    );
  }
  registered = true;
  process.setSourceMapsEnabled(true);
  nodeModule.register('./loader-hooks.js', import.meta.url);
}
