import { AbstractInputProvider, ECSSystem, EntitiesManager, Prefab, PRNG } from 'retick';
import { MathOps } from 'retick/math';
import { Gem, Gems, GemTaken, GoldRush, Player, Position, Puck, Pucks } from '../gen/core.js';
import { GEM_RADIUS, GOLD_POINTS, MAX_GEMS, MIN_GEMS, PUCK_RADIUS, RINK_RADIUS } from '../rules.js';

/** Scatters gems, and pays whoever touches one. */
@ECSSystem()
export class GemSystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly random: PRNG,
    private readonly player: Player,
    private readonly gems: Gems,
    private readonly gem: Gem,
    private readonly pucks: Pucks,
    private readonly puck: Puck,
    private readonly position: Position,
    private readonly gemTaken: GemTaken,
  ) {}

  update(tick: number): void {
    for (const puck of this.pucks) this.collect(tick, puck);
    for (const { data } of this.inputs.collectTickRPCs(tick, GoldRush)) {
      for (let i = 0; i < data.gems && this.gems.length < MAX_GEMS; i++) this.scatter(GOLD_POINTS);
    }
    if (this.gems.length < MIN_GEMS) this.scatter(1);
  }

  private collect(tick: number, puck: number): void {
    const { x, y } = this.position.unsafe;
    const slot = this.puck.unsafe.slot[puck];
    for (const gem of this.gems) {
      if (MathOps.hypot(x[gem] - x[puck], y[gem] - y[puck]) > PUCK_RADIUS + GEM_RADIUS) continue;
      this.player.score[slot] += this.gem.unsafe.points[gem];
      this.gemTaken.emit(tick, { slot, x: x[gem], y: y[gem] });
      this.entities.removeEntity(gem);
    }
  }

  private scatter(points: number): void {
    const angle = this.random.getFloat() * MathOps.PI_2;
    const distance = MathOps.sqrt(this.random.getFloat()) * (RINK_RADIUS - 2 * PUCK_RADIUS);
    const place = { x: MathOps.cos(angle) * distance, y: MathOps.sin(angle) * distance };
    this.entities.createEntity(Prefab.create().with(Position, place).with(Gem, { points }));
  }
}
