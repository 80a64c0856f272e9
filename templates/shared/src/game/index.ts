// The game's module. Everything in this folder runs on every client, and must give the same result on each.
import { BumpSystem } from './systems/bump.js';
import { GemSystem } from './systems/gems.js';
import { MoveSystem } from './systems/move.js';
import { RosterSystem } from './systems/roster.js';

export { schema } from './gen/core.js';

/** In the order they run on each tick. */
export const systems = [RosterSystem, MoveSystem, BumpSystem, GemSystem];

export const config = { maxPlayers: 8, maxEntities: 256, fps: 60 };
