// The relay runs none of the game's systems. It holds each room in its lobby, and then orders the players' inputs.
import type { RelayOptions } from 'retick/server';
import { config, schema } from './game/index.js';

export default {
  schema,
  path: '/relay',
  room: { maxPlayers: config.maxPlayers, fps: config.fps, readyBarrier: true },
} satisfies RelayOptions;
