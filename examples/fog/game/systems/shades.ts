import { ECSSystem, EntitiesManager, type IECSSystem, Prefab, PRNG } from 'retick';
import { MathOps } from 'retick/math';
import { Caught, Explorer, Explorers, Position, Shade, Shades } from '../gen/core.js';
import { Maze } from '../maze.js';
import { distanceToHearth, randomSpot } from '../places.js';
import { BODY_RADIUS, BRIGHT_LIGHT, CELL_WIDTH, HEARTH, HEARTH_RADIUS } from '../rules.js';

const SHADES = 12;
const ROAM_SPEED = 0.9;
const HUNT_SPEED = 2.4;
/** A shade notices a lantern from this share of its reach, so an explorer sees it first. */
const NOTICE_SHARE = 0.7;

/** Shades roam, and chase any light that they see. Whoever is caught wakes at the hearth with no gems. */
@ECSSystem()
export class ShadeSystem implements IECSSystem {
  constructor(
    private readonly entities: EntitiesManager,
    private readonly prng: PRNG,
    private readonly shades: Shades,
    private readonly shade: Shade,
    private readonly explorers: Explorers,
    private readonly explorer: Explorer,
    private readonly position: Position,
    private readonly maze: Maze,
    private readonly caught: Caught,
  ) {}

  update(tick: number): void {
    const { x, y } = this.position.unsafe;
    const { goalX, goalY, hunting } = this.shade.unsafe;
    for (const shade of this.shades) {
      const prey = this.findPrey(shade);
      hunting[shade] = Number(prey >= 0);
      if (prey >= 0) [goalX[shade], goalY[shade]] = [x[prey], y[prey]];
      if (!this.approachGoal(shade) && prey < 0) {
        goalX[shade] = x[shade] + this.prng.getRandomInt(-2 * CELL_WIDTH, 2 * CELL_WIDTH);
        goalY[shade] = y[shade] + this.prng.getRandomInt(-2 * CELL_WIDTH, 2 * CELL_WIDTH);
      }
      if (prey < 0 || !this.maze.isInSight(shade, prey, 2 * BODY_RADIUS)) continue;
      this.caught.emit(tick, { shade, x: x[prey], y: y[prey] });
      this.explorer.unsafe.carried[prey] = 0;
      x[prey] = y[prey] = HEARTH;
      this.entities.removeEntity(shade);
    }
    if (this.shades.length >= SHADES) return;
    const spot = randomSpot(this.prng, BRIGHT_LIGHT);
    this.entities.createEntity(
      Prefab.create().with(Position, spot).with(Shade, { goalX: spot.x, goalY: spot.y }),
    );
  }

  private findPrey(shade: number): number {
    const { x, y } = this.position.unsafe;
    for (const explorer of this.explorers) {
      const range = this.explorer.unsafe.light[explorer] * NOTICE_SHARE;
      const isOut = distanceToHearth(x[explorer], y[explorer]) > HEARTH_RADIUS;
      if (isOut && this.maze.isInSight(shade, explorer, range)) return explorer;
    }
    return -1;
  }

  /** False if it has arrived, or a wall or the hearth is in the way. */
  private approachGoal(shade: number): boolean {
    const { x, y } = this.position.unsafe;
    const { goalX, goalY, hunting } = this.shade.unsafe;
    const speed = hunting[shade] ? HUNT_SPEED : ROAM_SPEED;
    const distance = MathOps.hypot(goalX[shade] - x[shade], goalY[shade] - y[shade]);
    if (distance < speed) return false;
    const dx = ((goalX[shade] - x[shade]) / distance) * speed;
    const dy = ((goalY[shade] - y[shade]) / distance) * speed;
    const isBarred = distanceToHearth(x[shade] + dx, y[shade] + dy) < HEARTH_RADIUS + BODY_RADIUS;
    return !isBarred && this.maze.move(shade, dx, dy);
  }
}
