// The game as a relay loads it.
import { game } from './game.js';

export const { schema, config, systems, referee } = game;
