import type { Point } from 'retick/physics2d';
import { YARD } from '../game/rules.js';

/** Any smaller, and a finger could not pick out a crate. */
const LEAST_PX_PER_METER = 20;
const MARGIN = 0.6;
const FOLLOW_HALF_LIFE_MS = 200;
/** The buttons lie over this much of the ground. */
const FOOTER_PX = 44;

/** Shows the whole yard, or follows a point where the screen is too narrow for that. */
export class Camera {
  private scale = 1;
  private x = 0;

  constructor(readonly canvas: HTMLCanvasElement) {}

  update(followedX: number | undefined, elapsedMs: number): void {
    const { clientWidth, clientHeight } = this.canvas;
    const width = YARD.right - YARD.left + 2 * MARGIN;
    const byHeight = (clientHeight - FOOTER_PX) / (YARD.top - YARD.bottom);
    this.scale = Math.min(byHeight, Math.max(clientWidth / width, LEAST_PX_PER_METER));
    const travel = Math.max(0, (width - clientWidth / this.scale) / 2);
    this.x += ((followedX ?? this.x) - this.x) * (1 - 0.5 ** (elapsedMs / FOLLOW_HALF_LIFE_MS));
    this.x = Math.min(travel, Math.max(-travel, this.x));
  }

  toScreen({ x, y }: Point): Point {
    const { clientWidth, clientHeight } = this.canvas;
    return {
      x: clientWidth / 2 + (x - this.x) * this.scale,
      y: clientHeight / 2 - FOOTER_PX / 2 - (y - (YARD.top + YARD.bottom) / 2) * this.scale,
    };
  }

  toWorld({ x, y }: Point): Point {
    const origin = this.toScreen({ x: 0, y: 0 });
    return { x: (x - origin.x) / this.scale, y: (origin.y - y) / this.scale };
  }

  /** Makes the context draw in metres. */
  apply(context: CanvasRenderingContext2D): void {
    const { x, y } = this.toScreen({ x: 0, y: 0 });
    const ratio = this.canvas.width / this.canvas.clientWidth;
    context.setTransform(this.scale * ratio, 0, 0, -this.scale * ratio, x * ratio, y * ratio);
  }
}
