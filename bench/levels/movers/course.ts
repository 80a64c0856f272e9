// The level, and how its characters play. A tile is one metre, with y down.
import { Flip, type MapShape, type TileMap } from 'retick/maps';

export const COLUMNS = 256;
export const ROWS = 32;
export const CHARACTERS = 100;
export const SECONDS = 1 / 60;
export const GRAVITY = 30;
export const STEP_HEIGHT = 0.25;
export const MAX_SLOPE = 0.875;
export const HALF_WIDTH = 0.3;
export const HALF_HEIGHT = 0.45;

const SQUARE = 1;
const SLOPE = 2;
const RUN_SPEED = 6;
const JUMP_SPEED = 12;

/** Of each column: the first row of full squares, and a slope on it that rises (1), falls (-1) or is not there. */
const PROFILE = [
  [0, 0],
  [0, 0],
  [0, 0],
  [0, 1],
  [1, 1],
  [2, 0],
  [2, 0],
  [3, 0],
  [3, 0],
  [2, -1],
  [2, 0],
  [2, 0],
  [0, 0],
  [0, 0],
  [0, 1],
  [0, -1],
];

function columnAt(column: number): { top: number; slope: number } {
  if (column === 0 || column === COLUMNS - 1) return { top: 0, slope: 0 };
  const [height, slope] = PROFILE[column % PROFILE.length];
  return { top: ROWS - 4 - height, slope };
}

/** The y of the ground. */
export function groundAt(x: number): number {
  const { top, slope } = columnAt(Math.floor(x));
  return top - (slope > 0 ? x % 1 : slope < 0 ? 1 - (x % 1) : 0);
}

export function level(): TileMap {
  const [tiles, flips] = [new Uint32Array(COLUMNS * ROWS), new Uint8Array(COLUMNS * ROWS)];
  for (let column = 0; column < COLUMNS; column++) {
    const { top, slope } = columnAt(column);
    for (let row = top; row < ROWS; row++) tiles[row * COLUMNS + column] = SQUARE;
    if (slope !== 0) tiles[(top - 1) * COLUMNS + column] = SLOPE;
    if (slope < 0) flips[(top - 1) * COLUMNS + column] = Flip.Horizontal;
    if (column % 16 < 3) tiles[(ROWS - 7) * COLUMNS + column] = SQUARE;
  }
  const plain = { class: '', properties: {}, name: 'Ground', x: 0, y: 0, width: 1, height: 1, rotation: 0 };
  const tileOf = (...points: number[]) => ({
    ...plain,
    shapes: [{ ...plain, kind: 'polygon', points } satisfies MapShape],
  });
  return {
    ...plain,
    columns: COLUMNS,
    rows: ROWS,
    tileWidth: 1,
    tileHeight: 1,
    tilesets: [],
    tiles: { [SQUARE]: tileOf(0, 0, 1, 0, 1, 1, 0, 1), [SLOPE]: tileOf(0, 1, 1, 0, 1, 1) },
    layers: [{ ...plain, kind: 'tiles', path: 'Ground', group: -1, visible: true, tiles, flips }],
  };
}

export const isBox = (character: number): boolean => character % 2 === 0;

export function startOf(character: number): { x: number; y: number } {
  const x = 4.5 + character * 2.5;
  return { x, y: groundAt(x) - 1.1 };
}

/** Each runs for five seconds and turns. */
export const runOf = (character: number, tick: number): number =>
  (tick + character * 37) % 600 < 300 ? RUN_SPEED : -RUN_SPEED;

/** The speed of a jump for one who is on the ground, or 0. */
export const jumpOf = (character: number, tick: number): number =>
  (tick + character * 11) % 90 < 3 ? -JUMP_SPEED : 0;

/** Holds both sides to the same play: above the ground, often on it, and getting along. */
export class Judge {
  private readonly lastX = Float64Array.from({ length: CHARACTERS }, (_, i) => startOf(i).x);
  private moves = 0;
  private grounded = 0;
  private distance = 0;

  see(character: number, x: number, onGround: boolean): void {
    this.moves++;
    this.grounded += Number(onGround);
    this.distance += Math.abs(x - this.lastX[character]);
    this.lastX[character] = x;
  }

  check(yOf: (character: number) => number): void {
    this.lastX.forEach((x, character) => {
      const isFree = x > 1 && x < COLUMNS - 1 && yOf(character) + HALF_HEIGHT < groundAt(x) + 0.1;
      if (!isFree) throw new Error(`Character ${character} is in the ground, at ${x}, ${yOf(character)}.`);
    });
    const [grounded, pace] = [this.grounded / this.moves, this.distance / this.moves / SECONDS / RUN_SPEED];
    if (!(grounded > 0.25 && grounded < 0.9 && pace > 0.4))
      throw new Error(`They were on the ground for ${grounded} of their moves, at ${pace} of their speed.`);
  }
}
