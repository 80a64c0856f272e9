import nodeModule from 'node:module';
import { UserError } from './user-error.js';

let registered = false;
let readsMaps = false;

/** Lets this thread import Tiled's maps from now on, if its Node has module hooks. */
export function registerMapLoader(): void {
  if (readsMaps || !Object.hasOwn(nodeModule, 'register')) return;
  readsMaps = true;
  nodeModule.register('./maps/hooks.js', import.meta.url);
}

/** Lets this thread import TypeScript and maps from now on. */
export function registerLoader(): void {
  if (registered) return;
  if (!Object.hasOwn(nodeModule, 'register')) {
    throw new UserError(
      'Loading TypeScript needs Node 20.6 or later. Upgrade Node, or compile the file first.',
    );
  }
  registered = true;
  process.setSourceMapsEnabled(true);
  registerMapLoader();
  nodeModule.register('./loader-hooks.js', import.meta.url);
}
