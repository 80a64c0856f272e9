export const CELLS = 13;
export const CELL_WIDTH = 130;
export const WORLD_WIDTH = CELLS * CELL_WIDTH;
/** Both coordinates of the hearth, where gems are banked and shades do not go. */
export const HEARTH = WORLD_WIDTH / 2;
export const HEARTH_RADIUS = 70;

export const BODY_RADIUS = 13;
export const BRIGHT_LIGHT = 340;
export const DIM_LIGHT = 100;
export const WINNING_SCORE = 15;

export const config = { maxEntities: 512, maxPlayers: 6, gameVersion: '1' };
