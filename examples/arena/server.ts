import type { RelayOptions } from 'retick/server';
import { Settings } from './game/gen/core.js';
import { config, schema } from './game/index.js';
import { endTickOf, QUICK_PLAY_MODE } from './game/rules.js';

export const relayOptions: RelayOptions = {
  schema,
  // The results last long enough to watch the replay.
  room: { maxPlayers: config.maxPlayers, fps: config.fps, readyBarrier: true, rematchMs: 10 * 60_000 },
  // One player is enough, since bots make up the numbers.
  queues: { [QUICK_PLAY_MODE]: { minPlayers: 1, waitMs: 8000, lateJoin: true } },
  hooks: {
    onProperties(ctx, _player, { name, data }) {
      if (name === 'Settings') ctx.setPublic(Boolean(data.listed));
    },
    // The relay runs no systems, but it has the clock. Each page knows the winner from its own state.
    onTick(ctx, tick) {
      if (tick >= endTickOf(ctx.getProperties(Settings))) ctx.endMatch();
    },
  },
};
