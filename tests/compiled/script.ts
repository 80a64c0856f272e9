// The match that native/main.c plays too.
import {
  AbstractInputProvider,
  Control,
  type ECSRunner,
  type GameModule,
  type InputClass,
  type SystemClass,
} from 'retick';
import { createRunner, Fire, Hit, Launched, Steer } from './game/gen/core.js';

export type Systems = Readonly<Record<'Populate' | 'Control' | 'Move' | 'Strike', SystemClass>>;

export const TICKS = 120;

/** Leaves the simulation to the test. */
class ByHand extends AbstractInputProvider {
  readonly playerSlot = 0;
  update(): void {}
  step(): void {}
}

export function rulesOf(systems: Systems, more: readonly SystemClass[] = []): Omit<GameModule, 'schema'> {
  return {
    systems: [systems.Strike, systems.Control, systems.Move, ...more],
    setup: (runner: ECSRunner): void => runner.get(systems.Populate).update(0),
    config: { maxEntities: 300, maxPlayers: 2, fps: 30, seed: Array.from({ length: 16 }, (_, i) => i + 1) },
  };
}

export function start(systems: Systems, more: readonly SystemClass[] = []): Promise<ECSRunner> {
  return createRunner({ ...rulesOf(systems, more), inputProvider: new ByHand() });
}

export function send(
  { Simulation: simulation }: ECSRunner,
  tick: number,
  slot: number,
  Kind: InputClass,
  data: object,
): void {
  const type = simulation.codec.typeOf(Kind);
  simulation.addInput({ tick, slot, type, seq: 2 * tick, payload: simulation.codec.encode(type, data) });
}

function addInputs(runner: ECSRunner, tick: number, slot: number): void {
  if (tick === 1)
    runner.Simulation.addInput({ tick, slot, type: Control.Join, seq: 0, payload: new Uint8Array(0) });
  if (tick % 10 === 1)
    send(runner, tick, slot, Steer, { x: (tick % 7) * 0.5 - 1.5, y: slot === 0 ? 0.25 : -0.25 });
  if (tick % 2 === 0)
    send(runner, tick, slot, Fire, { wide: tick % 4 === 0, angle: tick * 0.37 + slot, spread: [0, -2] });
}

/** The verified hashes and events of a match in which the second player's inputs come `delay` ticks late. */
export async function play(
  systems: Systems,
  delay: number,
): Promise<{ hashes: string[]; events: unknown[] }> {
  const runner = await start(systems);
  const { Simulation: simulation } = runner;
  const hashes: string[] = [];
  const events: unknown[] = [];
  simulation.onVerified.subscribe((tick) => hashes.push(simulation.hashAt(tick)));
  runner.get(Hit).Verified.subscribe(({ tick, data }) => events.push({ tick, ...data }));
  runner.get(Launched).Verified.subscribe(({ tick }) => events.push(tick));
  for (let tick = 1; tick <= TICKS + delay; tick++) {
    if (tick <= TICKS) addInputs(runner, tick, 0);
    if (tick > delay) addInputs(runner, tick - delay, 1);
    simulation.seal(tick - delay);
    if (tick <= TICKS) simulation.advance();
    else simulation.reconcile();
    runner.step(0);
  }
  return { hashes, events };
}
