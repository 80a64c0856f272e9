import { AbstractInputProvider, ECSSystem, EntitiesManager, type IECSSystem, Prefab } from 'retick';
import { MathOps } from 'retick/math';
import {
  Banished,
  Explorer,
  Fizzled,
  Ownership,
  Player,
  Position,
  Shades,
  Spark,
  Sparks,
  Throw,
} from '../gen/core.js';
import { Maze } from '../maze.js';
import { BODY_RADIUS } from '../rules.js';

const SPEED = 8;
const RELOAD_TICKS = 30;
/** A spark dies within this share of its lantern's reach, where the page has been sent the walls. */
const RANGE_SHARE = 0.75;

/**
 * Explorers throw sparks, which banish shades. A page predicts its own sparks, up to their end, but a shade is not its
 * player's, and so goes only when the referee says so.
 */
@ECSSystem()
export class SparkSystem implements IECSSystem {
  static readonly predicted = true;

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly player: Player,
    private readonly explorer: Explorer,
    private readonly position: Position,
    private readonly sparks: Sparks,
    private readonly spark: Spark,
    private readonly shades: Shades,
    private readonly maze: Maze,
    private readonly fizzled: Fizzled,
    private readonly banished: Banished,
  ) {}

  update(tick: number): void {
    for (const spark of this.sparks) this.fly(spark, tick);
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, Throw))
      this.launch(meta.playerSlot, data.angle, tick);
  }

  private launch(slot: number, angle: number, tick: number): void {
    const { readyTick, light } = this.explorer.unsafe;
    const { x, y } = this.position.unsafe;
    const thrower = this.player.explorer.get(slot);
    if (thrower < 0 || tick < readyTick[thrower]) return;
    readyTick[thrower] = tick + RELOAD_TICKS;
    const lastTick = tick + Math.floor((light[thrower] * RANGE_SHARE) / SPEED);
    this.entities.createEntity(
      Prefab.create()
        .with(Position, { x: x[thrower], y: y[thrower] })
        .with(Spark, { dx: SPEED * MathOps.cos(angle), dy: SPEED * MathOps.sin(angle), lastTick })
        .with(Ownership, { slot }),
    );
  }

  private fly(spark: number, tick: number): void {
    const { x, y } = this.position.unsafe;
    const { dx, dy, lastTick } = this.spark.unsafe;
    const wall = this.maze.index.raycast(x[spark], y[spark], x[spark] + dx[spark], y[spark] + dy[spark]);
    if (!wall) {
      x[spark] += dx[spark];
      y[spark] += dy[spark];
    }
    const struck = this.strike(spark, tick);
    if (!wall && !struck && tick < lastTick[spark]) return;
    this.fizzled.emit(tick, { spark, x: x[spark], y: y[spark] });
    this.entities.removeEntity(spark);
  }

  private strike(spark: number, tick: number): boolean {
    const { x, y } = this.position.unsafe;
    for (const shade of this.shades) {
      if (!this.maze.isInSight(spark, shade, 2 * BODY_RADIUS)) continue;
      this.banished.emit(tick, { shade, x: x[shade], y: y[shade] });
      return this.entities.removeEntity(shade);
    }
    return false;
  }
}
