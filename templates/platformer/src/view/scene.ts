// The view reads the game's state and never writes it, so it is free to use clocks and Math.random.
import * as pixi from 'pixi.js';
// Despite its name, this frees Pixi from `eval`, which a Content Security Policy forbids.
import 'pixi.js/unsafe-eval';
import type { ECSRunner } from 'retick';
import { EntityViews, playOnSignal, TileMapView } from 'retick/pixi';
import { Effect, Fighter, Fighters, Player, Prop, Props, Transform2d } from '../game/gen/core.js';
import { prefabs } from '../game/level.js';
import level, { art } from '../level/level.tmx';
import { Camera } from './camera.js';
import { Effects } from './effects.js';
import { FighterView } from './fighter.js';
import type { View } from './screen.js';

/** The rest have become entities. */
const showsObject = (object: { class: string }): boolean => !(object.class in prefabs);

export async function createScene(parent: HTMLElement, runner: ECSRunner): Promise<View> {
  const app = new pixi.Application();
  const looks = { backgroundAlpha: 0, antialias: true, resolution: devicePixelRatio, autoDensity: true };
  await app.init({ ...looks, resizeTo: parent, autoStart: false });
  parent.append(app.canvas);
  const map = await TileMapView.create({
    pixi,
    map: level,
    art,
    parent: app.stage,
    showsObject,
    smooth: true,
  });

  const { positionX: x, positionY: y, rotation } = runner.get(Transform2d).unsafe;
  const props = new EntityViews(runner, {
    filter: runner.get(Props),
    parent: map.layer('Things'),
    pose: { x, y, rotation },
    create(entity) {
      const { tile, width, height } = runner.get(Prop).getCursor(entity);
      return new pixi.Sprite({ texture: map.texture(tile), anchor: 0.5, width, height });
    },
  });
  const { slot } = runner.get(Fighter).unsafe;
  const fighters = new EntityViews(runner, {
    filter: runner.get(Fighters),
    parent: map.layer('Things').addChild(new pixi.Container({ zIndex: 1 })),
    pose: { x, y },
    identity: (entity) => slot[entity],
    create: (entity) => new FighterView(runner, slot[entity]),
    update: (view, entity, elapsedMs) => view.animate(entity, elapsedMs),
  });

  // An effect starts on the prediction, and goes if a rollback shows that it never happened.
  const effects = app.stage.addChild(new Effects());
  const playing = playOnSignal(runner.get(Effect), {
    play: ({ data }) => effects.play(data),
    undo: (burst) => burst.remove(),
  });

  const camera = new Camera(app);

  return {
    draw(elapsedMs) {
      for (const part of [props, fighters, effects]) part.update(elapsedMs);
      const { playerSlot } = runner.InputProviderInstance;
      const mine = playerSlot < 0 ? undefined : fighters.get(runner.get(Player).fighter.get(playerSlot));
      camera.follow(mine?.x, effects.shake, elapsedMs);
      map.update(elapsedMs, app.screen);
      app.render();
    },
    toScreen: (point) => app.stage.toGlobal(point),
    dispose() {
      playing.unsubscribe();
      for (const part of [props, fighters, map]) part.dispose();
      app.destroy({ removeView: true }, { children: true, context: false });
    },
  };
}
