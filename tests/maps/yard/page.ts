import * as pixi from 'pixi.js';
import { ECSRunner } from 'retick';
import { TileMapView } from 'retick/pixi';
import * as game from './game.js';
import { Ground } from './gen/core.js';
import level, { art } from './yard.tmx';

const app = new pixi.Application();
await app.init({ width: 64, height: 32, autoStart: false });
const runner = await ECSRunner.create({ ...game });

const ground = runner.get(Ground);
const view = await TileMapView.create({
  pixi,
  map: level,
  art,
  parent: app.stage,
  grids: { Ground: { tiles: ground.tile, flips: ground.flips } },
});
view.layer('Actors').addChild(new pixi.Sprite(view.texture(1))).visible = false;

function draw(elapsedMs: number): void {
  view.update(elapsedMs, app.screen);
  app.render();
}

/** The colour near the bottom left of each cell of the top row. */
function topRow(): string {
  draw(0);
  const { pixels } = app.renderer.extract.pixels({ target: app.stage, frame: app.screen });
  const colorAt = (at: number): string => (pixels[at + 3] ? 'rgb'[pixels.indexOf(255, at) - at] : '-');
  return [0, 1, 2, 3].map((column) => colorAt(4 * (12 * 64 + 16 * column + 1))).join('');
}

Object.assign(globalThis, { runner, topRow });

// @ts-expect-error A layer is a container of Pixi's, and not `any`.
export type NoSuchMember = ReturnType<typeof view.layer>['texture'];
