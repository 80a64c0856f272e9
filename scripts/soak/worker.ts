/** Plays each match that the parent process names, and sends back its outcome. */
import { join } from 'node:path';
import { game as smallGame } from '../../tests/client/game/game.js';
import { quarryOf } from '../../tests/testing/quarry/game.js';
import type { GameModule } from '../../ts/index.js';
import { loadGame } from '../../ts/project/load-game.js';
import { simulateMatch } from '../../ts/tools/testing/index.js';
import { rootDir } from '../lib/project.js';
import { planMatch, type SoakGames } from './plan.js';

const [seconds, gamePath] = process.argv.slice(2) as [string, string?];
const load = (path: string): Promise<GameModule> => loadGame<GameModule>(join(rootDir, path));
const games: SoakGames = gamePath
  ? { usual: [await loadGame<GameModule>(gamePath)], replicated: [], large: [] }
  : {
      // The demo's rules are most of its matches' cost, and a small game gives the netcode as much to do.
      usual: [await load('examples/arena/game/index.ts'), smallGame],
      replicated: [await load('examples/fog/game/index.ts'), await load('tests/referee/game/game.ts')],
      large: [10_000, 30_000].map(quarryOf),
    };

// A match that throws is an unhandled rejection: it prints its seed and ends this process, which fails the run.
process.on('message', (seed: number) => {
  void simulateMatch(planMatch(games, seed, Number(seconds))).then((report) => process.send?.(report));
});
process.send?.('ready');
