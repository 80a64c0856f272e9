import type { GameModule } from 'retick';
import { SEATS, SHARD_ROWS, TICKS_PER_SECOND } from './rules.js';
import { BotSystem } from './systems/bots.js';
import { BulletSystem } from './systems/bullets.js';
import { ClockSystem } from './systems/clock.js';
import { ControlSystem } from './systems/controls.js';
import { CrownSystem } from './systems/crown.js';
import { FlightSystem } from './systems/flight.js';
import { GunSystem } from './systems/guns.js';
import { PickupSystem } from './systems/pickups.js';
import { PortalSystem } from './systems/portals.js';
import { RosterSystem } from './systems/roster.js';
import { SpawnSystem } from './systems/spawn.js';

export { schema } from './gen/core.js';
export { setup } from './setup.js';

export const systems: GameModule['systems'] = [
  ClockSystem,
  RosterSystem,
  SpawnSystem,
  ControlSystem,
  BotSystem,
  FlightSystem,
  GunSystem,
  BulletSystem,
  PortalSystem,
  PickupSystem,
  CrownSystem,
];

export const config = {
  fps: TICKS_PER_SECOND,
  maxPlayers: SEATS,
  maxEntities: SHARD_ROWS.reduce((sum, rows) => sum + rows),
  shards: SHARD_ROWS,
  // A small game needs a fraction of the default reserves.
  stateBytes: 64 * 1024,
  signalBytesPerTick: 16 * 1024,
  scratchBytes: 1024 * 1024,
};
