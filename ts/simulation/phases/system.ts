import { injectable, type Class, type InjectableDecorator } from '../world/injection.js';
import type { ReadingPhase } from './phases.js';

export interface IECSSystem {
  update(tick: number): void;
}

/** A component, singleton, player resource, table or grid; or a list of one of those and then some of its fields. */
export type WriteDeclaration = Class | readonly (Class | string)[];

/** Says from the state whether a system runs on this tick. It is a rule, and must be as deterministic as the system. */
export type RunIf = (state: ReadingPhase<'simulateA' | 'simulateB'>) => boolean;

export interface SystemStatics {
  /** The classes of the constructor's arguments, where no build step supplies them. */
  readonly inject?: readonly Class[];
  /** Default `simulateA`. */
  readonly phase?: 'simulateA' | 'simulateB';
  /** Asked on each tick, when the system's turn comes. */
  readonly runIf?: RunIf;
  /** Replicas run it too, for the entities that their player owns. */
  readonly predicted?: boolean;
  /** All that the system writes. If every system says so, development mode refuses any other write. */
  readonly writes?: readonly WriteDeclaration[];
}

export type SystemClass = Class<IECSSystem> & SystemStatics;

/** Marks a class whose constructor's arguments are injected by their types. */
export function ECSSystem(): InjectableDecorator {
  return injectable();
}
