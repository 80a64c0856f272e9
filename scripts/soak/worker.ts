/** Plays each match that the parent process names, and sends back its outcome. */
import { join } from 'node:path';
import { game as smallGame } from '../../tests/client/game/game.js';
import { game as boltGame } from '../../tests/prediction/game/game.js';
import { game as walkerGame } from '../../tests/prediction/walker/game.js';
import { quarryOf } from '../../tests/testing/quarry/game.js';
import type { GameModule } from '../../ts/index.js';
import { loadGame } from '../../ts/project/load-game.js';
import { simulateMatch } from '../../ts/tools/testing/index.js';
import { rootDir } from '../lib/project.js';
import { planMatch, type SoakGames } from './plan.js';

const [seconds, gamePath, mode] = process.argv.slice(2);
const load = (path: string): Promise<GameModule> => loadGame<GameModule>(join(rootDir, path));
const fog = await load('examples/fog/game/index.ts');
const own = gamePath ? [await loadGame<GameModule>(gamePath)] : undefined;
const mixed: SoakGames = own
  ? { usual: own, replicated: [], large: [] }
  : {
      // The demo's rules are most of its matches' cost, and a small game gives the netcode as much to do.
      usual: [await load('examples/arena/game/index.ts'), smallGame],
      replicated: [fog, await load('tests/referee/game/game.ts')],
      large: [10_000, 30_000].map(quarryOf),
    };
const games = mode === 'prediction' ? { ...mixed, predicted: own ?? [fog, boltGame, walkerGame] } : mixed;

// A match that throws is an unhandled rejection: it prints its seed and ends this process, which fails the run.
process.on('message', (seed: number) => {
  void simulateMatch(planMatch(games, seed, Number(seconds))).then((report) => process.send?.(report));
});
process.send?.('ready');
