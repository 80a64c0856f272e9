/** Plays each match that the parent process names, and sends back its outcome. */
import type { GameModule } from '../../ts/core/index.js';
import { loadGame } from '../../ts/project/load-game.js';
import { simulateMatch } from '../../ts/testing/index.js';
import { planMatch } from './plan.js';

const [gamePath, seconds] = process.argv.slice(2);
const game = await loadGame<GameModule>(gamePath);

// A match that throws is an unhandled rejection: it prints its seed and ends this process, which fails the run.
process.on('message', (seed: number) => {
  void simulateMatch(planMatch(game, seed, Number(seconds))).then((report) => process.send?.(report));
});
process.send?.('ready');
