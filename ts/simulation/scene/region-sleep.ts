import type { NumberArray } from '../../../bindings/columns.js';
import { RetickError } from '../../../bindings/errors.js';
import { checkRows } from '../../../bindings/scene/columns.js';
import { CoreSleep } from '../../../bindings/scene/sleep.js';
import {
  checkDomain,
  Domain,
  type StreamingGrid,
  type Transition,
} from '../../../bindings/scene/streaming-grid.js';
import { checkInTick } from '../../../bindings/world/status.js';
import type { KeysOf } from '../../../schema/known-keys.js';
import { checkColumnOptionKeys } from '../world/column-options.js';
import type { ComponentClass } from '../world/component.js';
import type { Filter } from '../world/filter.js';
import { placeInSchema, type World } from '../world/world.js';

export interface RegionSleepOptions {
  /** From `SceneState.createGrid`. */
  readonly grid: StreamingGrid;
  /** The entities whose positions drive the grid. */
  readonly observers: Filter;
  /** The entities that may sleep. It must not exclude `tag`, or none could wake. */
  readonly sleepers: Filter;
  /** Position columns; `y` is the grid's z. */
  readonly x: NumberArray;
  readonly y: NumberArray;
  /** The component that marks an entity as asleep, for other filters to exclude. */
  readonly tag: ComponentClass;
  /** The lowest domain that is awake. Margin by default. */
  readonly awakeFrom?: Domain;
}

const OPTION_KEYS: KeysOf<RegionSleepOptions> = {
  grid: true,
  observers: true,
  sleepers: true,
  x: true,
  y: true,
  tag: true,
  awakeFrom: true,
};

/** Keeps a tag on exactly those entities that are far from every observer, or in no cell at all. */
export class RegionSleep {
  private readonly rows: CoreSleep;
  private readonly tag: number;
  private readonly awakeFrom: Domain;

  /** @internal */
  constructor(
    private readonly world: World,
    private readonly options: RegionSleepOptions,
  ) {
    checkColumnOptionKeys('createSleep', world.schema, options, OPTION_KEYS);
    checkRows(world.core, 'observers', options.observers?.entities);
    checkRows(world.core, 'sleepers', options.sleepers?.entities);
    this.tag = placeInSchema(world.schema, 'components', options.tag);
    this.awakeFrom = checkDomain(options.awakeFrom ?? Domain.Margin);
    this.rows = new CoreSleep(world.core, options.grid, options.x, options.y, this.tag);
  }

  /** Steps the grid, adds and removes the tag, and gives the grid's transitions. */
  update(): readonly Transition[] {
    checkInTick(this.world, 'update');
    const { observers, sleepers } = this.options;
    const { store } = this.world;
    const transitions = this.rows.step(observers.entities);
    const changeCount = this.rows.findChanges(sleepers.entities, this.awakeFrom);
    for (let i = 0; i < changeCount; i++) {
      const entity = this.rows.changes[i];
      if (!store.removeComponent(entity, this.tag)) this.putToSleep(entity);
    }
    return transitions;
  }

  private putToSleep(entity: number): void {
    this.world.store.addComponent(entity, this.tag);
    if (this.options.sleepers.has(entity)) return;
    const { name } = this.world.schema.components[this.tag];
    throw new RetickError('BadValue', `sleepers must not exclude ${name}, or none of them could wake.`);
  }
}
