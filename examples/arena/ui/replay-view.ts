import type { ECSRunner } from 'retick';
import type { ReplayView } from 'retick/debug';
import type { Stage } from '../view/stage.js';
import { followFeed } from './feed.js';
import { Hud } from './hud.js';

export const isReplaying = (): boolean => document.body.classList.contains('replaying');

/** A replay is just another runner, so it is drawn by the same stage and HUD as the match. */
export function viewReplay(runner: ECSRunner, stage: Stage, showMatch: () => void): ReplayView {
  const hud = new Hud(runner);
  stage.show(runner);
  followFeed(runner);
  document.body.classList.add('replaying');
  return {
    draw(elapsedMs) {
      stage.draw(elapsedMs);
      hud.update();
    },
    dispose() {
      document.body.classList.remove('replaying');
      showMatch();
    },
  };
}
