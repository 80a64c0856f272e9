import type { Application } from 'pixi.js';
import level from '../level/level.tmx';

const [WIDTH, HEIGHT] = [level.columns * level.tileWidth, level.rows * level.tileHeight];
/** A narrow screen shows at least this much of the map, around the player. */
const LEAST_WIDTH = 640;
const mayShake = !matchMedia('(prefers-reduced-motion: reduce)').matches;

export class Camera {
  private focus = WIDTH / 2;

  constructor(private readonly app: Application) {}

  follow(x: number | undefined, shake: number, elapsedMs: number): void {
    const { stage, screen } = this.app;
    const { width, height } = screen;
    const scale = Math.min(height / HEIGHT, width / (width > height ? WIDTH : LEAST_WIDTH));
    this.focus += ((x ?? this.focus) - this.focus) * (1 - 0.5 ** (elapsedMs / 120));
    const slack = Math.max(0, WIDTH - width / scale) / 2;
    const centre = WIDTH / 2 + Math.max(-slack, Math.min(this.focus - WIDTH / 2, slack));
    const jolt = (): number => (mayShake ? Math.random() * shake : 0);
    stage.pivot.set(centre + jolt(), HEIGHT - jolt());
    stage.position.set(width / 2, height);
    stage.scale.set(scale);
  }
}
