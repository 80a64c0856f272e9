// The game's module. Everything in this folder runs on every client, and must give the same result on each.
import { BumpSystem } from './systems/bump.js';
import { GemSystem } from './systems/gems.js';
import { MoveSystem } from './systems/move.js';
import { RosterSystem } from './systems/roster.js';

export { schema } from './gen/core.js';

/** In the order they run on each tick. */
export const systems = [RosterSystem, MoveSystem, BumpSystem, GemSystem];

/** Change `gameVersion` with each release, so that the relay turns away pages that run the old rules. */
export const config = { gameVersion: '1', maxPlayers: 8, maxEntities: 256, fps: 60 };
