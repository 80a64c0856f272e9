import { ECSRunner, type GameModule } from 'retick';
import { Snapshot } from 'retick/replication';
import { gameWith } from './game.js';

export const DEADLINE_TICK = 340;

/** A game that notes when a deadline comes, saved on `tick` and restored in `setup`. */
export async function resumedAt(tick: number): Promise<GameModule> {
  const game = gameWith((now, tally) => (tally.noise += Number(now === DEADLINE_TICK)));
  const saved = await ECSRunner.create(game);
  saved.step(tick);
  const snapshot = Snapshot.capture(saved);
  return { ...game, setup: (runner) => snapshot.restore(runner) };
}
