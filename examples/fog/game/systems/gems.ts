import { ECSSystem, EntitiesManager, type IECSSystem, Prefab, PRNG } from 'retick';
import { Explorer, Explorers, Gem, Gems, Picked, Position } from '../gen/core.js';
import { Maze } from '../maze.js';
import { randomSpot } from '../places.js';
import { BODY_RADIUS, HEARTH_RADIUS, WINNING_SCORE } from '../rules.js';

const GEMS = 60;

/** Keeps the maze strewn with gems, and lets explorers pick them up. */
@ECSSystem()
export class GemSystem implements IECSSystem {
  constructor(
    private readonly entities: EntitiesManager,
    private readonly prng: PRNG,
    private readonly gems: Gems,
    private readonly explorers: Explorers,
    private readonly explorer: Explorer,
    private readonly position: Position,
    private readonly maze: Maze,
    private readonly picked: Picked,
  ) {}

  update(tick: number): void {
    const { x, y } = this.position.unsafe;
    const { carried } = this.explorer.unsafe;
    for (const explorer of this.explorers) {
      for (const gem of this.gems) {
        if (carried[explorer] >= WINNING_SCORE || !this.maze.isInSight(explorer, gem, 2 * BODY_RADIUS))
          continue;
        carried[explorer]++;
        // While the gem is alive: a signal that named no entity would reach everyone.
        this.picked.emit(tick, { gem, x: x[gem], y: y[gem] });
        this.entities.removeEntity(gem);
      }
    }
    if (this.gems.length < GEMS)
      this.entities.createEntity(
        Prefab.create()
          .with(Position, randomSpot(this.prng, 2 * HEARTH_RADIUS))
          .with(Gem),
      );
  }
}
