// The relay runs none of the game's systems. It orders the players' inputs, and its hooks may add their own.
import type { RelayOptions, RoomHooks } from 'retick/server';
import { GoldRush, PlayerJoined, PlayerLeft } from './game/gen/core.js';
import { config, schema } from './game/index.js';

const GOLD_RUSH_INTERVAL_TICKS = 10 * config.fps;

const hooks: RoomHooks = {
  onPlayerJoin(room, { slot }) {
    room.emitServerEvent(PlayerJoined, { slot });
  },
  onPlayerLeave(room, { slot }) {
    room.emitServerEvent(PlayerLeft, { slot });
  },
  onTick(room, tick) {
    if (tick % GOLD_RUSH_INTERVAL_TICKS === 0) room.emitServerEvent(GoldRush, { gems: room.players.length });
  },
};

export default {
  schema,
  hooks,
  path: '/relay',
  room: { maxPlayers: config.maxPlayers, fps: config.fps },
} satisfies RelayOptions;
