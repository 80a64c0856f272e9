import { computeStateHash, EntitiesManager, PRNG } from 'retick';
import { MathOps } from 'retick/math';
import { createRunner, Position, Walkers } from './gen/core.js';

class WalkSystem {
  static readonly inject = [Position, Walkers, PRNG];

  constructor(
    private readonly position: Position,
    private readonly walkers: Walkers,
    private readonly prng: PRNG,
  ) {}

  update(): void {
    for (const entity of this.walkers) {
      const angle = this.prng.getFloat() * MathOps.PI_2;
      this.position.unsafe.x[entity] += MathOps.cos(angle);
      this.position.unsafe.y[entity] += MathOps.sin(angle);
    }
  }
}

/** Plays a short game that needs both WebAssembly modules, and gives its final hash. */
export async function play(): Promise<string> {
  await MathOps.init();
  const runner = await createRunner({
    systems: [WalkSystem],
    config: { seed: 7 },
    setup(created) {
      const entities = created.get(EntitiesManager);
      for (let i = 0; i < 10; i++) entities.addComponent(entities.createEntity(), Position);
    },
  });
  runner.step(60);
  const hash = computeStateHash(runner.Simulation.mem.buffer);
  runner.dispose();
  return hash;
}
