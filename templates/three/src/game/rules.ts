// Lengths are in metres, with y up, and times in seconds unless they say ticks.
export const FPS = 60;

export const HERO_HEIGHT = 1.5;
export const HERO_RADIUS = 0.4;
export const RUN_SPEED = 6.5;
export const GROUND_ACCELERATION = 45;
export const AIR_ACCELERATION = 18;
export const TURN_SPEED = 14;
export const JUMP_SPEED = 8.2;
/** A jump still counts if it is pressed this long before landing, or after running off an edge. */
export const JUMP_GRACE_TICKS = 6;

export const KICK_REACH = 0.9;
export const KICK_IMPULSE = 9;
export const KICK_REST_TICKS = 20;

export const BALL_RADIUS = 0.6;
export const CRATE_SIZE = 1;
export const PLATFORM_SIZE = { x: 3.2, y: 0.4, z: 3.2 };
export const PLATFORM_ROUND_TRIP_TICKS = 10 * FPS;
export const LOWEST_Y = -16;

export const STAR_REACH = 1.1;
export const STAR_AWAY_TICKS = 10 * FPS;
export const POINTS = { star: 1, goal: 3, prize: 5 };
