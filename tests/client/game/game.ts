/** A small game in which every input leaves a lasting mark on the state, so that no netcode fault can hide. */
import { AbstractInputProvider, EntitiesManager, type GameModule, Prefab, PRNG } from 'retick';
import type { PlayerScript } from 'retick/testing';
import * as gen from './gen/core.js';

export * from './gen/core.js';

class RosterSystem {
  static readonly inject = [AbstractInputProvider, gen.Tally];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly tally: gen.Tally,
  ) {}

  update(tick: number): void {
    const leaves = this.inputs.collectTickRPCs(tick, gen.PlayerLeft).length;
    this.tally.joins += this.inputs.collectTickRPCs(tick, gen.PlayerJoined).length;
    this.tally.rounds += this.inputs.collectTickRPCs(tick, gen.RoundStart).length;
    this.tally.leaves += leaves;
    if (leaves > 0) this.tally.lastLeaveTick = tick;
  }
}

class WalkSystem {
  static readonly inject = [AbstractInputProvider, gen.Walker, gen.Bumped];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly walker: gen.Walker,
    private readonly bumped: gen.Bumped,
  ) {}

  update(tick: number): void {
    const { x, y, heldX } = this.walker;
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, gen.Move)) {
      const slot = meta.playerSlot;
      heldX[slot] = data.x;
      x[slot] += data.x;
      y[slot] += data.y;
      if (Math.abs(x[slot]) < 10) continue;
      x[slot] /= 3;
      this.bumped.emit(tick, { slot });
    }
  }
}

class TapSystem {
  static readonly inject = [AbstractInputProvider, gen.Walker, gen.Tapped, EntitiesManager, PRNG];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly walker: gen.Walker,
    private readonly tapped: gen.Tapped,
    private readonly entities: EntitiesManager,
    private readonly prng: PRNG,
  ) {}

  update(tick: number): void {
    const { x, y, taps, lastTap, outOfOrder } = this.walker;
    for (const { meta, data } of this.inputs.collectTickRPCs(tick, gen.Tap)) {
      const slot = meta.playerSlot;
      taps[slot]++;
      if (data.count !== lastTap[slot] + 1) outOfOrder[slot]++;
      lastTap[slot] = data.count;
      y[slot] += data.power;
      this.entities.createEntity(
        Prefab.create().with(gen.Spark, { x: x[slot], speed: this.prng.getFloat(), life: 10 }),
      );
      this.tapped.emit(tick, { slot, x: x[slot] });
    }
  }
}

class SparkSystem {
  static readonly inject = [gen.Sparks, gen.Spark, EntitiesManager];

  constructor(
    private readonly sparks: gen.Sparks,
    private readonly spark: gen.Spark,
    private readonly entities: EntitiesManager,
  ) {}

  update(): void {
    const { x, speed, life } = this.spark.unsafe;
    for (const entity of this.sparks) {
      x[entity] += speed[entity];
      if (--life[entity] === 0) this.entities.removeEntity(entity);
    }
  }
}

export const game: GameModule = {
  schema: gen.schema,
  systems: [RosterSystem, WalkSystem, TapSystem, SparkSystem],
  config: { maxEntities: 1024 },
};

/** The game, with one more system that runs last. */
export function gameWith(update: (tick: number, tally: gen.Tally) => void): GameModule {
  class ExtraSystem {
    static readonly inject = [gen.Tally];

    constructor(private readonly tally: gen.Tally) {}

    update(tick: number): void {
      update(tick, this.tally);
    }
  }
  return { ...game, systems: [...game.systems, ExtraSystem] };
}

export const idle: PlayerScript = () => undefined;

export const holdRight: PlayerScript = (_tick, addRPC) => addRPC(gen.Move, { x: 1, y: 0 });

/** A player who taps 1, 2, 3… on every `everyTicks`-th tick. `counter.sent` is the last number. */
export function countingTaps(everyTicks: number): { inputs: PlayerScript; counter: { sent: number } } {
  const counter = { sent: 0 };
  const inputs: PlayerScript = (tick, addRPC) => {
    if (tick % everyTicks === 0) addRPC(gen.Tap, { count: ++counter.sent });
  };
  return { inputs, counter };
}
