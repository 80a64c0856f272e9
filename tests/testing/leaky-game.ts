/** A game with a counter outside the arena, which no rollback restores. */
import { gameWith } from '../client/game/game.js';

let calls = 0;

export default gameWith((_tick, tally) => (tally.noise = calls++));
