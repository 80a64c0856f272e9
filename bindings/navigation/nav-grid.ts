import type { KeysOf } from '../../schema/known-keys.js';
import { formatCount } from '../../schema/limits.js';
import {
  type NavigationExports,
  type Pointer,
  rt_nav_desc,
  RT_NAV_MAX_FIELDS,
  RT_NAV_MAX_SIDE,
  RT_NAV_MAX_SPAN,
  rt_nav_path,
  rt_nav_point,
} from '../../wasm/abi.generated.js';
import { checkOptionKeys } from '../check-options.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import { setWords } from '../memory.js';
import type { CoreLayer } from '../world/layer.js';
import { budgetOf, checkPoint, type Point } from './arguments.js';
import { FlowField } from './flow-field.js';
import { NAVIGATION } from './module.js';

export interface NavGridSettings {
  /** The side of a cell in the game's units. 1 by default. */
  readonly cellSize?: number;
  /** The lowest corner of the first cell. 0, 0 by default. */
  readonly origin?: Point;
  /** How far the unit's centre stays from walls. Half a cell by default. */
  readonly radius?: number;
  /** False allows only steps along the axes. */
  readonly diagonals?: boolean;
  /** How many flow fields are kept. It changes no result. */
  readonly cachedFields?: number;
}

export interface PathOptions {
  /** The most `work` that the search may do. No limit by default. */
  readonly budget?: number;
  /** False gives the centre of every cell on the way. By default it is the grid's `diagonals`. */
  readonly smooth?: boolean;
}

export interface Path {
  /** `partial` means that there is a way, but the budget ran out. Both it and `unreachable` lead as near as they can. */
  readonly status: 'found' | 'partial' | 'unreachable';
  /** Where to go, in order, without the start. */
  readonly points: Point[];
  /** Each step's length in cells times the cost of the cell that it enters, before smoothing. */
  readonly cost: number;
  /** The cells that the search went on from. It is the same on every client. */
  readonly work: number;
}

/** In the order of `rt_path_status`. */
const STATUSES = ['found', 'partial', 'unreachable'] as const;
const PATH_KEYS: KeysOf<PathOptions> = { budget: true, smooth: true };

const DEFAULT_FIELDS = 16;
const DEFAULT_FIELD_CELLS = 2 ** 25;

function checkSettings(
  costs: CoreLayer,
  { cellSize, origin, radius, cachedFields }: Required<NavGridSettings>,
): void {
  const expect = (holds: boolean, name: string, wanted: string, given: number): void => {
    if (!holds) throw new RetickError('BadValue', `${name} must be ${wanted}, not ${given}.`);
  };
  const side = Math.max(costs.width, costs.height);
  expect(side <= RT_NAV_MAX_SIDE, 'A side of costs', `at most ${formatCount(RT_NAV_MAX_SIDE)} cells`, side);
  checkPoint('origin', origin);
  expect(Number.isFinite(cellSize) && cellSize > 0, 'cellSize', 'a finite number above 0', cellSize);
  const widest = (RT_NAV_MAX_SPAN / 2) * cellSize;
  const fits = Number.isFinite(radius) && radius >= 0 && radius <= widest;
  expect(fits, 'radius', `from 0 to ${widest}, which is ${RT_NAV_MAX_SPAN / 2} cells`, radius);
  const isCount = Number.isInteger(cachedFields) && cachedFields >= 1 && cachedFields <= RT_NAV_MAX_FIELDS;
  expect(isCount, 'cachedFields', `a whole number from 1 to ${RT_NAV_MAX_FIELDS}`, cachedFields);
}

/** A layer of costs as one size of unit sees it. Every answer depends only on the layer as it is now. */
export class NavGrid {
  readonly cellSize: number;
  readonly radius: number;
  /** @internal */
  readonly core: Core;
  /** @internal */
  readonly address: Pointer<'rt_nav_grid'>;
  private readonly native: NavigationExports;
  private readonly diagonals: boolean;

  /** @internal */
  constructor(core: Core, costs: CoreLayer, settings: NavGridSettings) {
    const { cellSize = 1, origin = { x: 0, y: 0 }, radius = cellSize / 2, diagonals = true } = settings;
    const { cachedFields = Math.min(DEFAULT_FIELDS, Math.floor(DEFAULT_FIELD_CELLS / costs.cells.length)) } =
      settings;
    checkSettings(costs, { cellSize, origin, radius, diagonals, cachedFields });
    this.core = core;
    this.native = NAVIGATION.exportsIn(core);
    this.cellSize = cellSize;
    this.radius = radius;
    this.diagonals = diagonals;

    const { view, staging: desc } = core;
    setWords(core.buffer, desc, {
      [rt_nav_desc.costs_ptr]: costs.address,
      [rt_nav_desc.field_count_u32]: cachedFields,
      [rt_nav_desc.diagonals_u32]: diagonals ? 1 : 0,
    });
    view.setFloat64(desc + rt_nav_desc.x_f64, origin.x, true);
    view.setFloat64(desc + rt_nav_desc.y_f64, origin.y, true);
    view.setFloat64(desc + rt_nav_desc.cell_size_f64, cellSize, true);
    view.setFloat64(desc + rt_nav_desc.radius_f64, radius, true);
    this.address = this.native.rt_nav_init(core.allocScratch(this.native.rt_nav_bytes(desc)), desc);
  }

  /** @internal It differs between clients. */
  get fieldsComputed(): number {
    return this.native.rt_nav_fields_computed(this.address);
  }

  /** A cheapest way. From inside a wall it starts at the nearest open cell. */
  findPath(from: Point, to: Point, options?: PathOptions): Path {
    checkPoint('from', from);
    checkPoint('to', to);
    if (options) checkOptionKeys('findPath', options, PATH_KEYS);
    const budget = budgetOf(options?.budget);
    const smooth = (options?.smooth ?? this.diagonals) ? 1 : 0;
    const path = this.native.rt_nav_find_path(this.address, from.x, from.y, to.x, to.y, budget, smooth);
    const { view } = this.core;
    const points: Point[] = [];
    const first = view.getUint32(path + rt_nav_path.points_ptr, true);
    const end = first + view.getUint32(path + rt_nav_path.point_count_u32, true) * rt_nav_point.sizeof;
    for (let point = first; point < end; point += rt_nav_point.sizeof) {
      const x = view.getFloat64(point + rt_nav_point.x_f64, true);
      points.push({ x, y: view.getFloat64(point + rt_nav_point.y_f64, true) });
    }
    return {
      status: STATUSES[view.getUint32(path + rt_nav_path.status_u32, true)],
      points,
      cost: view.getFloat64(path + rt_nav_path.cost_f64, true),
      work: view.getUint32(path + rt_nav_path.work_u32, true),
    };
  }

  /** Whether there is any way. It takes no search. */
  canReach(from: Point, to: Point): boolean {
    checkPoint('from', from);
    checkPoint('to', to);
    return this.native.rt_nav_connects(this.address, from.x, from.y, to.x, to.y) !== 0;
  }

  /** Whether the unit can go there in a straight line and meet no wall. */
  isClear(from: Point, to: Point): boolean {
    checkPoint('from', from);
    checkPoint('to', to);
    return this.native.rt_nav_is_clear(this.address, from.x, from.y, to.x, to.y) !== 0;
  }

  /** It is computed when it is first read, unless the same goals on the same costs are in the cache. */
  flowField(goals: Point | readonly Point[], options: { readonly budget?: number } = {}): FlowField {
    checkOptionKeys('flowField', options, { budget: true });
    return new FlowField(this.core, this.native, this.address, [goals].flat(), budgetOf(options.budget));
  }
}
