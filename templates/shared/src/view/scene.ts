// The view reads the game's state and never writes it, so it is free to use clocks and Math.random.
import { Application, Container } from 'pixi.js';
// Despite its name, this frees Pixi from `eval`, which a Content Security Policy forbids.
import 'pixi.js/unsafe-eval';
import type { ECSRunner } from 'retick';
import { EntityViews, playOnSignal } from 'retick/pixi';
import { Gem, Gems, GemTaken, Position, Puck, Pucks } from '../game/gen/core.js';
import { RINK_RADIUS } from '../game/rules.js';
import { drawGem, drawPuck, drawRink, drawRipple } from './art.js';
import { colorOf } from './players.js';
import type { View } from './screen.js';

const RIPPLE_MS = 400;
const VIEW_SIZE = 2 * RINK_RADIUS + 100;

export async function createScene(parent: HTMLElement, runner: ECSRunner): Promise<View> {
  const app = new Application();
  const looks = { backgroundAlpha: 0, antialias: true, resolution: devicePixelRatio, autoDensity: true };
  await app.init({ ...looks, resizeTo: parent, autoStart: false });
  parent.append(app.canvas);
  app.stage.addChild(drawRink());

  const { x, y } = runner.get(Position).unsafe;
  const { slot } = runner.get(Puck).unsafe;
  const { points } = runner.get(Gem).unsafe;
  const isMine = (puck: number): boolean => slot[puck] === runner.InputProviderInstance.playerSlot;
  const gems = new EntityViews(runner, {
    filter: runner.get(Gems),
    parent: app.stage.addChild(new Container()),
    pose: { x, y },
    create: (gem) => drawGem(points[gem] > 1),
    update: (view, gem) => view.scale.set(1 + Math.sin(performance.now() / 250 + gem) / 10),
  });
  const pucks = new EntityViews(runner, {
    filter: runner.get(Pucks),
    parent: app.stage.addChild(new Container()),
    pose: { x, y },
    identity: (puck) => slot[puck],
    create: (puck) => drawPuck(colorOf(slot[puck]), isMine(puck)),
  });

  // A ripple starts on the prediction, and goes if a rollback gives the gem to someone else.
  const ripples = app.stage.addChild(new Container());
  const rippling = playOnSignal(runner.get(GemTaken), {
    play: ({ data }) => {
      const ripple = ripples.addChild(drawRipple(colorOf(data.slot)));
      ripple.position.set(data.x, data.y);
      return ripple;
    },
    undo: (ripple) => ripple.destroy(),
  });

  return {
    draw(elapsedMs) {
      gems.update(elapsedMs);
      pucks.update(elapsedMs);
      for (const ripple of [...ripples.children]) {
        ripple.alpha = Math.min(ripple.alpha - elapsedMs / RIPPLE_MS, 1);
        ripple.scale.set(2.5 - 2 * ripple.alpha);
        if (ripple.alpha <= 0) ripple.destroy();
      }
      const { width, height } = app.screen;
      app.stage.position.set(width / 2, height / 2);
      app.stage.scale.set(Math.min(width, height) / VIEW_SIZE);
      app.render();
    },
    dispose() {
      rippling.unsubscribe();
      gems.dispose();
      pucks.dispose();
      app.destroy({ removeView: true }, { children: true });
    },
  };
}
