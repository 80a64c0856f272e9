// The game's module. Everything in this folder runs on every client, and must give the same result on each.
import { BotSystem } from './systems/bot.js';
import { FightSystem } from './systems/fight.js';
import { MoveSystem } from './systems/move.js';
import { RoundSystem } from './systems/round.js';

export { schema } from './gen/core.js';
export { data, setup } from './level.js';
export const systems = [RoundSystem, MoveSystem, FightSystem, BotSystem];
export const config = { maxPlayers: 4, maxEntities: 256, fps: 60 };
