/** The functions in wasm/core/scene.exports. Pointers, enums and booleans are all numbers. */
export interface SceneExports {
  rt_collision_bytes(maxRows: number, maxPairs: number): number;
  rt_collision_init(memory: number, maxRows: number, maxPairs: number): number;
  rt_collision_bind(index: number, field: number, data: number, type: number, constant: number): void;
  rt_collision_results_of(index: number): number;
  rt_collision_build(index: number, rows: number, count: number): number;
  rt_collision_query(
    index: number,
    minX: number,
    minY: number,
    maxX: number,
    maxY: number,
    radius: number,
    mask: number,
  ): number;
  rt_collision_nearest(
    index: number,
    x: number,
    y: number,
    reach: number,
    mask: number,
    ignored: number,
  ): number;
  rt_collision_sweep: Sweep;
  rt_collision_sweep_all: Sweep;
  rt_collision_find_pairs(index: number): number;
  rt_collision_push_apart(index: number, iterations: number, strength: number): void;

  rt_cell_bytes(capacity: number): number;
  rt_cell_open(cell: number, state: number, capacity: number): void;
  rt_cell_alloc(cell: number, box: number): number;
  rt_cell_move(cell: number, handle: number, box: number): number;
  rt_cell_free(cell: number, handle: number): number;
  rt_cell_row(cell: number, handle: number): number;
  rt_cell_compact(cell: number): void;
  rt_cell_query(cell: number, box: number, out: number): number;
  rt_cell_query_dense(cell: number, box: number, out: number): number;

  rt_grid_check(config: number): number;
  rt_grid_state_bytes(config: number): number;
  rt_grid_scratch_bytes(config: number): number;
  rt_grid_open(config: number, state: number, scratch: number): number;
  rt_grid_find(grid: number, x: number, z: number): number;
  rt_grid_find_at(grid: number, x: number, z: number): number;
  rt_grid_materialize(grid: number, x: number, z: number, regionClass: number): number;
  rt_grid_release(grid: number, id: number): number;
  rt_grid_pin(grid: number, id: number, domain: number): number;
  rt_grid_unpin(grid: number, id: number): number;
  rt_grid_classify(grid: number, observers: number, count: number): void;
  rt_grid_take_transitions(grid: number): number;
  rt_grid_commit(grid: number, id: number, from: number, to: number): number;
  rt_grid_update(grid: number, observers: number, count: number): number;
  rt_grid_observe_rows(position: number, rows: number, count: number, out: number): void;
  rt_grid_find_sleep_changes(
    grid: number,
    position: number,
    rows: number,
    count: number,
    asleep: number,
    awakeFrom: number,
    out: number,
  ): number;

  rt_mirror_diff_versions(
    world: number,
    component: number,
    shadow: number,
    firstRow: number,
    rowCount: number,
    changed: number,
  ): void;
  rt_mirror_diff_marked(
    column: number,
    shadow: number,
    type: number,
    length: number,
    marked: number,
    endRow: number,
    changed: number,
  ): void;
  rt_mirror_pack(
    shadow: number,
    fieldBytes: number,
    firstField: number,
    stride: number,
    dirty: number,
    endRow: number,
  ): void;
  rt_mirror_plan(dirty: number, endRow: number, gapRows: number, plan: number): void;
}

type Sweep = (
  index: number,
  fromX: number,
  fromY: number,
  toX: number,
  toY: number,
  halfWidth: number,
  halfHeight: number,
  radius: number,
  mask: number,
  ignored: number,
) => number;
