// `node --import retick/register game.ts` runs TypeScript with constructor injection and no build step.
import { registerLoader } from '../../project/register-loader.js';

registerLoader();
