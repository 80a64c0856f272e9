import type { Sprite } from 'pixi.js';
import { HALF_HEIGHT, HALF_WIDTH, OBSTACLES, PAD_PLACES, type Wall } from '../game/level.js';
import { arc, centred, fill, outline, paint, radial, type Brush } from './paint.js';
import { GOLD } from './palette.js';

const MARGIN = 30;
const TILE = 60;
const EDGE = '#5b8cff';

function roundedBox({ x, y, halfWidth, halfHeight, radius }: Wall, inset = 0): Path2D {
  const reach = radius - inset;
  const path = new Path2D();
  path.roundRect(
    x - halfWidth - reach,
    y - halfHeight - reach,
    2 * (halfWidth + reach),
    2 * (halfHeight + reach),
    reach,
  );
  return path;
}

function drawGround(brush: Brush): void {
  const ground = roundedBox({
    x: 0,
    y: 0,
    halfWidth: HALF_WIDTH - 10,
    halfHeight: HALF_HEIGHT - 10,
    radius: 12,
  });
  outline(brush, ground, EDGE, 6, 22);
  fill(brush, ground, radial(brush, HALF_WIDTH * 1.15, '#17214a', '#0e1533', '#080c1f'));

  const grid = new Path2D();
  for (let x = -HALF_WIDTH + TILE; x < HALF_WIDTH; x += TILE)
    grid.addPath(new Path2D(`M${x} ${-HALF_HEIGHT} V${HALF_HEIGHT}`));
  for (let y = -HALF_HEIGHT + TILE; y < HALF_HEIGHT; y += TILE)
    grid.addPath(new Path2D(`M${-HALF_WIDTH} ${y} H${HALF_WIDTH}`));
  outline(brush, grid, '#6f96ff14', 1.2);
}

function drawMarkings(brush: Brush): void {
  fill(brush, arc(90), radial(brush, 90, `${GOLD}22`, `${GOLD}06`));
  outline(brush, arc(90), `${GOLD}33`, 1.5);
  outline(brush, arc(320), '#6f96ff16', 2);
  brush.setLineDash([10, 13.5]);
  outline(brush, arc(45), `${GOLD}55`, 2);
  brush.setLineDash([]);
  for (const { x, y } of PAD_PLACES) {
    brush.save();
    brush.translate(x, y);
    fill(brush, arc(29), '#05081699');
    outline(brush, arc(29), '#6f96ff44', 1.5);
    brush.restore();
  }
}

function drawObstacle(brush: Brush, wall: Wall): void {
  const shape = roundedBox(wall);
  outline(brush, shape, EDGE, 3, 16);
  fill(brush, shape, '#1b2758');
  outline(brush, shape, '#86abff', 2);
  fill(brush, roundedBox(wall, 9), '#111a3e');
  outline(brush, roundedBox(wall, 9), '#6f96ff44', 1);
}

/** Everything that never moves, as one sprite. */
export function createFloor(pixelsPerUnit: number): Sprite {
  const draw = (brush: Brush): void => {
    drawGround(brush);
    drawMarkings(brush);
    for (const wall of OBSTACLES) drawObstacle(brush, wall);
  };
  return centred(paint(2 * (HALF_WIDTH + MARGIN), 2 * (HALF_HEIGHT + MARGIN), draw, pixelsPerUnit));
}
