import { AbstractInputProvider, type ECSRunner, type GameModule, type RPC, type SystemClass } from 'retick';
import { system } from '../core/harness.js';
import * as game from '../replay/game.js';
import { Steer, Velocity } from '../replay/gen/core.js';

/** The sound game with one more system, between two others that also write `Velocity`. */
export function gameWith(extra: SystemClass): GameModule {
  return { ...game, systems: game.systems.toSpliced(2, 0, extra as (typeof game.systems)[number]) };
}

/** From `firstTick` on, sets the speed of entity 3 to whatever `speed` says. */
export function windSystem(firstTick: number, speed: (runner: ECSRunner) => number): SystemClass {
  return system((tick, runner) => {
    if (tick >= firstTick) runner.get(Velocity).unsafe.x[3] = speed(runner);
  }, 'WindSystem');
}

export class GustSystem {
  static readonly inject = [Velocity];
  private ticks = 0;
  constructor(private readonly velocity: Velocity) {}

  update(tick: number): void {
    if (tick >= 40) this.velocity.unsafe.y[2] = ++this.ticks;
  }
}

export class EchoSystem {
  static readonly inject = [AbstractInputProvider, Velocity];
  private previous: RPC<{ x: number }>[] = [];
  constructor(
    private readonly inputs: AbstractInputProvider,
    private readonly velocity: Velocity,
  ) {}

  update(tick: number): void {
    if (tick >= 30) this.velocity.unsafe.y[1] = this.previous.at(0)?.data.x ?? 0;
    this.previous = this.inputs.collectTickRPCs(tick, Steer);
  }
}
