import type { RelayOptions } from 'retick/server';
import { config, schema } from './game.js';

export default {
  schema,
  room: {
    fps: config.fps,
    maxPlayers: config.maxPlayers,
    readyBarrier: true,
    minPlayers: 2,
    countdownMs: 0,
    persistent: true,
    saveIntervalMs: 1000,
    checkpointIntervalTicks: 20,
    hashIntervalTicks: 5,
  },
} satisfies RelayOptions;
