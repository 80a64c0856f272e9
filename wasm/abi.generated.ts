// Generated from the C headers by `npm run build:wasm`. Do not edit.
//
// A struct is a const enum of byte offsets, so the package has them as literals. Each name ends in the type of the
// field or of its elements, so that a change of type breaks its readers as a change of name does.

/** A plain number passes for any of these, but none passes for another. */
type Kind<Name> = number & { readonly kind?: Name };
/** An address in the module's memory. */
export type Pointer<Struct extends string = any> = Kind<{ to: Struct }>;
/** C's `bool`: 0 or 1. */
export type Flag = Kind<'flag'>;
/** An `rt_error`: 0 for none. */
export type ErrorCode = Kind<'error'>;
/** As a result, one of 2^31 or more arrives negative. */
export type Uint32 = number;
/** As a result, one of 2^63 or more arrives negative. */
export type Uint64 = bigint;
/** The name of an export that only a module with these functions and layouts has. */
export type Stamp<Exports> = string & { readonly of?: Exports };

export interface CoreExports {
  readonly rt_error_name: (error: ErrorCode) => Pointer;
  readonly rt_error_message: (error: ErrorCode) => Pointer;
  readonly rt_prng_next: (prng: Pointer<'rt_prng'>) => Uint32;
  readonly rt_prng_float: (prng: Pointer<'rt_prng'>) => number;
  readonly rt_prng_up_to: (prng: Pointer<'rt_prng'>, max: Uint32) => Uint32;
  readonly rt_rows_list: (rows: Pointer<'rt_rows'>, out: Pointer) => void;
  readonly rt_world_bytes: (desc: Pointer<'rt_world_desc'>) => number;
  readonly rt_world_create: (desc: Pointer<'rt_world_desc'>, memory: Pointer) => Pointer<'rt_world'>;
  readonly rt_column: (world: Pointer<'rt_world'>, record: Uint32, field: Uint32) => Pointer;
  readonly rt_world_prng: (world: Pointer<'rt_world'>) => Pointer<'rt_prng'>;
  readonly rt_world_tick: (world: Pointer<'rt_world'>) => Uint32;
  readonly rt_world_epoch: (world: Pointer<'rt_world'>) => Pointer;
  readonly rt_scratch_alloc: (world: Pointer<'rt_world'>, bytes: Uint32) => Pointer;
  readonly rt_state_alloc: (world: Pointer<'rt_world'>, bytes: Uint32) => Pointer;
  readonly rt_column_declare: (world: Pointer<'rt_world'>, record: Uint32, field: Uint32, written: Flag) => void;
  readonly rt_record_lend: (world: Pointer<'rt_world'>, record: Uint32, lent: Flag) => void;
  readonly rt_entity_create: (world: Pointer<'rt_world'>, shard: Uint32) => number;
  readonly rt_entities_create: (world: Pointer<'rt_world'>, shard: Uint32, count: Uint32) => ErrorCode;
  readonly rt_entities_created: (world: Pointer<'rt_world'>) => Pointer<'rt_rows'>;
  readonly rt_entity_remove: (world: Pointer<'rt_world'>, entity: number) => ErrorCode;
  readonly rt_entities_remove: (world: Pointer<'rt_world'>, rows: Pointer<'rt_rows'>) => ErrorCode;
  readonly rt_entity_alive: (world: Pointer<'rt_world'>, entity: number) => Flag;
  readonly rt_entity_count: (world: Pointer<'rt_world'>) => Uint32;
  readonly rt_entity_handle: (world: Pointer<'rt_world'>, entity: number) => Uint64;
  readonly rt_entity_resolve: (world: Pointer<'rt_world'>, handle: Uint64) => number;
  readonly rt_entity_versions: (world: Pointer<'rt_world'>) => Pointer;
  readonly rt_columns_apply: (job: Pointer<'rt_column_job'>, rows: Pointer<'rt_rows'>) => ErrorCode;
  readonly rt_component_add: (world: Pointer<'rt_world'>, entity: number, component: Uint32) => ErrorCode;
  readonly rt_component_remove: (world: Pointer<'rt_world'>, entity: number, component: Uint32) => Flag;
  readonly rt_component_has: (world: Pointer<'rt_world'>, entity: number, component: Uint32) => Flag;
  readonly rt_component_add_all: (world: Pointer<'rt_world'>, rows: Pointer<'rt_rows'>, component: Uint32) => ErrorCode;
  readonly rt_component_remove_all: (world: Pointer<'rt_world'>, rows: Pointer<'rt_rows'>, component: Uint32) => ErrorCode;
  readonly rt_component_copy: (world: Pointer<'rt_world'>, source: number, rows: Pointer<'rt_rows'>, component: Uint32) => ErrorCode;
  readonly rt_component_presence: (world: Pointer<'rt_world'>, component: Uint32) => Pointer;
  readonly rt_layer_of: (world: Pointer<'rt_world'>, record: Uint32, field: Uint32) => Pointer<'rt_layer'>;
  readonly rt_layer_edit: (layer: Pointer<'rt_layer'>, firstCell: Uint32, count: Uint32) => Pointer;
  readonly rt_layer_digest: (layer: Pointer<'rt_layer'>) => Uint64;
  readonly rt_layer_page_digests: (layer: Pointer<'rt_layer'>) => Pointer;
  readonly rt_diff_rows: (column: Pointer, shadow: Pointer, type: Uint32, length: Uint32, firstRow: Uint32, rowCount: Uint32, changed: Pointer) => void;
  readonly rt_filter_create: (world: Pointer<'rt_world'>, terms: Pointer, includeCount: Uint32, excludeCount: Uint32) => Pointer<'rt_filter'>;
  readonly rt_filter_rows: (world: Pointer<'rt_world'>, filter: Pointer<'rt_filter'>) => Pointer<'rt_rows'>;
  readonly rt_filter_entities: (world: Pointer<'rt_world'>, filter: Pointer<'rt_filter'>) => Pointer;
  readonly rt_filter_revision: (world: Pointer<'rt_world'>, filter: Pointer<'rt_filter'>) => Uint32;
  readonly rt_filter_matches: (world: Pointer<'rt_world'>, filter: Pointer<'rt_filter'>, entity: number) => Flag;
  readonly rt_loop_cursor: (world: Pointer<'rt_world'>) => Pointer;
  readonly rt_input_sanitise: (input: Pointer<'rt_record_desc'>, payload: Pointer, payloadBytes: Uint32) => Flag;
  readonly rt_input_add: (world: Pointer<'rt_world'>, tick: Uint32, slot: Uint32, type: Uint32, seq: Uint32, payload: Pointer, payloadBytes: Uint32) => ErrorCode;
  readonly rt_input_remove: (world: Pointer<'rt_world'>, tick: Uint32, slot: Uint32, type: Uint32, seq: Uint32) => ErrorCode;
  readonly rt_inputs_supply: (world: Pointer<'rt_world'>, first: Pointer<'rt_bot_input'>, bytes: Uint32) => void;
  readonly rt_input_room: (world: Pointer<'rt_world'>) => Uint32;
  readonly rt_inputs_collect: (world: Pointer<'rt_world'>, type: Uint32) => Uint32;
  readonly rt_inputs_on_tick: (world: Pointer<'rt_world'>, tick: Uint32) => Uint32;
  readonly rt_inputs_found: (world: Pointer<'rt_world'>) => Pointer<'rt_input'>;
  readonly rt_player_present: (world: Pointer<'rt_world'>, slot: Uint32) => Flag;
  readonly rt_list_of: (world: Pointer<'rt_world'>, record: Uint32, field: Uint32) => Pointer<'rt_list'>;
  readonly rt_list_place: (list: Pointer<'rt_list'>, row: number, index: number) => number;
  readonly rt_list_splice: (list: Pointer<'rt_list'>, row: number, index: number, removed: number, added: number) => ErrorCode;
  readonly rt_map_search: (map: Pointer<'rt_list'>, row: number, key: number) => number;
  readonly rt_map_put: (map: Pointer<'rt_list'>, row: number, key: number) => number;
  readonly rt_reference_get: (world: Pointer<'rt_world'>, record: Uint32, field: Uint32, row: number, element: Uint32) => number;
  readonly rt_reference_set: (world: Pointer<'rt_world'>, record: Uint32, field: Uint32, row: number, element: Uint32, target: number) => ErrorCode;
  readonly rt_entity_retain: (world: Pointer<'rt_world'>, entity: number) => ErrorCode;
  readonly rt_entity_release: (world: Pointer<'rt_world'>, entity: number) => ErrorCode;
  readonly rt_entity_strong_count: (world: Pointer<'rt_world'>, entity: number) => Uint32;
  readonly rt_ownership_cycles: (world: Pointer<'rt_world'>, out: Pointer) => Uint32;
  readonly rt_relation_create: (world: Pointer<'rt_world'>, component: Uint32, field: Uint32) => Pointer<'rt_relation'>;
  readonly rt_relation_build: (world: Pointer<'rt_world'>, relation: Pointer<'rt_relation'>) => void;
  readonly rt_signal_emit_identified: (world: Pointer<'rt_world'>, type: Uint32, payload: Pointer, payloadBytes: Uint32, identityBytes: Uint32) => ErrorCode;
  readonly rt_signal_next: (world: Pointer<'rt_world'>) => Pointer<'rt_event'>;
  readonly rt_signals_backlogged: (world: Pointer<'rt_world'>) => Flag;
  readonly rt_signals_mute_before: (world: Pointer<'rt_world'>, tick: Uint32) => void;
  readonly rt_table_length: (world: Pointer<'rt_world'>, table: Uint32) => Pointer;
  readonly rt_table_insert: (world: Pointer<'rt_world'>, table: Uint32, row: number, count: number) => ErrorCode;
  readonly rt_table_remove: (world: Pointer<'rt_world'>, table: Uint32, row: number, count: number) => ErrorCode;
  readonly rt_table_swap_remove: (world: Pointer<'rt_world'>, table: Uint32, row: number) => ErrorCode;
  readonly rt_table_resize: (world: Pointer<'rt_world'>, table: Uint32, length: number) => ErrorCode;
  readonly rt_table_overflow: (world: Pointer<'rt_world'>) => Pointer<'rt_overflow'>;
  readonly rt_system_cursor_create: (world: Pointer<'rt_world'>, component: Uint32, fromNow: Flag) => Pointer<'rt_cursor'>;
  readonly rt_view_cursor_create: (world: Pointer<'rt_world'>, component: Uint32, fromNow: Flag) => Pointer<'rt_cursor'>;
  readonly rt_view_cursor_reset: (world: Pointer<'rt_world'>, cursor: Pointer<'rt_cursor'>, fromNow: Flag) => void;
  readonly rt_cursor_read: (world: Pointer<'rt_world'>, cursor: Pointer<'rt_cursor'>) => Pointer<'rt_changes'>;
  readonly rt_mirror_diff_versions: (world: Pointer<'rt_world'>, component: Uint32, shadow: Pointer, firstRow: Uint32, rowCount: Uint32, changed: Pointer) => void;
  readonly rt_mirror_diff_marked: (column: Pointer, shadow: Pointer, type: Uint32, length: Uint32, marked: Pointer, endRow: Uint32, changed: Pointer) => void;
  readonly rt_mirror_pack: (shadow: Pointer, fieldBytes: Uint32, firstRecordField: Pointer, strideBytes: Uint32, dirty: Pointer, endRow: Uint32) => void;
  readonly rt_mirror_plan: (dirty: Pointer, endRow: Uint32, gapRows: Uint32, plan: Pointer<'rt_upload_plan'>) => void;
  readonly rt_replicator_create: (world: Pointer<'rt_world'>, desc: Pointer<'rt_replication_desc'>) => Pointer<'rt_replicator'>;
  readonly rt_entity_owner: (replicator: Pointer<'rt_replicator'>, entity: number) => number;
  readonly rt_plane_reaches: (replicator: Pointer<'rt_replicator'>, plane: Uint32, owner: Flag) => Flag;
  readonly rt_client_may_write: (replicator: Pointer<'rt_replicator'>, slot: number, plane: Uint32, row: number) => Flag;
  readonly rt_event_route: (world: Pointer<'rt_world'>, entity: number, signal: Uint32, route: Uint32, slot: number, reliable: Flag, payload: Pointer, payloadBytes: Uint32) => ErrorCode;
  readonly rt_baseline_create: (replicator: Pointer<'rt_replicator'>) => Pointer<'rt_baseline'>;
  readonly rt_baseline_forget_names: (baseline: Pointer<'rt_baseline'>, privateNames: Flag, firstVersion: Uint32) => void;
  readonly rt_baseline_reset: (baseline: Pointer<'rt_baseline'>, slot: number, heardTick: Uint32) => void;
  readonly rt_baseline_observe: (baseline: Pointer<'rt_baseline'>, relevant: Pointer, reliableOnly: Flag) => number;
  readonly rt_delta_begin: (baseline: Pointer<'rt_baseline'>, out: Pointer, capacity: Uint32) => Pointer<'rt_delta_counts'>;
  readonly rt_delta_next_opaque: (baseline: Pointer<'rt_baseline'>) => Pointer<'rt_delta_item'>;
  readonly rt_delta_put_opaque: (baseline: Pointer<'rt_baseline'>, bytes: Uint32) => Pointer;
  readonly rt_delta_end: (baseline: Pointer<'rt_baseline'>) => Uint32;
  readonly rt_delta_list_spawns: (baseline: Pointer<'rt_baseline'>, out: Pointer) => void;
  readonly rt_delta_check: (replicator: Pointer<'rt_replicator'>, bytes: Pointer, byteCount: Uint32) => ErrorCode;
  readonly rt_delta_next_item: (replicator: Pointer<'rt_replicator'>) => Pointer<'rt_delta_item'>;
  readonly rt_delta_apply: (replicator: Pointer<'rt_replicator'>) => Flag;
  readonly rt_overlay_lift: (world: Pointer<'rt_world'>) => void;
  readonly rt_overlay_open: (replicator: Pointer<'rt_replicator'>) => void;
  readonly rt_overlay_close: (replicator: Pointer<'rt_replicator'>) => void;
  readonly rt_overlay_spawn: (replicator: Pointer<'rt_replicator'>, row: Uint32, version: Uint32) => number;
  readonly rt_overlay_evict: (replicator: Pointer<'rt_replicator'>, row: Uint32) => void;
  readonly rt_overlay_reset_list: (list: Pointer<'rt_list'>, row: Uint32, length: Uint32) => Flag;
  readonly rt_overlay_touch: (world: Pointer<'rt_world'>, plane: Uint32) => void;
  readonly rt_overlay_begin_tick: (world: Pointer<'rt_world'>, tick: Uint32) => void;
  readonly rt_overlay_next_event: (world: Pointer<'rt_world'>, previous: Pointer<'rt_event'>) => Pointer<'rt_event'>;
  readonly rt_next_owned: (replicator: Pointer<'rt_replicator'>, slot: number, row: Uint32) => number;
  readonly rt_plane_count: (world: Pointer<'rt_world'>) => Uint32;
  readonly rt_plane_describe: (world: Pointer<'rt_world'>, plane: Uint32) => Pointer<'rt_plane_info'>;
  readonly rt_plane_data: (world: Pointer<'rt_world'>, plane: Uint32) => Pointer;
  readonly rt_history_holds: (world: Pointer<'rt_world'>, tick: Uint32) => Flag;
  readonly rt_history_bytes_touched: (world: Pointer<'rt_world'>) => number;
  readonly rt_plane_digest: (world: Pointer<'rt_world'>, tick: Uint32, plane: Uint32) => Uint64;
  readonly rt_state_hash: (world: Pointer<'rt_world'>, tick: Uint32) => Uint64;
  readonly rt_state_buffer: (world: Pointer<'rt_world'>) => Pointer;
  readonly rt_state_buffer_bytes: (world: Pointer<'rt_world'>) => Uint32;
  readonly rt_state_export: (world: Pointer<'rt_world'>, tick: Uint32) => number;
  readonly rt_state_mark_heap_optional: (world: Pointer<'rt_world'>, byteCount: Uint32) => void;
  readonly rt_state_load: (world: Pointer<'rt_world'>, bytes: Pointer, byteCount: Uint32, anyHeap: Flag) => ErrorCode;
  readonly rt_find_non_finite: (world: Pointer<'rt_world'>) => Pointer<'rt_place'>;
  readonly rt_find_stray_write: (world: Pointer<'rt_world'>) => Pointer<'rt_place'>;
  readonly rt_find_unsaved_write: (world: Pointer<'rt_world'>, undeclared: Flag) => Pointer<'rt_place'>;
  readonly rt_world_start: (world: Pointer<'rt_world'>) => void;
  readonly rt_tick_begin: (world: Pointer<'rt_world'>, late: Flag) => ErrorCode;
  readonly rt_tick_retire: (world: Pointer<'rt_world'>) => void;
  readonly rt_tick_end: (world: Pointer<'rt_world'>) => void;
  readonly rt_tick_abort: (world: Pointer<'rt_world'>) => void;
  readonly rt_rollback_target: (world: Pointer<'rt_world'>) => Uint32;
  readonly rt_roll_back: (world: Pointer<'rt_world'>, tick: Uint32) => ErrorCode;
  readonly rt_verify: (world: Pointer<'rt_world'>, tick: Uint32) => ErrorCode;
  readonly rt_verified_tick: (world: Pointer<'rt_world'>) => Uint32;
  readonly rt_snapshot_capture: (replicator: Pointer<'rt_replicator'>, tick: Uint32, relevant: Pointer, viewer: number, out: Pointer, capacity: Uint32) => Uint32;
  readonly rt_snapshot_seal: (bytes: Pointer, byteCount: Uint32) => void;
  readonly rt_snapshot_check: (replicator: Pointer<'rt_replicator'>, bytes: Pointer, byteCount: Uint32, plan: Pointer<'rt_restore_plan'>) => ErrorCode;
  readonly rt_snapshot_restore: (replicator: Pointer<'rt_replicator'>, bytes: Pointer, byteCount: Uint32, plan: Pointer<'rt_restore_plan'>) => ErrorCode;
  readonly rt_component_extent_rows: (world: Pointer<'rt_world'>, component: Uint32, shard: Uint32) => Uint32;
  readonly rt_state_hash_to: (world: Pointer<'rt_world'>, tick: Uint32, out: Pointer) => void;
  readonly rt_entity_handle_word: (world: Pointer<'rt_world'>, entity: number, high: Flag) => Uint32;
  readonly rt_entity_resolve_words: (world: Pointer<'rt_world'>, low: Uint32, high: Uint32) => number;
}

export interface HostExports {
  readonly rt_host_schema_hash: (system: Pointer<'rt_system'>) => Uint64;
  readonly rt_host_reserve: (world: Pointer<'rt_world'>, system: Pointer<'rt_system'>, fps: number) => Pointer<'rt_game'>;
  readonly rt_host_bind: (game: Pointer<'rt_game'>, system: Pointer<'rt_system'>) => void;
  readonly rt_host_create: (game: Pointer<'rt_game'>, system: Pointer<'rt_system'>) => Pointer;
  readonly rt_host_update: (game: Pointer<'rt_game'>, system: Pointer<'rt_system'>, self: Pointer) => void;
}

export interface MathExports {
  readonly rt_fix16_to_int: (x: number) => number;
  readonly rt_fix16_add: (a: number, b: number) => number;
  readonly rt_fix16_sub: (a: number, b: number) => number;
  readonly rt_fix16_mul: (a: number, b: number) => number;
  readonly rt_fix16_div: (a: number, b: number) => number;
  readonly rt_fix16_mod: (a: number, b: number) => number;
  readonly rt_fix16_abs: (x: number) => number;
  readonly rt_fix16_floor: (x: number) => number;
  readonly rt_fix16_ceil: (x: number) => number;
  readonly rt_fix16_lerp: (from: number, to: number, t: number) => number;
  readonly rt_fix16_sqrt: (x: number) => number;
  readonly rt_fix16_sin: (angle: number) => number;
  readonly rt_fix16_cos: (angle: number) => number;
  readonly rt_fix16_tan: (angle: number) => number;
  readonly rt_fix16_asin: (x: number) => number;
  readonly rt_fix16_acos: (x: number) => number;
  readonly rt_fix16_atan: (x: number) => number;
  readonly rt_fix16_atan2: (y: number, x: number) => number;
  readonly rt_fix16_exp: (x: number) => number;
  readonly rt_fix16_log: (x: number) => number;
  readonly rt_fix16_log2: (x: number) => number;
  readonly rt_sin: (angle: number) => number;
  readonly rt_cos: (angle: number) => number;
  readonly rt_tan: (angle: number) => number;
  readonly rt_asin: (x: number) => number;
  readonly rt_acos: (x: number) => number;
  readonly rt_atan: (x: number) => number;
  readonly rt_atan2: (y: number, x: number) => number;
  readonly rt_exp: (x: number) => number;
  readonly rt_log: (x: number) => number;
  readonly rt_log2: (x: number) => number;
  readonly rt_pow: (base: number, exponent: number) => number;
  readonly rt_sqrt: (x: number) => number;
  readonly rt_hypot: (x: number, y: number) => number;
  readonly rt_hypot3: (x: number, y: number, z: number) => number;
  readonly rt_repeat: (value: number, length: number) => number;
  readonly rt_normalize_angle: (angle: number) => number;
  readonly rt_lerp_angle: (from: number, to: number, t: number) => number;
  readonly rt_smooth_rotate: (from: number, to: number, maxStep: number) => number;
  readonly rt_sin_f64: (out: Pointer, angles: Pointer, count: Uint32) => void;
  readonly rt_cos_f64: (out: Pointer, angles: Pointer, count: Uint32) => void;
  readonly rt_atan2_f64: (out: Pointer, y: Pointer, x: Pointer, count: Uint32) => void;
  readonly rt_length_f64: (out: Pointer, x: Pointer, y: Pointer, count: Uint32) => void;
  readonly rt_sin_f32: (out: Pointer, angles: Pointer, count: Uint32) => void;
  readonly rt_cos_f32: (out: Pointer, angles: Pointer, count: Uint32) => void;
  readonly rt_atan2_f32: (out: Pointer, y: Pointer, x: Pointer, count: Uint32) => void;
  readonly rt_length_f32: (out: Pointer, x: Pointer, y: Pointer, count: Uint32) => void;
}

export interface SceneExports {
  readonly rt_collision_bytes: (maxRows: Uint32, maxPairs: Uint32) => Uint32;
  readonly rt_collision_init: (memory: Pointer, maxRows: Uint32, maxPairs: Uint32) => Pointer<'rt_collision'>;
  readonly rt_collision_bind: (index: Pointer<'rt_collision'>, field: number, data: Pointer, type: number, constant: number) => void;
  readonly rt_collision_results_of: (index: Pointer<'rt_collision'>) => Pointer<'rt_collision_results'>;
  readonly rt_collision_build: (index: Pointer<'rt_collision'>, rows: Pointer, count: Uint32) => ErrorCode;
  readonly rt_collision_query: (index: Pointer<'rt_collision'>, minX: number, minY: number, maxX: number, maxY: number, radius: number, mask: Uint32) => Uint32;
  readonly rt_collision_nearest: (index: Pointer<'rt_collision'>, x: number, y: number, maxDistance: number, mask: Uint32, ignoredRow: number) => Flag;
  readonly rt_collision_sweep: (index: Pointer<'rt_collision'>, fromX: number, fromY: number, toX: number, toY: number, halfWidth: number, halfHeight: number, radius: number, mask: Uint32, ignoredRow: number) => Flag;
  readonly rt_collision_sweep_all: (index: Pointer<'rt_collision'>, fromX: number, fromY: number, toX: number, toY: number, halfWidth: number, halfHeight: number, radius: number, mask: Uint32, ignoredRow: number) => Uint32;
  readonly rt_collision_find_pairs: (index: Pointer<'rt_collision'>) => Uint32;
  readonly rt_collision_push_apart: (index: Pointer<'rt_collision'>, iterations: Uint32, strength: number) => void;
  readonly rt_cell_bytes: (capacity: Uint32) => Uint32;
  readonly rt_cell_open: (cell: Pointer<'rt_spatial_cell'>, state: Pointer, capacity: Uint32) => void;
  readonly rt_cell_alloc: (cell: Pointer<'rt_spatial_cell'>, box: Pointer<'rt_aabb'>) => Uint32;
  readonly rt_cell_move: (cell: Pointer<'rt_spatial_cell'>, handle: Uint32, box: Pointer<'rt_aabb'>) => Flag;
  readonly rt_cell_free: (cell: Pointer<'rt_spatial_cell'>, handle: Uint32) => Flag;
  readonly rt_cell_row: (cell: Pointer<'rt_spatial_cell'>, handle: Uint32) => Uint32;
  readonly rt_cell_compact: (cell: Pointer<'rt_spatial_cell'>) => void;
  readonly rt_cell_query: (cell: Pointer<'rt_spatial_cell'>, box: Pointer<'rt_aabb'>, out: Pointer) => Uint32;
  readonly rt_cell_query_dense: (cell: Pointer<'rt_spatial_cell'>, box: Pointer<'rt_aabb'>, out: Pointer) => Uint32;
  readonly rt_grid_check: (config: Pointer<'rt_grid_config'>) => ErrorCode;
  readonly rt_grid_state_bytes: (config: Pointer<'rt_grid_config'>) => Uint32;
  readonly rt_grid_scratch_bytes: (config: Pointer<'rt_grid_config'>) => Uint32;
  readonly rt_grid_open: (config: Pointer<'rt_grid_config'>, state: Pointer, scratch: Pointer) => Pointer<'rt_streaming_grid'>;
  readonly rt_grid_find: (grid: Pointer<'rt_streaming_grid'>, x: number, z: number) => number;
  readonly rt_grid_find_at: (grid: Pointer<'rt_streaming_grid'>, x: number, z: number) => number;
  readonly rt_grid_materialize: (grid: Pointer<'rt_streaming_grid'>, x: number, z: number, regionClass: Uint32) => ErrorCode;
  readonly rt_grid_release: (grid: Pointer<'rt_streaming_grid'>, id: number) => Flag;
  readonly rt_grid_pin: (grid: Pointer<'rt_streaming_grid'>, id: number, domain: number) => Flag;
  readonly rt_grid_unpin: (grid: Pointer<'rt_streaming_grid'>, id: number) => Flag;
  readonly rt_grid_classify: (grid: Pointer<'rt_streaming_grid'>, observers: Pointer<'rt_grid_observer'>, count: Uint32) => void;
  readonly rt_grid_take_transitions: (grid: Pointer<'rt_streaming_grid'>) => Uint32;
  readonly rt_grid_commit: (grid: Pointer<'rt_streaming_grid'>, id: number, from: number, to: number) => Flag;
  readonly rt_grid_update: (grid: Pointer<'rt_streaming_grid'>, observers: Pointer<'rt_grid_observer'>, count: Uint32) => Uint32;
  readonly rt_grid_observe_rows: (position: Pointer<'rt_number_column'>, rows: Pointer, count: Uint32, out: Pointer<'rt_grid_observer'>) => void;
  readonly rt_grid_find_sleep_changes: (grid: Pointer<'rt_streaming_grid'>, position: Pointer<'rt_number_column'>, rows: Pointer, count: Uint32, asleep: Pointer, awakeFrom: number, out: Pointer) => Uint32;
}

export interface Physics2dExports {
  readonly rt_physics_of: (world: Pointer<'rt_world'>) => Pointer<'rt_physics'>;
  readonly rt_physics_last_problem: (physics: Pointer<'rt_physics'>) => Pointer<'rt_physics_problem'>;
  readonly rt_shape2d_init: (shape: Pointer<'rt_shape2d'>, points: Pointer<'rt_vec2'>, pointCount: Uint32, radius: number) => void;
  readonly rt_physics_set_shapes: (physics: Pointer<'rt_physics'>, entity: number, shapes: Pointer<'rt_shape2d'>, count: Uint32) => ErrorCode;
  readonly rt_physics_shape: (physics: Pointer<'rt_physics'>, entity: number, index: Uint32) => Pointer<'rt_shape2d'>;
  readonly rt_physics_mass: (physics: Pointer<'rt_physics'>, entity: number, out: Pointer<'rt_mass2d'>) => ErrorCode;
  readonly rt_physics_apply_force: (physics: Pointer<'rt_physics'>, entity: number, x: number, y: number, point: Pointer<'rt_vec2'>) => ErrorCode;
  readonly rt_physics_apply_impulse: (physics: Pointer<'rt_physics'>, entity: number, x: number, y: number, point: Pointer<'rt_vec2'>) => ErrorCode;
  readonly rt_physics_apply_torque: (physics: Pointer<'rt_physics'>, entity: number, torque: number) => ErrorCode;
  readonly rt_physics_apply_angular_impulse: (physics: Pointer<'rt_physics'>, entity: number, impulse: number) => ErrorCode;
  readonly rt_physics_wake: (physics: Pointer<'rt_physics'>, entity: number) => ErrorCode;
  readonly rt_physics_asleep: (physics: Pointer<'rt_physics'>, entity: number) => Flag;
  readonly rt_physics_move: (physics: Pointer<'rt_physics'>, entity: number) => ErrorCode;
  readonly rt_joint2d_init: (joint: Pointer<'rt_joint2d'>, type: number, anchorA: Pointer<'rt_vec2'>, anchorB: Pointer<'rt_vec2'>) => void;
  readonly rt_physics_add_joint: (physics: Pointer<'rt_physics'>, joint: Pointer<'rt_joint2d'>) => number;
  readonly rt_physics_remove_joint: (physics: Pointer<'rt_physics'>, id: number) => Flag;
  readonly rt_physics_joint: (physics: Pointer<'rt_physics'>, id: number, out: Pointer<'rt_joint_report'>) => Flag;
  readonly rt_physics_next_joint: (physics: Pointer<'rt_physics'>, after: number) => number;
  readonly rt_physics_set_joint: (physics: Pointer<'rt_physics'>, id: number, settings: Pointer<'rt_joint_settings'>) => ErrorCode;
  readonly rt_physics_event_at: (physics: Pointer<'rt_physics'>, index: Uint32, out: Pointer<'rt_physics_event'>) => Flag;
  readonly rt_physics_event_count: (physics: Pointer<'rt_physics'>) => Uint32;
  readonly rt_physics_raycast: (physics: Pointer<'rt_physics'>, from: Pointer<'rt_vec2'>, to: Pointer<'rt_vec2'>, filter: Pointer<'rt_query_filter'>, all: Flag) => number;
  readonly rt_physics_cast_shape: (physics: Pointer<'rt_physics'>, shape: Pointer<'rt_shape2d'>, from: Pointer<'rt_pose2d'>, to: Pointer<'rt_vec2'>, filter: Pointer<'rt_query_filter'>, all: Flag) => number;
  readonly rt_physics_overlap: (physics: Pointer<'rt_physics'>, shape: Pointer<'rt_shape2d'>, pose: Pointer<'rt_pose2d'>, filter: Pointer<'rt_query_filter'>) => number;
  readonly rt_physics_contacts: (physics: Pointer<'rt_physics'>, entity: number, filter: Pointer<'rt_query_filter'>) => number;
  readonly rt_physics_hits: (physics: Pointer<'rt_physics'>) => Pointer<'rt_hit2d'>;
  readonly rt_physics_refresh: (physics: Pointer<'rt_physics'>) => void;
  readonly rt_physics_bytes: (desc: Pointer<'rt_world_desc'>) => number;
  readonly rt_physics_create: (world: Pointer<'rt_world'>, fps: number) => Pointer<'rt_physics'>;
  readonly rt_physics_step: (physics: Pointer<'rt_physics'>) => ErrorCode;
}

export interface NavigationExports {
  readonly rt_nav_bytes: (desc: Pointer<'rt_nav_desc'>) => Uint32;
  readonly rt_nav_init: (memory: Pointer, desc: Pointer<'rt_nav_desc'>) => Pointer<'rt_nav_grid'>;
  readonly rt_nav_find_path: (grid: Pointer<'rt_nav_grid'>, fromX: number, fromY: number, toX: number, toY: number, budget: Uint32, smooth: Flag) => Pointer<'rt_nav_path'>;
  readonly rt_nav_connects: (grid: Pointer<'rt_nav_grid'>, fromX: number, fromY: number, toX: number, toY: number) => Flag;
  readonly rt_nav_is_clear: (grid: Pointer<'rt_nav_grid'>, fromX: number, fromY: number, toX: number, toY: number) => Flag;
  readonly rt_nav_flow: (grid: Pointer<'rt_nav_grid'>, goals: Pointer<'rt_nav_point'>, goalCount: Uint32, budget: Uint32) => number;
  readonly rt_nav_sample_at: (grid: Pointer<'rt_nav_grid'>, ticket: number, x: number, y: number) => Pointer<'rt_nav_sample'>;
  readonly rt_nav_fields_computed: (grid: Pointer<'rt_nav_grid'>) => number;
  readonly rt_crowd_bytes: (maxRows: Uint32) => Uint32;
  readonly rt_crowd_init: (memory: Pointer, maxRows: Uint32, ticksPerSecond: Uint32) => Pointer<'rt_crowd'>;
  readonly rt_crowd_add_grid: (crowd: Pointer<'rt_crowd'>, grid: Pointer<'rt_nav_grid'>) => void;
  readonly rt_crowd_bind: (crowd: Pointer<'rt_crowd'>, field: number, data: Pointer, type: number, constant: number) => void;
  readonly rt_crowd_step: (crowd: Pointer<'rt_crowd'>, rows: Pointer, count: Uint32) => number;
}

export const CORE_STAMP: Stamp<CoreExports> = 'abi_708c1c0c';
export const MATH_STAMP: Stamp<MathExports> = 'abi_394df140';
export const SCENE_STAMP: Stamp<SceneExports> = 'abi_708c1c0c';
export const PHYSICS2D_STAMP: Stamp<Physics2dExports> = 'abi_708c1c0c';
export const NAVIGATION_STAMP: Stamp<NavigationExports> = 'abi_708c1c0c';

export const RT_MAX_COMPONENTS = 1024;
export const RT_MAX_FIELDS_PER_RECORD = 256;
export const RT_MAX_ARRAY_LENGTH = 4096;
export const RT_MAX_INPUT_TYPES = 256;
export const RT_MAX_PAYLOAD_BYTES = 1024;
export const RT_MAX_INPUT_BYTES = 16384;
export const RT_MAX_SHARDS = 1024;
export const RT_MAX_ROWS = 4194304;
export const RT_MAX_PLAYERS = 255;
export const RT_MAX_WINDOW_TICKS = 1024;
export const RT_RECORD_TRACKED = 1;
export const RT_RECORD_HELD = 2;
export const RT_NO_ENTITY = -1;
export const RT_HANDLE_INDEX_BITS = 22;
export const RT_COLLISION_MAX_ROWS = 2097152;
export const RT_COLLISION_MAX_PAIRS = 4194304;
export const RT_PAGE_CELLS = 256;
export const RT_NAV_MAX_SIDE = 8192;
export const RT_NAV_MAX_SPAN = 16;
export const RT_NAV_MAX_FIELDS = 256;
export const RT_NAV_MAX_GOALS = 1000;
export const RT_CROWD_MAX_GRIDS = 16;
export const RT_CROWD_MAX_ROWS = 2097152;
export const RT_DEFAULT_MAX_ENTITIES = 10000;
export const RT_DEFAULT_MAX_PLAYERS = 8;
export const RT_DEFAULT_FPS = 60;
export const RT_DEFAULT_WINDOW_TICKS = 32;
export const RT_DEFAULT_SIGNAL_BYTES_PER_TICK = 131072;
export const RT_DEFAULT_STATE_BYTES = 262144;
export const RT_DEFAULT_INPUTS = 8192;
export const RT_DEFAULT_INPUTS_PER_PLAYER = 1024;
export const RT_DEFAULT_SCRATCH_BYTES = 8388608;
export const RT_DEFAULT_SCRATCH_BYTES_PER_ROW = 4096;
export const RT_DEFAULT_MAX_SCRATCH_BYTES = 402653184;
export const RT_CURSOR_DISTURBED = 536870912;
export const RT_SERVER_SLOT = 255;
export const RT_INPUT_JOIN = 65533;
export const RT_INPUT_RELEASE = 65534;
export const RT_INPUT_LEAVE = 65535;
export const RT_MAX_BOT_BYTES = 32768;
export const RT_POOL_SPREAD = 3;
export const RT_EVENT_REACH_TICKS = 8;
export const RT_CELL_MAX_CAPACITY = 1024;
export const RT_GRID_MAX_CELLS = 262144;
export const RT_GRID_MAX_CLASSES = 16;
export const RT_GRID_NO_CELL = -1;
export const RT_FAILURE_BYTES = 256;
export const RT_MIRROR_EXACT_RUNS = 4;
export const RT_OWNER_SERVER = -1;
export const RT_OWNER_SHARED = -2;
export const RT_MAX_POLYGON_POINTS = 8;
export const RT_MAX_CHAIN_POINTS = 4096;
export const RT_MAX_BODY_SHAPES = 1024;
export const RT_MAX_TICK = 2147483646;
export const RT_NO_VIEWER = -3;
export const RT_ALL_LAYERS = 4294967295;
export const RT_CELL_MISS = 4294967295;
export const RT_FIX16_MAX = 2147483647;
export const RT_FIX16_MIN = -2147483648;
export const RT_FIX16_ONE = 65536;
export const RT_FIX16_PI = 205887;
export const RT_FIX16_PI_HALF = 102944;
export const RT_LIVE = 4294967295;
export const RT_NO_BASE = 4294967295;

export const rt_type = {
  int8: 0,
  int16: 1,
  int32: 2,
  uint8: 3,
  uint16: 4,
  uint32: 5,
  float32: 6,
  float64: 7,
  fix16: 8,
  bool: 9,
  entity: 10,
  owned: 11,
} as const;

export const rt_error = {
  ok: 0,
  errorEntityCapacity: 1,
  errorNoSuchShard: 2,
  errorNoSuchEntity: 3,
  errorNoSuchField: 4,
  errorMissingComponent: 5,
  errorEntityOwned: 6,
  errorNotRetained: 7,
  errorStateFull: 8,
  errorBadInput: 9,
  errorInputTooOld: 10,
  errorInputLogFull: 11,
  errorSignalLimit: 12,
  errorOutsideTick: 13,
  errorInsideTick: 14,
  errorWindowFull: 15,
  errorNotInHistory: 16,
  errorNotAState: 17,
  errorStateVersion: 18,
  errorStateSchema: 19,
  errorStateConfig: 20,
  errorStateSystems: 21,
  errorStateDamaged: 22,
  errorColumnTypes: 23,
  errorScratchFull: 24,
  errorSystemFailed: 25,
  errorBadDescription: 26,
  errorBadRows: 27,
  errorBadGridConfig: 28,
  errorBadStreamingBudget: 29,
  errorHlodOverBudget: 30,
  errorGeometryOverBudget: 31,
  errorUnknownRegionClass: 32,
  errorTooManyCells: 33,
  errorNotADelta: 34,
  errorDeltaDamaged: 35,
  errorDeltaBase: 36,
  errorNotASnapshot: 37,
  errorSnapshotDamaged: 38,
  errorSnapshotCapacity: 39,
  errorBadBody: 40,
  errorBadShape: 41,
  errorBadJoint: 42,
  errorBadQuery: 43,
  errorPhysicsFull: 44,
  errorTableFull: 45,
  errorNoSuchRow: 46,
  errorNoSuchCell: 47,
  errorListFull: 48,
  errorNoSuchElement: 49,
} as const;

export const rt_body_field = {
  x: 0,
  y: 1,
  halfWidth: 2,
  halfHeight: 3,
  radius: 4,
  layer: 5,
  mask: 6,
  inverseMass: 7,
  fieldCount: 8,
} as const;

export const rt_operation = {
  copy: 0,
  swap: 1,
  add: 2,
  subtract: 3,
  multiply: 4,
  divide: 5,
  multiplyAdd: 6,
  clamp: 7,
  sin: 8,
  cos: 9,
  atan2: 10,
  length: 11,
} as const;

export const rt_path_status = {
  found: 0,
  partial: 1,
  unreachable: 2,
} as const;

export const rt_unit_status = {
  idle: 0,
  moving: 1,
  arrived: 2,
  unreachable: 3,
} as const;

export const rt_crowd_field = {
  x: 0,
  y: 1,
  velocityX: 2,
  velocityY: 3,
  goalX: 4,
  goalY: 5,
  speed: 6,
  kind: 7,
  status: 8,
  timer: 9,
  fieldCount: 10,
} as const;

export const rt_stream = {
  undelivered: 0,
  predicted: 1,
  verified: 2,
  cancelled: 3,
} as const;

export const rt_domain = {
  outer: 0,
  margin: 1,
  inner: 2,
} as const;

export const rt_change = {
  added: 0,
  modified: 1,
  removed: 2,
  changeKinds: 3,
} as const;

export const rt_phase = {
  simulateA: 0,
  simulateB: 1,
  harvest: 2,
  boundary: 3,
  sync: 4,
} as const;

export const rt_encoding = {
  notSent: 0,
  pod: 1,
  serialized: 2,
  gpuHandle: 3,
  deltaCompressed: 4,
  opaque: 5,
} as const;

export const rt_condition = {
  always: 0,
  ownerOnly: 1,
  skipOwner: 2,
  simulatedOnly: 3,
  autonomousOnly: 4,
  initialOnly: 5,
  serverAuthority: 6,
  clientAuthority: 7,
  multicast: 8,
} as const;

export const rt_authority = {
  serverWrites: 0,
  clientWrites: 1,
  anyoneWrites: 2,
} as const;

export const rt_extent_kind = {
  whole: 0,
  list: 1,
  string: 2,
  option: 3,
} as const;

export const rt_route = {
  others: 0,
  client: 1,
  server: 2,
} as const;

export const rt_reach = {
  never: 0,
  whenRouted: 1,
  whenAboutEntities: 2,
  unlessAboutHidden: 3,
} as const;

export const rt_body_type = {
  staticBody: 0,
  kinematicBody: 1,
  dynamicBody: 2,
} as const;

export const rt_shape_form = {
  convex: 0,
  chain: 1,
  loop: 2,
} as const;

export const rt_joint_type = {
  distance: 0,
  revolute: 1,
  prismatic: 2,
  wheel: 3,
  weld: 4,
  drag: 5,
} as const;

export const rt_physics_event_type = {
  contactBegin: 0,
  contactEnd: 1,
  sensorBegin: 2,
  sensorEnd: 3,
  hit: 4,
  jointBreak: 5,
} as const;

export const rt_plane_role = {
  field: 0,
  tick: 1,
  prng: 2,
  extents: 3,
  players: 4,
  heap: 5,
  alive: 6,
  versions: 7,
  stamps: 8,
  strong: 9,
  owners: 10,
  retains: 11,
  presence: 12,
  length: 13,
} as const;

export const rt_restore_mode = {
  replace: 0,
  merge: 1,
  replaceOnThisTick: 2,
} as const;

export const rt_effect = {
  placed: 1,
  unplaced: 2,
  converted: 4,
  altered: 8,
  elementsCut: 16,
  rowsCut: 32,
} as const;

export const enum rt_field_desc {
  min_f64 = 0,
  max_f64 = 8,
  bounded_u32 = 16,
  type_u32 = 20,
  length_u32 = 24,
  counted_u32 = 28,
  defaults_ptr = 32,
  sizeof = 40,
}

export const enum rt_record_desc {
  fields_ptr = 0,
  field_count_u32 = 4,
  flags_u32 = 8,
  sizeof = 12,
}

export const enum rt_signal_desc {
  identity_ptr = 0,
  payload_bytes_u32 = 4,
  sizeof = 8,
}

export const enum rt_grid_desc {
  width_u32 = 0,
  height_u32 = 4,
  sizeof = 8,
}

export const enum rt_list_desc {
  record_u32 = 0,
  field_u32 = 4,
  sizeof = 8,
}

export const enum rt_world_desc {
  schema_hash_u64 = 0,
  seed_u8 = 8,
  records_ptr = 24,
  component_count_u32 = 28,
  singleton_count_u32 = 32,
  player_resource_count_u32 = 36,
  inputs_ptr = 40,
  input_count_u32 = 44,
  shard_rows_ptr = 48,
  shard_count_u32 = 52,
  max_players_u32 = 56,
  window_ticks_u32 = 60,
  input_capacity_u32 = 64,
  signal_bytes_per_tick_u32 = 68,
  state_bytes_u32 = 72,
  scratch_bytes_u32 = 76,
  signals_ptr = 80,
  signal_count_u32 = 84,
  table_rows_ptr = 88,
  table_count_u32 = 92,
  grids_ptr = 96,
  grid_count_u32 = 100,
  lists_ptr = 104,
  list_count_u32 = 108,
  sizeof = 112,
}

export const enum rt_prng {
  state_u32 = 0,
  sizeof = 16,
}

export const enum rt_run {
  first_u32 = 0,
  count_u32 = 4,
  sizeof = 8,
}

export const enum rt_rows {
  runs_ptr = 0,
  run_count_u32 = 4,
  row_count_u32 = 8,
  sizeof = 12,
}

export const enum rt_number_column {
  data_ptr = 0,
  type_u32 = 4,
  constant_f64 = 8,
  sizeof = 16,
}

export const enum rt_hit {
  fraction_f64 = 0,
  distance_f64 = 8,
  x_f64 = 16,
  y_f64 = 24,
  normal_x_f64 = 32,
  normal_y_f64 = 40,
  row_i32 = 48,
  sizeof = 56,
}

export const enum rt_collision_results {
  hit = 0,
  body_count_u32 = 56,
  skipped_count_u32 = 60,
  pair_count_u32 = 64,
  pairs_truncated_u32 = 68,
  rows_ptr = 72,
  fractions_ptr = 76,
  pair_a_ptr = 80,
  pair_b_ptr = 84,
  normal_x_ptr = 88,
  normal_y_ptr = 92,
  depth_ptr = 96,
  sizeof = 104,
}

export const enum rt_column_job {
  out = 0,
  a = 16,
  b = 32,
  c = 48,
  operation_u32 = 64,
  length_u32 = 68,
  sizeof = 72,
}

export const enum rt_layer {
  cells_ptr = 0,
  type_u32 = 4,
  width_u32 = 8,
  height_u32 = 12,
  sizeof = 16,
}

export const enum rt_nav_point {
  x_f64 = 0,
  y_f64 = 8,
  sizeof = 16,
}

export const enum rt_nav_desc {
  costs_ptr = 0,
  field_count_u32 = 4,
  diagonals_u32 = 8,
  x_f64 = 16,
  y_f64 = 24,
  cell_size_f64 = 32,
  radius_f64 = 40,
  sizeof = 48,
}

export const enum rt_nav_path {
  cost_f64 = 0,
  status_u32 = 8,
  work_u32 = 12,
  point_count_u32 = 16,
  points_ptr = 20,
  sizeof = 24,
}

export const enum rt_nav_sample {
  cost_f64 = 0,
  x_f64 = 8,
  y_f64 = 16,
  complete_u32 = 24,
  sizeof = 32,
}

export const enum rt_input {
  tick_u32 = 0,
  slot_u32 = 4,
  type_u32 = 8,
  seq_u32 = 12,
  payload_ptr = 16,
  payload_bytes_u32 = 20,
  sizeof = 24,
}

export const enum rt_bot_input {
  slot_u8 = 0,
  type_u8 = 1,
  payload_bytes_u16 = 2,
  sizeof = 4,
}

export const enum rt_relation {
  pairs_ptr = 0,
  unmatched_ptr = 4,
  conflicts_ptr = 8,
  pair_count_u32 = 12,
  unmatched_count_u32 = 16,
  conflict_count_u32 = 20,
  component_u32 = 24,
  field_u32 = 28,
  sizeof = 32,
}

export const enum rt_event {
  id_u32 = 0,
  tick_u32 = 4,
  type_u32 = 8,
  stream_u16 = 12,
  late_u16 = 14,
  identity_bytes_u32 = 16,
  payload_bytes_u32 = 20,
  payload_u8 = 24,
  sizeof = 24,
}

export const enum rt_aabb {
  min_f32 = 0,
  max_f32 = 12,
  sizeof = 24,
}

export const enum rt_cell_counts {
  rows_in_use_u32 = 0,
  live_u32 = 4,
  taken_slots_u32 = 8,
  sizeof = 136,
}

export const enum rt_spatial_cell {
  capacity_u32 = 0,
  counts_ptr = 4,
  columns_ptr = 8,
  handles_ptr = 32,
  versions_ptr = 36,
  rows_ptr = 40,
  sizeof = 44,
}

export const enum rt_grid_config {
  cell_width_f64 = 0,
  margin_radius_f64 = 8,
  pad_fraction_f64 = 16,
  hysteresis_f64 = 24,
  vram_hlod_budget_f64 = 32,
  vram_geometry_budget_f64 = 40,
  max_materialized_cells_f64 = 48,
  proxy_mesh_bytes_f64 = 56,
  mean_cell_geometry_bytes_f64 = 64,
  class_count_f64 = 72,
  max_resident_cells_f64 = 80,
  sizeof = 208,
}

export const enum rt_grid_observer {
  min_x_f64 = 0,
  min_z_f64 = 8,
  max_x_f64 = 16,
  max_z_f64 = 24,
  sizeof = 32,
}

export const enum rt_grid_cell {
  x_i32 = 0,
  z_i32 = 4,
  materialized_u8 = 8,
  region_class_u8 = 9,
  domain_u8 = 10,
  pin_u8 = 11,
  queued_u8 = 12,
  padding_u8 = 13,
  sizeof = 16,
}

export const enum rt_grid_counts {
  materialized_u32 = 0,
  deferred_u32 = 4,
  id_end_u32 = 8,
  first_free_u32 = 12,
  resident_u32 = 16,
  sizeof = 80,
}

export const enum rt_grid_transition {
  id_u32 = 0,
  from_u32 = 4,
  to_u32 = 8,
  sizeof = 12,
}

export const enum rt_streaming_grid {
  counts_ptr = 0,
  cells_ptr = 4,
  transitions_ptr = 8,
  table_ptr = 12,
  items_ptr = 16,
  spare_items_ptr = 20,
  max_cells_u32 = 24,
  table_bits_u32 = 28,
  class_count_u32 = 32,
  max_resident_u32 = 36,
  cell_width_f64 = 104,
  inner_reach_f64 = 112,
  margin_reach_f64 = 120,
  hysteresis_f64 = 128,
  sizeof = 136,
}

export const enum rt_overflow {
  table_u32 = 0,
  rows_u32 = 4,
  sizeof = 8,
}

export const enum rt_changes {
  rows_ptr = 0,
  counts_u32 = 12,
  sizeof = 24,
}

export const enum rt_schema {
  desc = 0,
  has_physics2d_bool = 112,
  game_bytes_u32 = 116,
  bind_ptr = 120,
  sizeof = 128,
}

export const enum rt_system {
  name_ptr = 0,
  schema_ptr = 4,
  update_ptr = 8,
  create_ptr = 12,
  writes_ptr = 16,
  phase_u32 = 20,
  sizeof = 24,
}

export const enum rt_data_array {
  name_ptr = 0,
  type_u32 = 4,
  length_u32 = 8,
  values_ptr = 12,
  sizeof = 16,
}

export const enum rt_game_base {
  world_ptr = 0,
  escape_ptr = 4,
  fps_f64 = 8,
  data_ptr = 16,
  max_entities_u32 = 20,
  max_players_u32 = 24,
  error_u32 = 28,
  failure_i8 = 32,
  sizeof = 288,
}

export const enum rt_ref {
  game_ptr = 0,
  record_u32 = 4,
  field_u32 = 8,
  element_u32 = 12,
  sizeof = 16,
}

export const enum rt_row_walk {
  next_ptr = 0,
  last_ptr = 4,
  first_i32 = 8,
  end_i32 = 12,
  in_run_bool = 16,
  sizeof = 20,
}

export const enum rt_input_walk {
  world_ptr = 0,
  type_u32 = 4,
  index_u32 = 8,
  count_u32 = 12,
  sizeof = 16,
}

export const enum rt_upload_plan {
  dirty_rows_u32 = 0,
  range_count_u32 = 4,
  ranges = 8,
  sizeof = 8,
}

export const enum rt_plane_rule {
  name_ptr = 0,
  max_bytes_u32 = 4,
  encoding_u8 = 8,
  condition_u8 = 9,
  authority_u8 = 10,
  extent_u8 = 11,
  sizeof = 12,
}

export const enum rt_replication_desc {
  rules_ptr = 0,
  signals_ptr = 4,
  reach_ptr = 8,
  signal_count_u32 = 12,
  owner_plane_u32 = 16,
  shape_id_plane_u32 = 20,
  shape_words_plane_u32 = 24,
  sizeof = 28,
}

export const enum rt_delta_counts {
  spawns_u32 = 0,
  despawns_u32 = 4,
  additions_u32 = 8,
  removals_u32 = 12,
  changes_u32 = 16,
  events_u32 = 20,
  sizeof = 24,
}

export const enum rt_delta_item {
  plane_u32 = 0,
  row_u32 = 4,
  tick_u32 = 8,
  data_ptr = 12,
  size_u32 = 16,
  sizeof = 20,
}

export const enum rt_vec2 {
  x_f32 = 0,
  y_f32 = 4,
  sizeof = 8,
}

export const enum rt_pose2d {
  position = 0,
  rotation_f32 = 8,
  sizeof = 12,
}

export const enum rt_physics_problem {
  text_ptr = 0,
  entity_i32 = 4,
  shape_i32 = 8,
  sizeof = 12,
}

export const enum rt_shape2d {
  form_u32 = 0,
  point_count_u32 = 4,
  pose = 8,
  radius_f32 = 20,
  density_f32 = 24,
  friction_f32 = 28,
  restitution_f32 = 32,
  surface_speed_f32 = 36,
  layer_u32 = 40,
  mask_u32 = 44,
  sensor_u32 = 48,
  one_way_u32 = 52,
  up = 56,
  points_ptr = 64,
  sizeof = 68,
}

export const enum rt_mass2d {
  mass_f32 = 0,
  inertia_f32 = 4,
  centre = 8,
  sizeof = 16,
}

export const enum rt_joint_settings {
  rest_f32 = 0,
  hertz_f32 = 4,
  damping_ratio_f32 = 8,
  lower_f32 = 12,
  upper_f32 = 16,
  motor_speed_f32 = 20,
  max_force_f32 = 24,
  break_force_f32 = 28,
  break_torque_f32 = 32,
  target = 36,
  sizeof = 44,
}

export const enum rt_joint2d {
  type_u32 = 0,
  a_i32 = 4,
  b_i32 = 8,
  collide_u32 = 12,
  anchor_a = 16,
  anchor_b = 24,
  axis = 32,
  settings = 40,
  sizeof = 84,
}

export const enum rt_joint_report {
  joint = 0,
  position_f32 = 84,
  force = 88,
  torque_f32 = 96,
  sizeof = 100,
}

export const enum rt_physics_event {
  type_u32 = 0,
  a_i32 = 4,
  b_i32 = 8,
  shape_a_u32 = 12,
  shape_b_u32 = 16,
  joint_i32 = 20,
  point = 24,
  normal = 32,
  speed_f32 = 40,
  sizeof = 44,
}

export const enum rt_query_filter {
  mask_u32 = 0,
  ignore_i32 = 4,
  sensors_u32 = 8,
  sizeof = 12,
}

export const enum rt_hit2d {
  entity_i32 = 0,
  shape_u32 = 4,
  point = 8,
  normal = 16,
  fraction_f32 = 24,
  depth_f32 = 28,
  sizeof = 32,
}

export const enum rt_plane_info {
  role_u32 = 0,
  record_u32 = 4,
  field_u32 = 8,
  type_u32 = 12,
  length_u32 = 16,
  row_count_u32 = 20,
  sizeof = 24,
}

export const enum rt_state_header {
  magic_u32 = 0,
  version_u32 = 4,
  schema_hash_u64 = 8,
  max_players_u32 = 16,
  shard_count_u32 = 20,
  heap_bytes_u32 = 24,
  heap_optional_u32 = 28,
  sizeof = 32,
}

export const enum rt_place {
  plane_u32 = 0,
  element_u32 = 4,
  bit_u32 = 8,
  sizeof = 12,
}

export const enum rt_runner_options {
  schema_ptr = 0,
  systems_ptr = 4,
  setup_ptr = 8,
  data_ptr = 12,
  seed_u8 = 16,
  fps_f64 = 32,
  max_entities_u32 = 40,
  shard_rows_ptr = 44,
  shard_count_u32 = 48,
  max_players_u32 = 52,
  window_ticks_u32 = 56,
  input_capacity_u32 = 60,
  signal_bytes_per_tick_u32 = 64,
  state_bytes_u32 = 68,
  scratch_bytes_u32 = 72,
  sizeof = 80,
}

export const enum rt_runner {
  world_ptr = 0,
  game_ptr = 4,
  failed_system_ptr = 8,
  failure_ptr = 12,
  options = 16,
  desc = 96,
  selves_ptr = 208,
  sizeof = 216,
}

export const enum rt_snapshot_entry {
  name_ptr = 0,
  name_bytes_u32 = 4,
  plane_u32 = 8,
  effects_u32 = 12,
  sizeof = 16,
}

export const enum rt_restore_plan {
  mode_u32 = 0,
  capacity_u32 = 4,
  count_u32 = 8,
  entries_ptr = 12,
  sizeof = 16,
}
