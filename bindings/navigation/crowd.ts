import { formatCount } from '../../schema/limits.js';
import {
  type NavigationExports,
  type Pointer,
  rt_crowd_field,
  RT_CROWD_MAX_GRIDS,
  RT_CROWD_MAX_ROWS,
  rt_unit_status,
} from '../../wasm/abi.generated.js';
import type { NumberArray } from '../columns.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import { findColumn } from '../scene/columns.js';
import { checkInTick, type WorldStatus } from '../world/status.js';
import { NAVIGATION } from './module.js';
import { NavGrid } from './nav-grid.js';

/** The values of a crowd's `status` column. A game sets `Moving` or `Idle`, and the crowd the other two. */
export const UnitStatus = {
  Idle: rt_unit_status.idle as number,
  Moving: rt_unit_status.moving as number,
  Arrived: rt_unit_status.arrived as number,
  /** It has come as near as it can, and goes on once there is a way. */
  Unreachable: rt_unit_status.unreachable as number,
} as const;

/** Where the units' numbers are. Speeds are for a second. */
export interface CrowdColumns {
  readonly x: NumberArray;
  readonly y: NumberArray;
  /** The crowd writes how each unit has moved, and reads it on the next tick. */
  readonly velocityX: NumberArray;
  readonly velocityY: NumberArray;
  readonly goalX: NumberArray;
  readonly goalY: NumberArray;
  /** A column, or one number for all. At 0, nothing moves the unit. */
  readonly speed: NumberArray | number;
  /** A `uint8` that holds a `UnitStatus`. */
  readonly status: NumberArray;
  /** A `uint8` for the crowd's own use. */
  readonly timer: NumberArray;
  /** The index of each unit's grid, if there are several. */
  readonly kind?: NumberArray;
}

const MOVABLE = ['float32', 'float64', 'fix16'];
/** Each column, with the types that it may have if not all will do. */
const COLUMN_TYPES: Record<keyof CrowdColumns, readonly string[] | undefined> = {
  x: MOVABLE,
  y: MOVABLE,
  velocityX: MOVABLE,
  velocityY: MOVABLE,
  goalX: undefined,
  goalY: undefined,
  speed: undefined,
  status: ['uint8'],
  timer: ['uint8'],
  kind: undefined,
};

const refuse = (message: string): RetickError => new RetickError('BadValue', message);

function checkGrids(core: Core, grids: readonly NavGrid[], { kind }: CrowdColumns): void {
  if (grids.length < 1 || grids.length > RT_CROWD_MAX_GRIDS)
    throw refuse(`A crowd takes 1 to ${RT_CROWD_MAX_GRIDS} grids, not ${grids.length}.`);
  if (!grids.every((grid) => grid instanceof NavGrid && grid.core === core))
    throw refuse("grid must come from createGrid of this runner's Navigation.");
  if (grids.some(({ radius }) => radius === 0)) throw refuse("A crowd's grid needs a radius above 0.");
  if (grids.length > 1 && !kind) throw refuse('A crowd with several grids needs a kind column.');
}

/** Moves the members of a filter to their goals, past walls and each other. All its state is in their columns. */
export class Crowd {
  private readonly native: NavigationExports;
  private readonly address: Pointer<'rt_crowd'>;

  /** @internal */
  constructor(
    private readonly world: WorldStatus,
    private readonly filter: { readonly entities: Int32Array },
    grids: readonly NavGrid[],
    columns: CrowdColumns,
    ticksPerSecond: number,
  ) {
    const { core } = world;
    checkGrids(core, grids, columns);
    this.native = NAVIGATION.exportsIn(core);
    const bytes = this.native.rt_crowd_bytes(core.rowCount);
    if (bytes === 0)
      throw refuse(`A crowd needs a world of up to ${formatCount(RT_CROWD_MAX_ROWS)} entities.`);
    this.address = this.native.rt_crowd_init(core.allocScratch(bytes), core.rowCount, ticksPerSecond);
    for (const grid of grids) this.native.rt_crowd_add_grid(this.address, grid.address);
    for (const name of Object.keys(COLUMN_TYPES) as (keyof CrowdColumns)[]) this.bind(name, columns[name]);
  }

  /** Moves every unit by one tick. */
  step(): void {
    checkInTick(this.world, "A crowd's step");
    const rows = this.filter.entities;
    const entity = this.native.rt_crowd_step(this.address, rows.byteOffset, rows.length);
    if (entity < 0) return;
    const causes = 'a position, velocity, goal or speed that is not finite, a negative speed';
    throw refuse(`Entity ${entity} of a crowd has ${causes}, or a kind or status that does not exist.`);
  }

  private bind(name: keyof CrowdColumns, source: NumberArray | number | undefined): void {
    if (name === 'kind' && source === undefined) return;
    if (name === 'speed' && typeof source === 'number') {
      if (!(source >= 0 && source < Infinity))
        throw refuse(`speed must be a column or a finite number that is not negative, not ${source}.`);
      return this.native.rt_crowd_bind(this.address, rt_crowd_field.speed, 0, 0, source);
    }
    const { address, type, typeNumber } = findColumn(this.world.core, name, source as NumberArray);
    const allowed = COLUMN_TYPES[name];
    if (allowed && !allowed.includes(type))
      throw refuse(`${name} must be ${allowed.join(' or ')}, not ${type}.`);
    this.native.rt_crowd_bind(this.address, rt_crowd_field[name], address, typeNumber, 0);
  }
}
