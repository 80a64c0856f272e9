/** A world of any size that does not compress, and yet costs next to nothing to simulate: its rocks lie still. */
import { AbstractInputProvider, type ECSRunner, EntitiesManager, type GameModule, PRNG } from 'retick';
import type { PlayerScript } from 'retick/testing';
import { Aim, Blast, Dig, Miner, Rock, schema, Walk } from './gen/core.js';

class MinerSystem {
  static readonly inject = [AbstractInputProvider, Miner];

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly miner: Miner,
  ) {}

  update(tick: number): void {
    const { inputs } = this;
    const { digTicks, blasts, aim } = this.miner;
    for (const { meta, data } of inputs.collectTickRPCs(tick, Dig))
      digTicks[meta.playerSlot] += Number(data.down);
    for (const { meta } of inputs.collectTickRPCs(tick, Blast)) blasts[meta.playerSlot]++;
    for (const Stick of [Aim, Walk])
      for (const { meta, data } of inputs.collectTickRPCs(tick, Stick))
        aim[meta.playerSlot] += data.x - data.y;
  }
}

export const holdDig: PlayerScript = (_tick, addRPC) => addRPC(Dig, { down: true });

/** Keeps count, from now on, of the verified ticks on which each of these slots was not digging. */
export function countDroppedTicks(runner: ECSRunner, slots = [0, 1]): number[] {
  const { Simulation } = runner;
  const counts = slots.map(() => 0);
  const digging = new Map<number, boolean[]>();
  const inputs = runner.get(AbstractInputProvider);
  Simulation.observe({
    beforeSystem(_name, tick) {
      const diggers = inputs
        .collectTickRPCs(tick, Dig)
        .filter(({ data }) => data.down)
        .map(({ meta }) => meta.playerSlot);
      digging.set(
        tick,
        slots.map((slot) => diggers.includes(slot)),
      );
    },
  });
  Simulation.onVerified.subscribe((tick) =>
    digging.get(tick)?.forEach((digs, index) => (counts[index] += Number(!digs))),
  );
  return counts;
}

/** Each rock adds 14 bytes to a packed checkpoint. */
export function quarryOf(rocks: number): GameModule {
  return {
    schema,
    systems: [MinerSystem],
    config: { maxEntities: Math.max(rocks, 1) },
    setup(runner) {
      const [entities, prng] = [runner.get(EntitiesManager), runner.get(PRNG)];
      const { x, y, z, mass } = runner.get(Rock).unsafe;
      for (let count = 0; count < rocks; count++) {
        const rock = entities.createEntity();
        entities.addComponent(rock, Rock);
        for (const column of [x, y, z, mass]) column[rock] = prng.getFloat() * 2 ** 32;
      }
    },
  };
}
