import { CanvasSource, Sprite, Texture } from 'pixi.js';

export type Brush = CanvasRenderingContext2D;

/** Paints a texture once, about its centre, so that glows cost nothing on later frames. */
export function paint(width: number, height: number, draw: (brush: Brush) => void, resolution = 3): Texture {
  const canvas = document.createElement('canvas');
  canvas.width = width * resolution;
  canvas.height = height * resolution;
  const brush = canvas.getContext('2d', { willReadFrequently: true });
  if (!brush) throw new Error('This browser has no 2D canvas');
  brush.scale(resolution, resolution);
  brush.translate(width / 2, height / 2);
  brush.lineJoin = brush.lineCap = 'round';
  draw(brush);
  return new Texture({
    source: new CanvasSource({ resource: canvas, resolution, autoGenerateMipmaps: resolution > 2 }),
  });
}

export function outline(brush: Brush, path: Path2D, color: string, width: number, glow = 0): void {
  brush.save();
  brush.strokeStyle = brush.shadowColor = color;
  brush.lineWidth = width;
  brush.shadowBlur = glow * brush.getTransform().a;
  brush.stroke(path);
  brush.restore();
}

export function fill(brush: Brush, path: Path2D, style: string | CanvasGradient): void {
  brush.fillStyle = style;
  brush.fill(path);
}

export function arc(radius: number, from = 0, to = 2 * Math.PI): Path2D {
  const path = new Path2D();
  path.arc(0, 0, radius, from, to);
  return path;
}

export function radial(brush: Brush, radius: number, ...colors: string[]): CanvasGradient {
  const gradient = brush.createRadialGradient(0, 0, 0, 0, 0, radius);
  colors.forEach((color, i) => gradient.addColorStop(i / (colors.length - 1), color));
  return gradient;
}

export function centred(texture: Texture, tint = '#ffffff'): Sprite {
  return new Sprite({ texture, tint, anchor: 0.5 });
}

/** A sprite that adds light to what is under it. */
export function luminous(texture: Texture, tint: string): Sprite {
  return new Sprite({ texture, tint, anchor: 0.5, blendMode: 'add' });
}
