import type { ECSRunner } from 'retick';
import { type PlayerScript, simulateMatch } from 'retick/testing';
import { EntityViews } from 'retick/view';
import * as game from './game.js';
import { Score, Shoot, Strafe, Target, Targets } from './gen/core.js';

export interface Duel {
  readonly link: { readonly roundTripMs: number; readonly jitterMs: number; readonly loss: number };
  readonly seconds: number;
  /** What the shooter says in place of the truth. */
  readonly seenAt?: number;
}

const SHOTS_PER_TICK = 0.2;
const TURNS_PER_TICK = 4 / 60;

/** Where the last frame drew the target. */
function screenOf(runner: ECSRunner): { x: number } {
  const drawn = { x: NaN };
  const views = new EntityViews(runner, {
    filter: runner.get(Targets),
    pose: runner.get(Target).unsafe,
    create: () => drawn,
    remove: () => {},
    place: (view, { x }) => (view.x = x),
  });
  const update = runner.update.bind(runner);
  runner.update = (elapsedMs) => {
    update(elapsedMs);
    views.update(elapsedMs);
  };
  return drawn;
}

/** A replica shoots anywhere within the target on its screen. Gives the referee's count. */
export async function duel({ link, seconds, seenAt }: Duel): Promise<{ shots: number; hits: number }> {
  let drawn = { x: NaN };
  let isFiring = false;
  let score = { shots: 0, hits: 0 };
  const strafe: PlayerScript = (_tick, addRPC, { random }) => {
    if (random() < TURNS_PER_TICK) addRPC(Strafe, { direction: random() < 0.5 ? -1 : 1 });
  };
  const shoot: PlayerScript = (_tick, addRPC, { random }) => {
    if (isFiring && random() < SHOTS_PER_TICK)
      addRPC(Shoot, { x: drawn.x + (2 * random() - 1) * game.RADIUS, seenAt });
  };
  await simulateMatch({
    game,
    referee: true,
    async script(match) {
      await match.join({ ...link, replica: true, inputs: strafe });
      const { runner } = await match.join({ ...link, replica: true, inputs: shoot });
      drawn = screenOf(runner);
      await match.run(3000);
      isFiring = true;
      await match.run(1000 * seconds);
      isFiring = false;
      await match.run(2000);
      const { shots, hits } = runner.get(Score);
      score = { shots, hits };
    },
  });
  return score;
}
