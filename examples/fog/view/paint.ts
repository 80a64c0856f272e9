export type Pen = CanvasRenderingContext2D;

export interface Point {
  readonly x: number;
  readonly y: number;
}

export function penOf(canvas: HTMLCanvasElement): Pen {
  return canvas.getContext('2d') as Pen;
}

export function blankPen(width: number, height = width): Pen {
  return penOf(Object.assign(document.createElement('canvas'), { width, height }));
}

export function disc(pen: Pen, x: number, y: number, radius: number, fill: string | CanvasGradient): void {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

export function ring(pen: Pen, x: number, y: number, radius: number, colour: string, width: number): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
}

/** A gradient with evenly spaced colours, from the centre outwards. */
export function radial(pen: Pen, { x, y }: Point, radius: number, ...colours: string[]): CanvasGradient {
  const gradient = pen.createRadialGradient(x, y, 0, x, y, radius);
  colours.forEach((colour, index) => gradient.addColorStop(index / (colours.length - 1), colour));
  return gradient;
}

/** `colour` is `#rrggbb`. */
export function glow(pen: Pen, at: Point, radius: number, colour: string): void {
  disc(pen, at.x, at.y, radius, radial(pen, at, radius, `${colour}80`, `${colour}24`, `${colour}00`));
}
