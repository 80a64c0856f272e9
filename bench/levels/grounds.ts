// The grids and the searches that every side gets. A cell is 1, or 0 for a wall.
export const SIDE = 512;
export const SEARCHES = 1000;

export interface Ground {
  readonly name: string;
  readonly cells: Uint8Array;
  /** Pairs of cells, each with a way between them. */
  readonly searches: readonly (readonly [from: number, to: number])[];
}

type Random = (below: number) => number;

function seeded(seed: number): Random {
  return (below) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * below);
}

function fill(cells: Uint8Array, value: number, x: number, y: number, width: number, height: number): void {
  for (let row = y; row < Math.min(y + height, SIDE); row++)
    cells.fill(value, row * SIDE + x, row * SIDE + Math.min(x + width, SIDE));
}

/** Square rooms with walls one cell thick, joined by a depth-first walk and by `loops` more doors. */
function rooms(random: Random, room: number, door: number, loops: number): Uint8Array {
  const cells = new Uint8Array(SIDE * SIDE);
  const [pitch, count] = [room + 1, SIDE / (room + 1)];
  const join = (x: number, y: number, isAcross: boolean): void => {
    const along = random(room - door + 1);
    if (isAcross) fill(cells, 1, x * pitch + room, y * pitch + along, 1, door);
    else fill(cells, 1, x * pitch + along, y * pitch + room, door, 1);
  };
  const isNew = ([x, y]: number[]): boolean =>
    x >= 0 && y >= 0 && x < count && y < count && !cells[(y * SIDE + x) * pitch];
  for (const walk = [[0, 0]]; walk.length > 0;) {
    const [x, y] = walk[walk.length - 1];
    fill(cells, 1, x * pitch, y * pitch, room, room);
    const choices = [1, -1]
      .flatMap((step) => [
        [x + step, y],
        [x, y + step],
      ])
      .filter(isNew);
    if (choices.length === 0) walk.pop();
    else {
      const next = choices[random(choices.length)];
      join(Math.min(x, next[0]), Math.min(y, next[1]), next[1] === y);
      walk.push(next);
    }
  }
  for (let i = 0; i < loops; i++) join(random(count - 1), random(count - 1), i % 2 === 0);
  return cells;
}

/** One boulder in each square of 32 cells, so that none shuts a cell in. */
function openGround(random: Random): Uint8Array {
  const cells = new Uint8Array(SIDE * SIDE).fill(1);
  for (let y = 0; y < SIDE; y += 32) {
    for (let x = 0; x < SIDE; x += 32)
      fill(cells, 0, x + 1 + random(16), y + 1 + random(16), 2 + random(14), 2 + random(14));
  }
  return cells;
}

export function createGrounds(): Ground[] {
  const random = seeded(512);
  const layouts = Object.entries({
    'narrow maze': rooms(random, 1, 1, 0),
    'wide maze': rooms(random, 7, 7, 0),
    rooms: rooms(random, 15, 2, 1000),
    'open ground': openGround(random),
  });
  return layouts.map(([name, cells]) => {
    const openCell = (): number => {
      const cell = random(cells.length);
      return cells[cell] ? cell : openCell();
    };
    const searches = Array.from(
      { length: SEARCHES / layouts.length },
      () => [openCell(), openCell()] as const,
    );
    return { name, cells, searches };
  });
}

export const columnOf = (cell: number): number => cell % SIDE;
export const rowOf = (cell: number): number => Math.floor(cell / SIDE);
