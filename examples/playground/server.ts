import type { RelayOptions } from 'retick/server';
import { config, schema } from './game/index.js';

export const relayOptions: RelayOptions = {
  schema,
  room: { maxPlayers: config.maxPlayers, fps: config.fps },
};
