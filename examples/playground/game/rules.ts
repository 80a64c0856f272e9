// Lengths are in metres, with y up.

/** A reset needs rows for the new toys and cars while the old ones still hold theirs. */
export const config = { maxPlayers: 8, maxEntities: 960, fps: 60 };

export const YARD = { left: -30, right: 30, bottom: -9, top: 23 };
export const BRIDGE = { left: -8, right: 8, planks: 16 };

export const MAX_TOYS = 560;
export const RESET_COOLDOWN_TICKS = 600;

/** How near to a body a hand must be to take it. */
export const REACH = 0.35;
/** In multiples of the body's weight, so that a feather and a car feel alike. */
export const GRIP_STRENGTH = 60;

export const BLAST_RADIUS = 4;
export const BLAST_SPEED = 16;
export const BLAST_COOLDOWN_TICKS = 45;

export const WHEEL_SPEED = 24;
export const WHEEL_TORQUE = 22;
