// The relay runs none of the game's systems. It orders the players' inputs, and its hooks may add their own.
import type { RelayOptions, RoomHooks } from 'retick/server';
import { PlayerJoined, PlayerLeft } from './game/gen/core.js';
import { config, schema } from './game/index.js';

const hooks: RoomHooks = {
  onPlayerJoin(room, { slot }) {
    room.emitServerEvent(PlayerJoined, { slot });
  },
  onPlayerLeave(room, { slot }) {
    room.emitServerEvent(PlayerLeft, { slot });
  },
};

export default {
  schema,
  hooks,
  path: '/relay',
  room: { maxPlayers: config.maxPlayers, fps: config.fps },
} satisfies RelayOptions;
