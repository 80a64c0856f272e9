import {
  AbstractInputProvider,
  Control,
  ECSRunner,
  EntitiesManager,
  type InputClass,
  type LogEntry,
  type RunnerOptions,
  type Simulation,
  type SystemClass,
} from 'retick';
import { createRunner } from './gen/core.js';

/** A provider that leaves sealing and inputs to the test, so that ticks stay predicted until it says. */
export class ManualProvider extends AbstractInputProvider {
  readonly playerSlot = 0;
  private seq = 0;

  update(): void {
    this.simulation.reconcile();
  }

  step(ticks: number): void {
    this.simulation.reconcile();
    for (let done = 0; done < ticks; done++) this.simulation.advance();
  }

  join(tick: number, slot: number): void {
    this.control(tick, slot, Control.Join);
  }

  control(tick: number, slot: number, type: number): void {
    this.simulation.addInput({ tick, slot, type, seq: 0, payload: new Uint8Array(0) });
  }

  send<Data extends object>(
    tick: number,
    slot: number,
    Kind: InputClass<Data>,
    data: Partial<Data>,
  ): LogEntry {
    const type = this.simulation.codec.typeOf(Kind);
    const entry = { tick, slot, type, seq: ++this.seq, payload: this.simulation.codec.encode(type, data) };
    this.simulation.addInput(entry);
    return entry;
  }
}

/** A system that is one function. */
export function system(update: (tick: number, runner: ECSRunner) => void, name = 'TestSystem'): SystemClass {
  class Wrapped {
    static readonly inject = [ECSRunner];
    constructor(private readonly runner: ECSRunner) {}
    update(tick: number): void {
      update(tick, this.runner);
    }
  }
  return Object.defineProperty(Wrapped, 'name', { value: name });
}

export interface TestGame {
  runner: ECSRunner;
  simulation: Simulation;
  entities: EntitiesManager;
}

export async function localGame(options: Partial<RunnerOptions> = {}): Promise<TestGame> {
  const runner = await createRunner({
    systems: [],
    ...options,
    config: options.config ?? { maxEntities: 200 },
  });
  runner.start();
  return { runner, simulation: runner.Simulation, entities: runner.get(EntitiesManager) };
}

export async function manualGame(
  options: Partial<RunnerOptions> = {},
): Promise<TestGame & { provider: ManualProvider }> {
  const provider = new ManualProvider();
  return { provider, ...(await localGame({ ...options, inputProvider: provider })) };
}
