import {
  AbstractInputProvider,
  EntitiesManager,
  Prefab,
  type ECSRunner,
  type IECSSystem,
  type SystemClass,
} from 'retick';
import { playEarlierMatch } from '../earlier-match/play.js';
import { inTurns, type Workload } from '../harness/suite.js';
import { Body, createRunner, Poke, Poked, Solid, Transform2d, Velocity2d } from './gen/core.js';

export interface Size {
  count: number;
  /** By default the same as `count`. */
  capacity?: number;
  predictionWindow?: number;
  /** With more than four systems in all, V8 no longer inlines any of them into the runner. */
  idleSystems?: number;
  /** Matches of this same game that the process plays and disposes of first. */
  earlierRunners?: number;
  /** Matches that take turns, a frame each. */
  runners?: number;
  /** Of static data, in one typed array. */
  dataBytes?: number;
}

/** More for the world to hold and do. Its schema has all that this folder's has. */
export interface Extension {
  readonly createRunner: typeof createRunner;
  readonly System: SystemClass;
  readonly setup?: (runner: ECSRunner) => void;
  readonly check: (runner: ECSRunner) => void;
}

export const DEPTH = 8;
/** Enough for the optimiser to have compiled everything for that runner. */
const EARLIER_FRAMES = 500;

/** Like the floor, each frame goes back to the verified tick and simulates the eight after it. */
export class LateInputs extends AbstractInputProvider {
  readonly playerSlot = 0;
  private readonly poke = { tick: 0, slot: 1, type: 0, seq: 0, payload: new Uint8Array(0) };

  update(): void {}

  step(): void {
    const { simulation, poke } = this;
    poke.tick = poke.seq = simulation.verifiedTick + 1;
    simulation.addInput(poke);
    simulation.seal(poke.tick);
    simulation.advance();
  }
}

class PokeSystem implements IECSSystem {
  static readonly inject = [AbstractInputProvider, Poked];
  static readonly writes = [];
  private readonly event = { slot: 0 };

  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly poked: Poked,
  ) {}

  update(tick: number): void {
    for (const { meta } of this.inputs.collectTickRPCs(tick, Poke)) {
      this.event.slot = meta.playerSlot;
      this.poked.emit(tick, this.event);
    }
  }
}

const idleSystem = (): SystemClass =>
  class {
    static readonly writes = [];
    update(): void {}
  };

export function createWorld(
  Move: SystemClass,
  { count, capacity = count, predictionWindow, idleSystems = 0, dataBytes }: Size,
  extension?: Extension,
): Promise<ECSRunner> {
  const prefab = Prefab.create()
    .with(Transform2d)
    .with(Velocity2d, { velocityX: 1, velocityY: 2 })
    .with(Body, { mass: 1, radius: 2, friction: 0.5, bounce: 0.25, layer: 1, health: 100 });
  return (extension?.createRunner ?? createRunner)({
    systems: [
      PokeSystem,
      Move,
      ...(extension ? [extension.System] : []),
      ...Array.from({ length: idleSystems }, idleSystem),
    ],
    config: { maxEntities: capacity, predictionWindow },
    data: dataBytes ? { level: new Uint8Array(dataBytes).fill(1) } : undefined,
    inputProvider: new LateInputs(),
    setup(runner) {
      runner.get(EntitiesManager).spawn(prefab, count);
      extension?.setup?.(runner);
    },
  });
}

async function startMatch(
  Move: SystemClass,
  size: Size,
  extension?: Extension,
): Promise<Workload & { runner: ECSRunner }> {
  const runner = await createWorld(Move, size, extension);
  const { Simulation: simulation } = runner;
  let signals = 0;
  runner.get(Poked).Verified.subscribe(() => signals++);
  while (simulation.tick < DEPTH - 1) simulation.advance();
  return {
    runner,
    run: () => runner.step(),
    check(runs) {
      const { positionX, positionY, previousX, previousY } = runner.get(Transform2d).unsafe;
      const tick = runs + DEPTH - 1;
      const moved = (e: number): boolean =>
        positionX[e] === tick &&
        positionY[e] === 2 * tick &&
        previousX[e] === tick - 1 &&
        previousY[e] === 2 * tick - 2;
      const { entities } = runner.get(Solid);
      if (entities.length !== size.count || !entities.every(moved)) throw new Error('A position is wrong');
      if (signals !== runs || simulation.stats.resimulatedTicks !== runs * (DEPTH - 1))
        throw new Error('A frame did not roll back');
      extension?.check(runner);
    },
  };
}

/** One run is one frame of each real runner, in which a late input causes a rollback and a signal. */
export async function rollback(Move: SystemClass, size: Size, extension?: Extension): Promise<Workload> {
  const { earlierRunners = 0, runners = 1 } = size;
  await playEarlierMatch();
  for (let i = 0; i < earlierRunners; i++) {
    const match = await startMatch(Move, size);
    for (let frame = 0; frame < EARLIER_FRAMES; frame++) match.run();
    match.check(EARLIER_FRAMES);
    match.runner.dispose();
  }
  return inTurns(await Promise.all(Array.from({ length: runners }, () => startMatch(Move, size, extension))));
}
