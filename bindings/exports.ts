type Pointer = number;
type ErrorCode = number;
/** C's `bool` crosses the boundary as 0 or 1. */
type Flag = number;

/** The functions that `wasm/core/{world,rollback}.exports` list. `src/include/retick/` documents them. */
export interface CoreExports {
  readonly __heap_base: WebAssembly.Global;
  readonly __stack_pointer: WebAssembly.Global;
  _initialize(): void;

  rt_error_name(error: ErrorCode): Pointer;
  rt_error_message(error: ErrorCode): Pointer;

  rt_world_bytes(desc: Pointer): number;
  rt_world_create(desc: Pointer, memory: Pointer): Pointer;
  rt_world_prng(world: Pointer): Pointer;
  rt_world_tick(world: Pointer): number;
  rt_world_epoch(world: Pointer): Pointer;
  rt_column(world: Pointer, record: number, field: number): Pointer;
  rt_column_declare(world: Pointer, record: number, field: number, written: Flag): void;
  rt_record_lend(world: Pointer, record: number, lent: Flag): void;
  rt_scratch_alloc(world: Pointer, bytes: number): Pointer;
  rt_state_alloc(world: Pointer, bytes: number): Pointer;
  rt_rows_list(rows: Pointer, out: Pointer): void;
  rt_diff_rows(
    column: Pointer,
    shadow: Pointer,
    type: number,
    length: number,
    firstRow: number,
    rowCount: number,
    changed: Pointer,
  ): void;

  rt_prng_next(prng: Pointer): number;
  rt_prng_float(prng: Pointer): number;
  rt_prng_up_to(prng: Pointer, max: number): number;

  rt_entity_create(world: Pointer, shard: number): number;
  rt_entities_create(world: Pointer, shard: number, count: number): ErrorCode;
  rt_entities_created(world: Pointer): Pointer;
  rt_entity_remove(world: Pointer, entity: number): ErrorCode;
  rt_entities_remove(world: Pointer, rows: Pointer): ErrorCode;
  rt_entity_alive(world: Pointer, entity: number): Flag;
  rt_entity_count(world: Pointer): number;
  rt_entity_handle(world: Pointer, entity: number): bigint;
  rt_entity_resolve(world: Pointer, handle: bigint): number;
  rt_entity_handle_word(world: Pointer, entity: number, high: number): number;
  rt_entity_resolve_words(world: Pointer, low: number, high: number): number;
  rt_entity_versions(world: Pointer): Pointer;

  rt_component_add(world: Pointer, entity: number, component: number): ErrorCode;
  rt_component_remove(world: Pointer, entity: number, component: number): Flag;
  rt_component_has(world: Pointer, entity: number, component: number): Flag;
  rt_component_add_all(world: Pointer, rows: Pointer, component: number): ErrorCode;
  rt_component_remove_all(world: Pointer, rows: Pointer, component: number): ErrorCode;
  rt_component_copy(world: Pointer, source: number, rows: Pointer, component: number): ErrorCode;
  rt_component_presence(world: Pointer, component: number): Pointer;
  rt_component_extent_rows(world: Pointer, component: number, shard: number): number;

  rt_filter_create(world: Pointer, terms: Pointer, includeCount: number, excludeCount: number): Pointer;
  rt_filter_rows(world: Pointer, filter: Pointer): Pointer;
  rt_filter_entities(world: Pointer, filter: Pointer): Pointer;
  rt_filter_revision(world: Pointer, filter: Pointer): number;
  rt_filter_matches(world: Pointer, filter: Pointer, entity: number): Flag;

  rt_reference_get(world: Pointer, record: number, field: number, row: number, element: number): number;
  rt_reference_set(
    world: Pointer,
    record: number,
    field: number,
    row: number,
    element: number,
    target: number,
  ): ErrorCode;
  rt_entity_retain(world: Pointer, entity: number): ErrorCode;
  rt_entity_release(world: Pointer, entity: number): ErrorCode;
  rt_entity_strong_count(world: Pointer, entity: number): number;
  rt_ownership_cycles(world: Pointer, out: Pointer): number;

  rt_relation_create(world: Pointer, component: number, field: number): Pointer;
  rt_relation_build(world: Pointer, relation: Pointer): void;

  rt_system_cursor_create(world: Pointer, component: number, fromNow: Flag): Pointer;
  rt_view_cursor_create(world: Pointer, component: number, fromNow: Flag): Pointer;
  rt_view_cursor_reset(world: Pointer, cursor: Pointer, fromNow: Flag): void;
  rt_cursor_read(world: Pointer, cursor: Pointer): Pointer;

  rt_input_sanitise(input: Pointer, payload: Pointer): void;
  rt_input_add(
    world: Pointer,
    tick: number,
    slot: number,
    type: number,
    seq: number,
    payload: Pointer,
    payloadBytes: number,
  ): ErrorCode;
  rt_input_remove(world: Pointer, tick: number, slot: number, type: number, seq: number): ErrorCode;
  rt_input_room(world: Pointer): number;
  rt_inputs_collect(world: Pointer, type: number): number;
  rt_inputs_on_tick(world: Pointer, tick: number): number;
  rt_inputs_found(world: Pointer): Pointer;
  rt_player_present(world: Pointer, slot: number): Flag;

  rt_signal_emit_identified(
    world: Pointer,
    type: number,
    payload: Pointer,
    payloadBytes: number,
    identityBytes: number,
  ): ErrorCode;
  rt_signal_next(world: Pointer): Pointer;
  rt_signals_backlogged(world: Pointer): Flag;
  rt_signals_mute_before(world: Pointer, tick: number): void;

  rt_world_start(world: Pointer): void;
  rt_tick_begin(world: Pointer, late: Flag): ErrorCode;
  rt_tick_retire(world: Pointer): void;
  rt_tick_end(world: Pointer): void;
  rt_tick_abort(world: Pointer): void;
  rt_rollback_target(world: Pointer): number;
  rt_roll_back(world: Pointer, tick: number): ErrorCode;
  rt_verify(world: Pointer, tick: number): ErrorCode;
  rt_verified_tick(world: Pointer): number;

  rt_plane_count(world: Pointer): number;
  rt_plane_describe(world: Pointer, plane: number): Pointer;
  rt_plane_data(world: Pointer, plane: number): Pointer;
  rt_plane_digest(world: Pointer, tick: number, plane: number): bigint;
  rt_history_holds(world: Pointer, tick: number): Flag;
  rt_history_bytes_touched(world: Pointer): number;
  rt_state_hash(world: Pointer, tick: number): bigint;
  rt_state_hash_to(world: Pointer, tick: number, out: Pointer): void;
  rt_state_buffer(world: Pointer): Pointer;
  rt_state_buffer_bytes(world: Pointer): number;
  rt_state_export(world: Pointer, tick: number): number;
  rt_state_load(world: Pointer, bytes: Pointer, byteCount: number, anyHeap: Flag): ErrorCode;
  rt_find_non_finite(world: Pointer): Pointer;
  rt_find_stray_write(world: Pointer): Pointer;
  rt_find_unsaved_write(world: Pointer, undeclared: Flag): Pointer;
}
