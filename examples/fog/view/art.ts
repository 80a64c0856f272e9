import { BODY_RADIUS, HEARTH, HEARTH_RADIUS } from '../game/rules.js';
import { blankPen, disc, glow, type Pen, type Point, ring } from './paint.js';
import { DANGER, FIRE, GEM, SHADE } from './palette.js';

const STONE_WIDTH = 32.5;
const STONES = 8;

export function flagstones(pen: Pen): CanvasPattern {
  const tile = blankPen(STONES * STONE_WIDTH);
  tile.fillStyle = '#3a3230';
  tile.fillRect(0, 0, tile.canvas.width, tile.canvas.height);
  for (let stone = 0; stone < STONES * STONES; stone++) {
    const [column, row] = [stone % STONES, Math.floor(stone / STONES)];
    tile.fillStyle = `hsl(26 15% ${28 + ((stone * stone * 7 + row * 3) % 6)}%)`;
    tile.beginPath();
    tile.roundRect(column * STONE_WIDTH + 1, row * STONE_WIDTH + 1, STONE_WIDTH - 2, STONE_WIDTH - 2, 4);
    tile.fill();
  }
  return pen.createPattern(tile.canvas, 'repeat') as CanvasPattern;
}

export function drawHearth(pen: Pen, nowMs: number): void {
  const at = { x: HEARTH, y: HEARTH };
  glow(pen, at, 1.7 * HEARTH_RADIUS, FIRE);
  pen.setLineDash([3, 8]);
  ring(pen, HEARTH, HEARTH, HEARTH_RADIUS, `${FIRE}b0`, 3);
  pen.setLineDash([]);
  disc(pen, HEARTH, HEARTH, 19, '#2a1a14');
  ring(pen, HEARTH, HEARTH, 19, '#a08a78', 5);
  for (const [index, colour] of ['#e8562a', FIRE, '#fff1c2'].entries()) {
    const sway = Math.sin(nowMs / 110 + 2 * index);
    disc(pen, HEARTH + sway, HEARTH - index, 13 - 4 * index + sway, colour);
  }
}

export function drawGem(pen: Pen, at: Point, nowMs: number): void {
  const { x } = at;
  const y = at.y + 2 * Math.sin(nowMs / 350 + x);
  glow(pen, at, 24, GEM);
  for (const [side, colour] of [
    [-7, GEM],
    [7, '#27b3b8'],
  ] as const) {
    pen.fillStyle = colour;
    pen.fill(new Path2D(`M${x} ${y - 10}l${side} 8L${x} ${y + 10}z`));
  }
}

export function drawSpark(pen: Pen, at: Point, dx: number, dy: number): void {
  glow(pen, at, 34, FIRE);
  for (let ember = 4; ember > 0; ember--)
    disc(pen, at.x - 0.6 * ember * dx, at.y - 0.6 * ember * dy, 5 - ember, `${FIRE}a0`);
  disc(pen, at.x, at.y, 5, '#fff1c2');
}

export function drawShade(pen: Pen, at: Point, hunting: boolean, nowMs: number): void {
  glow(pen, at, 42, hunting ? DANGER : SHADE);
  for (let wisp = 0; wisp < 7; wisp++) {
    const angle = wisp * 0.9 + nowMs / (hunting ? 200 : 700);
    disc(
      pen,
      at.x + 9 * Math.cos(angle),
      at.y + 9 * Math.sin(angle),
      8 + Math.sin(nowMs / 160 + wisp),
      '#130b24',
    );
  }
  for (const side of [-5, 5]) disc(pen, at.x + side, at.y - 2, 2.8, hunting ? DANGER : '#d6c4ff');
}

/** The gems that it carries circle it. Those of other players read as none. */
export function drawExplorer(pen: Pen, at: Point, colour: string, carried: number, nowMs: number): void {
  glow(pen, at, 46, colour);
  disc(pen, at.x, at.y, BODY_RADIUS, colour);
  ring(pen, at.x, at.y, BODY_RADIUS, '#1b1410', 2);
  disc(pen, at.x, at.y - 1, 8, '#221a1c');
  for (const side of [-3, 3]) disc(pen, at.x + side, at.y - 1, 1.7, '#fff6dd');
  for (let gem = 0; gem < carried; gem++) {
    const angle = nowMs / 500 + (2 * Math.PI * gem) / carried;
    disc(pen, at.x + 22 * Math.cos(angle), at.y + 22 * Math.sin(angle), 3, GEM);
  }
}
