import type { GameModule } from 'retick';
import { schema } from './gen/core.js';
import { FlockSystem, MoveSystem, RememberSystem } from './gen/systems.js';
import { setup } from './setup.js';
import { CollideSystem } from './systems/collide.js';
import { PilotSystem } from './systems/pilot.js';
import { StreamSystem } from './systems/stream.js';

const DRONES = 50_000;
const MAX_PLAYERS = 8;

export const game = {
  schema,
  systems: [PilotSystem, RememberSystem, StreamSystem, FlockSystem, MoveSystem, CollideSystem],
  setup,
  // Two rows for each player, since a row that is freed cannot be taken again in the same tick.
  config: { maxEntities: DRONES + 2 * MAX_PLAYERS, maxPlayers: MAX_PLAYERS, fps: 30, gameVersion: '1' },
} satisfies GameModule;
