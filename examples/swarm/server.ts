import type { RelayOptions } from 'retick/server';
import { game } from './game/index.js';

export const relayOptions: RelayOptions = {
  schema: game.schema,
  room: { maxPlayers: game.config.maxPlayers, fps: game.config.fps },
};
