// A pile of unit boxes on the ground. Each layer is shifted, so that a box rests on up to four others.

export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export interface Setting {
  readonly boxes: number;
  /** Whether the ground is a mesh of 100,000 triangles, and not one box. */
  readonly level?: boolean;
}

export const LAYERS = 4;
export const GRAVITY = 10;
export const FRICTION = 0.6;
export const FLOOR_HALF_WIDTH = 50;
export const SETTLING_STEPS = 120;

export function pile(boxes: number): Point[] {
  const perLayer = Math.ceil(boxes / LAYERS);
  const side = Math.ceil(Math.sqrt(perLayer));
  return Array.from({ length: boxes }, (_, i) => {
    const [layer, place] = [Math.floor(i / perLayer), i % perLayer];
    const shift = (layer % 2) * 0.2 - side / 2;
    return {
      x: (place % side) * 1.05 + shift,
      y: 0.55 + layer * 1.01,
      z: Math.floor(place / side) * 1.05 + shift,
    };
  });
}

/** 250 by 200 cells of a metre: gently uneven in the middle, and rising to hills all round. */
export function valley(): { positions: Float32Array; indices: Uint32Array } {
  const [columns, rows] = [251, 201];
  const [positions, indices]: number[][] = [[], []];
  for (let i = 0; i < columns * rows; i++) {
    const [x, z] = [(i % columns) - 125, Math.floor(i / columns) - 100];
    positions.push(x, (x * x + z * z) / 1000 + ((7 * x * x + 3 * z * z) % 5) / 200, z);
    if (x < 125 && z < 100) indices.push(i, i + columns, i + 1, i + 1, i + columns, i + columns + 1);
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

/** Throws unless every box is awake and still in its place in the pile. */
export function checkPile(boxes: number, boxAt: (index: number) => Point & { asleep: boolean }): void {
  pile(boxes).forEach((start, index) => {
    const { x, y, z, asleep } = boxAt(index);
    if (asleep || !(Math.hypot(x - start.x, y - start.y, z - start.z) < 0.4))
      throw new Error(`Box ${index} is asleep, or has left the pile`);
  });
}
