import { Container, type Rectangle } from 'pixi.js';
import type { Point } from '../game/level.js';
import { ItemKind } from '../game/rules.js';
import type { Art } from './art.js';
import { centred } from './paint.js';
import { GOLD } from './palette.js';

const INSET_PX = 30;

/** Points to the crown from the edge of the screen, when it is out of sight. */
export class Compass extends Container {
  private readonly needle: Container;

  constructor(
    art: Art,
    private readonly screen: Rectangle,
  ) {
    super({ scale: 0.6, visible: false });
    this.needle = centred(art.needle, GOLD);
    this.addChild(this.needle, centred(art.items[ItemKind.Crown]));
  }

  /** `target` is in screen pixels. */
  pointTo(target: Point | undefined): void {
    const { width, height } = this.screen;
    this.visible = target !== undefined && !this.screen.contains(target.x, target.y);
    if (!target) return;
    this.x = Math.max(INSET_PX, Math.min(width - INSET_PX, target.x));
    this.y = Math.max(INSET_PX, Math.min(height - INSET_PX, target.y));
    this.needle.rotation = Math.atan2(target.y - this.y, target.x - this.x);
  }
}
