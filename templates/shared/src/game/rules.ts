// Distances are in pixels from the middle of the rink, and speeds in pixels a tick.
export const RINK_RADIUS = 300;
export const PUCK_RADIUS = 22;
export const GEM_RADIUS = 11;

export const ACCELERATION = 0.4;
export const SPEED_KEPT = 0.93;
export const DASH_SPEED = 14;
export const DASH_COOLDOWN_TICKS = 60;

export const MIN_GEMS = 6;
export const MAX_GEMS = 20;
export const GOLD_POINTS = 5;
