import type { Shape } from 'retick/physics2d';
import { Paint } from '../game/gen/core.js';

export const PLAYER_COLORS = [
  '#ff4d6d',
  '#2f80ff',
  '#14b87a',
  '#ff9f1c',
  '#a259ff',
  '#00b8d9',
  '#f15bb5',
  '#8ac926',
];
export const INK = '#232946';

const COLORS: Record<Exclude<Paint, typeof Paint.Player>, string> = {
  [Paint.Earth]: '#39406b',
  [Paint.Steel]: '#7f8aa8',
  [Paint.Wood]: '#d9a066',
  [Paint.Rubber]: '#4a4f6e',
  [Paint.Sun]: '#ffd166',
  [Paint.Coral]: '#ff8c7a',
  [Paint.Mint]: '#7fdcb0',
  [Paint.Sky]: '#7cb8ff',
};
const EDGE = 0.08;
/** Further than any screen shows. */
const FAR = 500;

function pathOf({ form, points, radius = 0 }: Shape): Path2D {
  const path = new Path2D();
  if (points.length === 1) path.arc(0, 0, radius, 0, 2 * Math.PI);
  else for (const { x, y } of points) path.lineTo(x, y);
  path.closePath();
  // The ground is what lies outside its loop.
  if (form === 'loop') path.rect(-FAR, -FAR, 2 * FAR, 2 * FAR);
  return path;
}

/** A body's picture, made from its own shapes. A round pen gives a rounded shape its true outline. */
export class Figure {
  x = 0;
  y = 0;
  rotation = 0;
  private readonly color: string;
  private readonly parts: readonly { shape: Shape; path: Path2D }[];

  constructor(shapes: readonly Shape[], paint: Paint, slot: number) {
    this.color = paint === Paint.Player ? PLAYER_COLORS[slot] : COLORS[paint];
    this.parts = shapes.map((shape) => ({ shape, path: pathOf(shape) }));
  }

  draw(context: CanvasRenderingContext2D): void {
    context.save();
    context.translate(this.x, this.y);
    context.rotate(this.rotation);
    for (const { shape, path } of this.parts) {
      const { radius = 0, points } = shape;
      const isBall = points.length === 1;
      const pen = isBall ? 0 : 2 * radius;
      context.strokeStyle = INK;
      context.lineWidth = pen + EDGE;
      context.stroke(path);
      context.strokeStyle = context.fillStyle = this.color;
      context.fill(path, 'evenodd');
      context.lineWidth = pen - EDGE;
      if (pen > EDGE) context.stroke(path);
      if (!isBall) continue;
      // A mark that shows a ball turning.
      context.fillStyle = '#ffffffb0';
      context.beginPath();
      context.arc(radius / 2, 0, radius / 5, 0, 2 * Math.PI);
      context.fill();
    }
    context.restore();
  }
}
