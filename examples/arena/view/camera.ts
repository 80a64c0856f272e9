import type { Container, Rectangle } from 'pixi.js';
import { HALF_HEIGHT, HALF_WIDTH, type Point } from '../game/level.js';

/** Below this, ships are too small to read, so a small screen scrolls instead. */
const MIN_ZOOM = 0.62;
const MARGIN = 24;
/** Screen space above and below the arena, where the clock and the gauges go. */
const HUD_PX = 50;

/** Shows the whole arena where it fits, and follows the player's ship where it does not. */
export class Camera {
  private readonly focus = { x: 0, y: 0 };
  private readonly prefersCalm = matchMedia('(prefers-reduced-motion: reduce)');
  private tremor = 0;

  constructor(
    private readonly world: Container,
    private readonly screen: Rectangle,
  ) {}

  /** Returns a function that takes the shake back. */
  shake(strength: number): () => void {
    if (!this.prefersCalm.matches) this.tremor = Math.max(this.tremor, strength);
    return () => void (this.tremor = Math.max(0, this.tremor - strength));
  }

  distanceTo({ x, y }: Point): number {
    return Math.hypot(x - this.focus.x, y - this.focus.y);
  }

  update(target: Point | undefined, elapsedMs: number): void {
    const { focus, world } = this;
    const pull = 1 - Math.min(0.5 ** (elapsedMs / 90), 1);
    if (target) {
      focus.x += (target.x - focus.x) * pull;
      focus.y += (target.y - focus.y) * pull;
    }
    this.tremor *= 1 - pull;

    const halfWidthPx = this.screen.width / 2;
    const halfHeightPx = this.screen.height / 2 - HUD_PX;
    const zoom = Math.max(
      MIN_ZOOM,
      Math.min(halfWidthPx / (HALF_WIDTH + MARGIN), halfHeightPx / HALF_HEIGHT),
    );
    const within = (value: number, slack: number): number =>
      (slack > 0 ? Math.max(-slack, Math.min(slack, value)) : 0) + (Math.random() - 0.5) * this.tremor;
    world.scale = zoom;
    world.position.set(this.screen.width / 2, this.screen.height / 2);
    world.pivot.set(
      within(focus.x, HALF_WIDTH + MARGIN - halfWidthPx / zoom),
      within(focus.y, HALF_HEIGHT - halfHeightPx / zoom),
    );
  }
}
