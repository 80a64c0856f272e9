import type { ECSRunner } from 'retick';
import { Position, Wall, Walls } from '../game/gen/core.js';
import { Maze } from '../game/maze.js';
import type { Point } from './paint.js';

const EVEN_RAYS = 64;
/** A ray on either side of each corner keeps the edges of shadows straight. */
const PAST_CORNER_RADIANS = 0.001;

export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

export interface Light {
  readonly centre: Point;
  readonly radius: number;
  readonly outline: Path2D;
  /** The walls that it falls on, by entity. */
  readonly walls: ReadonlyMap<number, Box>;
}

/** Works out where a light falls, with the same collision queries as the referee, on the walls at hand. */
export function castLight(runner: ECSRunner, centre: Point, radius: number): Light {
  const { x, y } = runner.get(Position).unsafe;
  const { halfWidth, halfHeight } = runner.get(Wall).unsafe;
  const boxOf = (wall: number): Box => ({
    x: x[wall] - halfWidth[wall],
    y: y[wall] - halfHeight[wall],
    width: 2 * halfWidth[wall],
    height: 2 * halfHeight[wall],
  });
  const angles = Array.from({ length: EVEN_RAYS }, (_, ray) => ((2 * ray) / EVEN_RAYS - 1) * Math.PI);
  for (const box of Array.from(runner.get(Walls), boxOf)) {
    for (let corner = 0; corner < 4; corner++) {
      const angle = Math.atan2(
        box.y + (corner >> 1) * box.height - centre.y,
        box.x + (corner & 1) * box.width - centre.x,
      );
      angles.push(angle - PAST_CORNER_RADIANS, angle + PAST_CORNER_RADIANS);
    }
  }

  const outline = new Path2D();
  const walls = new Map<number, Box>();
  for (const angle of angles.sort((a, b) => a - b)) {
    const end = { x: centre.x + radius * Math.cos(angle), y: centre.y + radius * Math.sin(angle) };
    const hit = runner.get(Maze).index.raycast(centre.x, centre.y, end.x, end.y);
    outline.lineTo((hit ?? end).x, (hit ?? end).y);
    if (hit) walls.set(hit.entity, boxOf(hit.entity));
  }
  return { centre, radius, outline, walls };
}
