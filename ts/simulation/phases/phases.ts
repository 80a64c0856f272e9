// What a subsystem's hook is given. Each phase has a type of its own, which allows only what that phase may do.
import type { NumberArray } from '../../../bindings/columns.js';
import { RetickError } from '../../../bindings/errors.js';
import { rt_phase } from '../../../bindings/limits.js';
import type { Signal } from '../world/signal.js';
import type { Component } from '../world/component.js';
import type { EntitiesManager } from '../world/entities-manager.js';
import type { EntityColumn, EntityList } from '../world/entity-column.js';
import type { Filter } from '../world/filter.js';
import type { Class } from '../world/injection.js';
import type { PRNG } from '../world/prng.js';
import type { PlayerRecord, Singleton } from '../world/records.js';
import type { Table } from '../world/table.js';
import type { TextColumn } from '../world/text.js';
import type { World } from '../world/world.js';

/** In the order they run. `sync` follows a frame's ticks; the others are parts of each tick. */
export const PHASE_NAMES = Object.keys(rt_phase) as readonly PhaseName[];
export type PhaseName = keyof typeof rt_phase;

export type ReadOnlyFields<Fields> = {
  readonly [Name in keyof Fields]: Fields[Name] extends EntityColumn | EntityList | TextColumn
    ? Pick<Fields[Name], 'get'>
    : Fields[Name] extends NumberArray
      ? ArrayLike<number> & Iterable<number>
      : Fields[Name];
};

export interface ReadOnlyComponent<Values, Columns, References> {
  readonly unsafe: ReadOnlyFields<Columns>;
  readonly refs: ReadOnlyFields<References>;
  has(entity: number): boolean;
  getCursor(entity: number): ReadOnlyFields<Values>;
}

export interface ReadOnlyTable<Values, Columns, References> extends Omit<
  ReadOnlyComponent<Values, Columns, References>,
  'has'
> {
  readonly length: number;
  readonly reserve: number;
}

export type ReadOnlyEntities = Pick<
  EntitiesManager,
  'count' | 'hasComponent' | 'isAlive' | 'handle' | 'resolve' | 'versionOf' | 'strongCount'
>;

/** Something a system could ask for, without the means to change state. */
export type ReadOnly<T> =
  T extends Component<infer Values, infer Columns, infer References>
    ? ReadOnlyComponent<Values, Columns, References>
    : T extends Table<infer Values, infer Columns, infer References>
      ? ReadOnlyTable<Values, Columns, References>
      : T extends EntitiesManager
        ? ReadOnlyEntities
        : T extends Filter
          ? T
          : T extends PRNG | Signal<never>
            ? never
            : T extends Singleton | PlayerRecord
              ? ReadOnlyFields<T>
              : Readonly<T>;

export interface Phase<Name extends PhaseName> {
  readonly name: Name;
  readonly tick: number;
}

export interface WritingPhase<Name extends PhaseName> extends Phase<Name> {
  get<T extends object>(Wanted: Class<T>): T;
}

export interface ReadingPhase<Name extends PhaseName> extends Phase<Name> {
  get<T extends object>(Wanted: Class<T>): ReadOnly<T>;
}

/** Gameplay, by convention. Plain systems run here. */
export type SimulateA = WritingPhase<'simulateA'>;
/** Physics, by convention. */
export type SimulateB = WritingPhase<'simulateB'>;
/** Reads the result of a new tick. It is skipped in re-simulation. */
export type Harvest = ReadingPhase<'harvest'>;
/** After orphans are retired, and before rows are freed and the tick is saved. */
export type Boundary = Phase<'boundary'>;
/** Once after each frame's ticks, for uploads. */
export type Sync = ReadingPhase<'sync'>;

/** Where a runner is, which a phase checks itself against. */
export interface PhaseClock {
  readonly phase: PhaseName | undefined;
  readonly tick: number;
}

/** @internal A phase that was kept past its hook refuses to work. */
export class PhaseWitness<Name extends PhaseName> implements WritingPhase<Name> {
  constructor(
    readonly name: Name,
    private readonly world: World,
    private readonly clock: PhaseClock,
  ) {}

  get tick(): number {
    return this.clock.tick;
  }

  get<T extends object>(Wanted: Class<T>): T {
    if (this.clock.phase === this.name) return this.world.get(Wanted);
    throw new RetickError(
      'WrongPhase',
      `The ${this.name} phase was used ${this.clock.phase ? `during ${this.clock.phase}` : 'between ticks'}.`,
    );
  }
}
