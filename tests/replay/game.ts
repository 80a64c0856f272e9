// A small game. The stored files in this folder were played with it, so its rules must not change.
import { AbstractInputProvider, type ECSRunner, EntitiesManager, Prefab, PRNG } from 'retick';
import * as gen from './gen/core.js';

export { schema } from './gen/core.js';

const ROCKS = 5;
const SHOT_TICKS = 20;

export class JoinSystem {
  static readonly inject = [AbstractInputProvider, EntitiesManager];
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
  ) {}

  update(tick: number): void {
    for (const { data } of this.inputs.collectTickRPCs(tick, gen.PlayerJoined)) {
      this.entities.createEntity(Prefab.create().with(gen.Position).with(gen.Velocity).with(gen.Pilot, data));
    }
  }
}

export class SteerSystem {
  static readonly inject = [AbstractInputProvider, gen.Pilots, gen.Pilot, gen.Velocity];
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly pilots: gen.Pilots,
    private readonly pilot: gen.Pilot,
    private readonly velocity: gen.Velocity,
  ) {}

  update(tick: number): void {
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, gen.Steer)) {
      for (const entity of this.pilots) {
        if (this.pilot.unsafe.slot[entity] === meta.playerSlot) this.velocity.unsafe.x[entity] = data.x;
      }
    }
  }
}

export class ShotSystem {
  static readonly inject = [
    AbstractInputProvider,
    EntitiesManager,
    PRNG,
    gen.Shots,
    gen.Shot,
    gen.Score,
    gen.Fired,
  ];
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly entities: EntitiesManager,
    private readonly random: PRNG,
    private readonly shots: gen.Shots,
    private readonly shot: gen.Shot,
    private readonly score: gen.Score,
    private readonly fired: gen.Fired,
  ) {}

  update(tick: number): void {
    for (const entity of this.shots) {
      if (--this.shot.unsafe.ticksLeft[entity] === 0) this.entities.removeEntity(entity);
    }
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, gen.Fire)) {
      const velocity = { x: this.random.getFloat(), y: data.power };
      const shot = { ticksLeft: SHOT_TICKS, from: 0 };
      this.entities.createEntity(
        Prefab.create().with(gen.Position).with(gen.Velocity, velocity).with(gen.Shot, shot),
      );
      this.score.fired[meta.playerSlot]++;
      this.fired.emit(tick, { slot: meta.playerSlot });
    }
  }
}

export class MoveSystem {
  static readonly inject = [gen.Movers, gen.Position, gen.Velocity];
  constructor(
    private readonly movers: gen.Movers,
    private readonly position: gen.Position,
    private readonly velocity: gen.Velocity,
  ) {}

  update(): void {
    for (const entity of this.movers) {
      this.position.unsafe.x[entity] += this.velocity.unsafe.x[entity];
      this.position.unsafe.y[entity] += this.velocity.unsafe.y[entity];
    }
  }
}

export const systems = [JoinSystem, SteerSystem, ShotSystem, MoveSystem];
export const config = { maxEntities: 100, maxPlayers: 4 };

/** Entities 0 to 4 are rocks, which live for ever. */
export function setup(runner: ECSRunner): void {
  for (let rock = 0; rock < ROCKS; rock++) {
    const position = { x: runner.get(PRNG).getFloat() };
    runner
      .get(EntitiesManager)
      .createEntity(Prefab.create().with(gen.Position, position).with(gen.Velocity, { x: 0.5 }));
  }
}
