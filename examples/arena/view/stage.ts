// Despite its name, this frees Pixi from `eval`, which a Content Security Policy forbids.
import 'pixi.js/unsafe-eval';
import { autoDetectRenderer, Container, type Renderer } from 'pixi.js';
import type { ECSRunner } from 'retick';
import { Match, Transform } from '../game/gen/core.js';
import type { Point } from '../game/level.js';
import { Actors } from './actors.js';
import { Art } from './art.js';
import { Camera } from './camera.js';
import { Compass } from './compass.js';
import { Effects } from './effects.js';
import { createFloor } from './floor.js';
import { SPACE } from './palette.js';
import { Sound } from './sound.js';

function crownOf(runner: ECSRunner): Point {
  const { x, y } = runner.get(Transform).unsafe;
  const { crownPad } = runner.get(Match);
  return { x: x[crownPad], y: y[crownPad] };
}

/** The canvas, and everything drawn on it. */
export class Stage {
  readonly sound = new Sound();
  private readonly art = new Art();
  private readonly root = new Container();
  private readonly world = this.root.addChild(new Container());
  private readonly compass: Compass;
  private readonly camera: Camera;
  private match: { runner: ECSRunner; actors: Actors; effects: Effects } | undefined;

  static async create(canvas: HTMLCanvasElement): Promise<Stage> {
    const resolution = Math.min(devicePixelRatio, 2);
    const size = { width: innerWidth, height: innerHeight, resolution, autoDensity: true };
    return new Stage(await autoDetectRenderer({ canvas, background: SPACE, preference: 'webgl', ...size }));
  }

  private constructor(private readonly renderer: Renderer) {
    this.camera = new Camera(this.world, renderer.screen);
    this.compass = this.root.addChild(new Compass(this.art, renderer.screen));
    this.world.addChild(createFloor(renderer.resolution > 1 || innerWidth > 1500 ? 2 : 1));
    window.addEventListener('resize', () => renderer.resize(innerWidth, innerHeight));
  }

  /** Draws this match from now on, in place of any other. */
  show(runner: ECSRunner): void {
    this.match?.actors.destroy();
    this.match?.effects.destroy();
    const actors = this.world.addChild(new Actors(runner, this.art));
    const effects = this.world.addChild(new Effects(runner, this.art, actors, this.camera, this.sound));
    this.match = { runner, actors, effects };
  }

  /** Where the player's ship is on the screen, in CSS pixels. */
  playerPosition(): Point | undefined {
    const ship = this.playerShip();
    return ship && this.world.toGlobal(ship);
  }

  draw(elapsedMs: number): void {
    this.match?.actors.update(elapsedMs);
    this.match?.effects.update(elapsedMs);
    this.camera.update(this.focus(), elapsedMs);
    this.compass.pointTo(this.match && this.world.toGlobal(crownOf(this.match.runner)));
    this.renderer.render(this.root);
  }

  private playerShip(): Point | undefined {
    return this.match?.actors.shipAt(this.match.runner.InputProviderInstance.playerSlot);
  }

  /** Whoever has no ship to follow, as a spectator, follows the crown. */
  private focus(): Point | undefined {
    const runner = this.match?.runner;
    return runner && runner.InputProviderInstance.playerSlot < 0 ? crownOf(runner) : this.playerShip();
  }
}
