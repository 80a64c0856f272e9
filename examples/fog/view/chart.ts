import { HEARTH, WORLD_WIDTH } from '../game/rules.js';
import type { Box, Light } from './lantern.js';
import { blankPen, disc, type Pen, type Point, radial } from './paint.js';
import { FIRE } from './palette.js';

const GROUND_PIXELS = WORLD_WIDTH / 2;

/** What the player has seen so far. A replica forgets what leaves its sight, so the page remembers. */
export class Chart {
  /** By their shapes, since a wall may be another entity when it is next sent. */
  readonly walls = new Map<string, Box>();
  readonly ground = blankPen(GROUND_PIXELS);

  constructor() {
    this.ground.scale(GROUND_PIXELS / WORLD_WIDTH, GROUND_PIXELS / WORLD_WIDTH);
  }

  add({ centre, radius, outline, walls }: Light): void {
    this.ground.fillStyle = radial(this.ground, centre, radius, '#141929', '#141929', '#141929', '#14192900');
    this.ground.fill(outline);
    this.addWalls(walls.values());
  }

  /** Adds what an earlier page had seen. */
  merge(walls: Iterable<Box>, ground: CanvasImageSource): void {
    this.ground.drawImage(ground, 0, 0, WORLD_WIDTH, WORLD_WIDTH);
    this.addWalls(walls);
  }

  drawGround(pen: Pen): void {
    pen.drawImage(this.ground.canvas, 0, 0, WORLD_WIDTH, WORLD_WIDTH);
  }

  drawMap(pen: Pen, player: Point, colour: string): void {
    pen.reset();
    pen.scale(pen.canvas.width / WORLD_WIDTH, pen.canvas.height / WORLD_WIDTH);
    this.drawGround(pen);
    fillBoxes(pen, this.walls.values(), '#7d89ad');
    disc(pen, HEARTH, HEARTH, 60, `${FIRE}70`);
    disc(pen, player.x, player.y, 34, colour);
  }

  private addWalls(boxes: Iterable<Box>): void {
    for (const box of boxes) this.walls.set(`${box.x} ${box.y} ${box.width}`, box);
  }
}

/** As one shape, so that boxes which overlap show no seam. */
export function fillBoxes(pen: Pen, boxes: Iterable<Box>, fill: string | CanvasGradient, inset = 0): void {
  pen.beginPath();
  for (const { x, y, width, height } of boxes)
    pen.rect(x + inset, y + inset, width - 2 * inset, height - 2 * inset);
  pen.fillStyle = fill;
  pen.fill();
}
