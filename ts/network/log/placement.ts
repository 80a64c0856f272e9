/** Where a player's newest entry lies, and how many more of its inputs that tick takes. */
export interface Place {
  readonly tick: number;
  readonly room: number;
}

/**
 * Where a player's next input lands: on the tick asked for if that is open, never before an earlier one, and on the
 * next when a tick is full. The relay decides by this rule, and the sender predicts by it.
 */
export function placeInput(
  last: Place,
  wantedTick: number,
  firstOpenTick: number,
  inputsPerTick: number,
): Place {
  const tick = Math.max(wantedTick, firstOpenTick, last.room > 0 ? last.tick : last.tick + 1);
  return { tick, room: (tick > last.tick ? inputsPerTick : last.room) - 1 };
}
