import { AbstractInputProvider, ECSSystem, EntitiesManager, PRNG } from 'retick';
import { MathOps } from 'retick/math';
import { Physics, type Point, Shape } from 'retick/physics2d';
import { Builder } from '../builder.js';
import { Blast, Blasted, Drop, Player, Reset, Toys, Yard } from '../gen/core.js';
import {
  BLAST_COOLDOWN_TICKS,
  BLAST_RADIUS,
  BLAST_SPEED,
  BRIDGE,
  config,
  MAX_TOYS,
  RESET_COOLDOWN_TICKS,
} from '../rules.js';
import { CarSystem } from './cars.js';

const BLAST = Shape.circle(BLAST_RADIUS);

/** Drops new toys, blows them about, and puts everything back. */
@ECSSystem()
export class ToySystem {
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly physics: Physics,
    private readonly random: PRNG,
    private readonly builder: Builder,
    private readonly cars: CarSystem,
    private readonly player: Player,
    private readonly yard: Yard,
    private readonly toys: Toys,
    private readonly blasted: Blasted,
  ) {}

  update(tick: number): void {
    const { inputs } = this;
    for (const { meta } of inputs.collectTickRPCs(tick, Drop)) this.drop(this.handOf(meta.playerSlot));
    for (const { meta } of inputs.collectTickRPCs(tick, Blast)) this.blast(tick, meta.playerSlot);
    if (inputs.collectTickRPCs(tick, Reset).length > 0 && tick >= this.yard.resetTick) this.reset(tick);
  }

  private handOf(slot: number): Point {
    return { x: this.player.x[slot], y: this.player.y[slot] };
  }

  private drop({ x, y }: Point): void {
    if (this.toys.length >= MAX_TOYS) return;
    // Never inside the ground, and never exactly on the last one.
    const floor = Math.abs(x) < BRIDGE.right ? -5 : 3;
    const at = { x: x + (this.random.getFloat() - 0.5) / 2, y: Math.max(y, floor) };
    this.builder.oddment(at, this.random.getRandomInt(0, 16));
  }

  private blast(tick: number, slot: number): void {
    const { physics, player } = this;
    if (tick < player.blastTick[slot]) return;
    player.blastTick[slot] = tick + BLAST_COOLDOWN_TICKS;
    const at = this.handOf(slot);
    let last = -1;
    for (const { entity } of physics.overlap(BLAST, at)) {
      if (entity === last) continue;
      last = entity;
      const { mass, center } = physics.massOf(entity);
      const [x, y] = [center.x - at.x, center.y - at.y];
      const distance = Math.max(MathOps.hypot(x, y), 0.1);
      const push = (mass * BLAST_SPEED * Math.max(0.2, 1 - distance / BLAST_RADIUS)) / distance;
      physics.applyImpulse(entity, { x: x * push, y: y * push });
    }
    this.blasted.emit(tick, { slot, ...at });
  }

  private reset(tick: number): void {
    this.yard.resetTick = tick + RESET_COOLDOWN_TICKS;
    for (const toy of this.toys) this.entities.removeEntity(toy);
    this.builder.buildToys();
    for (let slot = 0; slot < config.maxPlayers; slot++)
      if (this.player.present[slot]) this.cars.rebuild(slot);
  }
}
