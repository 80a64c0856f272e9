/** Lengths are in arena units, with the origin at the centre. Speeds are per tick. */

export const TICKS_PER_SECOND = 60;
const seconds = (count: number): number => Math.round(count * TICKS_PER_SECOND);

/** A seat is a slot in the room, whether a player or a bot is in it. */
export const SEATS = 8;
export const NO_SEAT = -1;
/** Bots make up the numbers until there are this many pilots. */
export const FULL_FIELD = 4;

/** Shard 0 holds the level. Each seat has its own rows, so another player's late shot never changes the handle of a predicted bullet. */
export const shardOf = (seat: number): number => seat + 1;
export const SHARD_ROWS: readonly number[] = [48, ...Array.from({ length: SEATS }, () => 24)];

export const QUICK_PLAY_MODE = 'arena';

export const ItemKind = { Crown: 0, Repair: 1, Spread: 2, Rapid: 3, Shield: 4 } as const;
export const Layer = { Wall: 1, Ship: 2 } as const;

export const MATCH = { usualSeconds: 120, crownDelayTicks: seconds(4), pointsPerKill: 5 } as const;

/** The systems stop on this tick, and the relay ends the match on it. */
export const endTickOf = (settings?: { readonly seconds: number }): number =>
  seconds(settings?.seconds || MATCH.usualSeconds);

export const SHIP = {
  radius: 19,
  health: 5,
  thrust: 0.62,
  thrustWithCrown: 0.54,
  /** The share of its speed that a ship keeps from one tick to the next. */
  drag: 0.89,
  /** The share of the way to its course that a ship turns in a tick. */
  turnShare: 0.22,
  dashSpeed: 15,
  dashTicks: 10,
  dashCooldownTicks: seconds(1.5),
  respawnTicks: seconds(2),
  safeTicks: seconds(1.5),
} as const;

export const GUN = {
  speed: 13,
  radius: 5,
  rangeTicks: 48,
  reloadTicks: 14,
  rapidReloadTicks: 7,
  spreadRadians: 0.17,
  knockback: 2.6,
} as const;

export const ITEM = {
  reach: 38,
  powerTicks: seconds(10),
  shieldTicks: seconds(5),
  refillTicks: seconds(8),
  crownTicksPerPoint: seconds(1),
} as const;

export const PORTAL = { radius: 30, exitDistance: 62, exitSpeed: 11, rewireTicks: seconds(20) } as const;

/** `Controls` carries a stick's axis in this many steps to a side, and an angle in this many to a turn. */
export const STICK_STEPS = 16;
export const AIM_STEPS = 256;
