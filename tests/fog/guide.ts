import type { ECSRunner } from 'retick';
import 'retick/register';
import { Explorer, Gems, Player, Position } from '../../examples/fog/game/gen/core.js';
import { CELL_WIDTH, CELLS, HEARTH } from '../../examples/fog/game/rules.js';

const { Maze } = await import('../../examples/fog/game/maze.js');

const FULL_LOAD = 4;
const cellAt = (x: number, y: number): number =>
  Math.floor(y / CELL_WIDTH) * CELLS + Math.floor(x / CELL_WIDTH);
const centreOf = (cell: number): [number, number] => [
  ((cell % CELLS) + 0.5) * CELL_WIDTH,
  (Math.floor(cell / CELLS) + 0.5) * CELL_WIDTH,
];

/** Plays from a replica's world: explores cell by cell, takes the gems that it finds, and carries them home. */
export class Guide {
  /** The ways out of each cell that it has stood in. */
  private readonly exits = new Map<number, number[]>();
  private goal = cellAt(HEARTH, HEARTH);

  constructor(
    private readonly runner: ECSRunner,
    private readonly slot: number,
  ) {}

  next(): { x: number; y: number } {
    const { runner } = this;
    const own = runner.get(Player).explorer.get(this.slot);
    if (own < 0) return { x: 0, y: 0 };
    const { x, y } = runner.get(Position).unsafe;
    const here = cellAt(x[own], y[own]);
    const towards = ([toX, toY]: number[]): { x: number; y: number } => {
      const distance = Math.max(Math.hypot(toX - x[own], toY - y[own]), 20);
      return { x: (toX - x[own]) / distance, y: (toY - y[own]) / distance };
    };
    const gem = Array.from(runner.get(Gems)).find((entity) => cellAt(x[entity], y[entity]) === here);
    if (gem !== undefined) return towards([x[gem], y[gem]]);

    // Being caught moves it to the hearth.
    if (here !== this.goal && !this.exits.get(here)?.includes(this.goal)) this.goal = here;
    const [goalX, goalY] = centreOf(this.goal);
    if (Math.hypot(goalX - x[own], goalY - y[own]) < 20) {
      const isOpen = (cell: number): boolean =>
        !runner.get(Maze).index.raycast(goalX, goalY, ...centreOf(cell));
      const column = here % CELLS;
      const sides = [
        column < CELLS - 1 ? here + 1 : -1,
        here + CELLS,
        column > 0 ? here - 1 : -1,
        here - CELLS,
      ];
      this.exits.set(
        here,
        sides.filter((cell) => cell >= 0 && isOpen(cell)),
      );
      const isLoaded = runner.get(Explorer).unsafe.carried[own] >= FULL_LOAD;
      this.goal = this.firstStep(here, (cell) =>
        isLoaded ? cell === cellAt(HEARTH, HEARTH) : !this.exits.has(cell),
      );
    }
    return towards(centreOf(this.goal));
  }

  private firstStep(from: number, isWanted: (cell: number) => boolean): number {
    const steps = new Map((this.exits.get(from) ?? []).map((cell) => [cell, cell]));
    for (const [cell, step] of steps) {
      if (isWanted(cell)) return step;
      for (const next of this.exits.get(cell) ?? []) if (!steps.has(next)) steps.set(next, step);
    }
    return from;
  }
}
