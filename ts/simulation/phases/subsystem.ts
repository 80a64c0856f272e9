import type { InputClass } from '../inputs/input.js';
import type { Class } from '../world/injection.js';
import type { Boundary, Harvest, SimulateA, SimulateB, Sync } from './phases.js';
import type { SystemStatics } from './system.js';

/** A part of a game with hooks in several phases. In each phase, hooks follow the systems, in the order listed. */
export interface Subsystem {
  /** What `Subsystems.find` and `dispatch` know it by. */
  readonly name: string;
  simulateA?(phase: SimulateA): void;
  simulateB?(phase: SimulateB): void;
  harvest?(phase: Harvest): void;
  boundary?(phase: Boundary): void;
  sync?(phase: Sync): void;
}

/** A method that only reads. It runs at once, with arguments of these types: `number`, `string`, `boolean` or `bigint`. */
export interface ReadingMethod {
  readonly args: readonly string[];
}

/** A method that changes state. Its argument travels as this input, and every client calls it with `(data, meta)`. */
export interface WritingMethod {
  readonly input: InputClass;
}

export interface SubsystemStatics extends Pick<SystemStatics, 'inject' | 'predicted' | 'runIf' | 'writes'> {
  /** The methods that can be called by name. */
  readonly methods?: Readonly<Record<string, ReadingMethod | WritingMethod>>;
}

export type SubsystemClass = Class<Subsystem> & SubsystemStatics;
