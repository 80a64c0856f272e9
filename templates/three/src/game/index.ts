// The game's module. Everything in this folder runs on every client, and must give the same result on each.
import { FPS } from './rules.js';
import { FallSystem } from './systems/fall.js';
import { KickSystem } from './systems/kick.js';
import { PlatformSystem } from './systems/platform.js';
import { RosterSystem } from './systems/roster.js';
import { RunSystem } from './systems/run.js';
import { ScoreSystem } from './systems/score.js';

export { schema } from './gen/core.js';
export { data } from './level.js';
export { setup } from './setup.js';

/** In the order they run on each tick. Physics steps after them. */
export const systems = [RosterSystem, PlatformSystem, RunSystem, KickSystem, ScoreSystem, FallSystem];

export const config = { maxPlayers: 8, maxEntities: 128, fps: FPS };
