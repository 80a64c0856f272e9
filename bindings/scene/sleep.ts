import type { SceneExports, Pointer } from '../../wasm/abi.generated.js';
import type { NumberArray } from '../columns.js';
import type { Core } from '../core.js';
import { RetickError } from '../errors.js';
import { writePosition } from './columns.js';
import { checkObserverCount, type StreamingGrid, type Transition } from './streaming-grid.js';
import { SCENE } from './module.js';

/** The functions of a grid that read a world's entities. Lists of rows lie in that world's memory. */
export class CoreSleep {
  readonly changes: Int32Array;
  private readonly native: SceneExports;
  private readonly position: Pointer<'rt_number_column'>;
  private readonly asleep: Pointer;

  constructor(
    core: Core,
    private readonly grid: StreamingGrid,
    x: NumberArray,
    y: NumberArray,
    tag: number,
  ) {
    if (grid.native !== SCENE.exportsIn(core)) {
      throw new RetickError(
        'BadValue',
        "Only a grid from this world's SceneState can put its entities to sleep.",
      );
    }
    this.native = grid.native;
    this.position = writePosition(core, x, y);
    this.asleep = core.exports.rt_component_presence(core.world, tag);
    this.changes = new Int32Array(core.buffer, core.allocScratch(core.rowCount * 4), core.rowCount);
  }

  /** Updates the grid, with a point observer at each row. */
  step(rows: Int32Array): readonly Transition[] {
    const count = checkObserverCount(rows.length);
    this.native.rt_grid_observe_rows(this.position, rows.byteOffset, count, this.grid.observersAddress);
    return this.grid.step(count);
  }

  findChanges(rows: Int32Array, awakeFrom: number): number {
    const { grid, position, asleep, changes } = this;
    return this.native.rt_grid_find_sleep_changes(
      grid.address,
      position,
      rows.byteOffset,
      rows.length,
      asleep,
      awakeFrom,
      changes.byteOffset,
    );
  }
}
