export const LINK = { roundTripMs: 150, jitterMs: 0, loss: 0.02 } as const;
/** How often a player changes what it holds: four times a second. */
export const CHANGES_PER_TICK = 4 / 60;
