/** `retick/replication.h` and `retick/snapshot.h`. */
export interface ReplicationExports {
  rt_replicator_create(world: number, desc: number): number;
  rt_entity_owner(replicator: number, entity: number): number;
  rt_client_may_write(replicator: number, slot: number, plane: number, row: number): number;
  rt_event_route(
    world: number,
    entity: number,
    signal: number,
    route: number,
    slot: number,
    reliable: number,
    payload: number,
    payloadBytes: number,
  ): number;
  rt_baseline_create(replicator: number): number;
  rt_baseline_reset(baseline: number, slot: number, heardTick: number): void;
  rt_baseline_observe(baseline: number, relevant: number, reliableOnly: number): number;
  rt_delta_begin(baseline: number, out: number, capacity: number): number;
  rt_delta_next_opaque(baseline: number): number;
  rt_delta_put_opaque(baseline: number, bytes: number): number;
  rt_delta_end(baseline: number): number;
  rt_delta_check(replicator: number, bytes: number, byteCount: number): number;
  rt_delta_next_item(replicator: number): number;
  rt_delta_apply(replicator: number): number;
  rt_snapshot_capture(
    replicator: number,
    tick: number,
    relevant: number,
    viewer: number,
    out: number,
    capacity: number,
  ): number;
  rt_snapshot_check(replicator: number, bytes: number, byteCount: number, plan: number): number;
  rt_snapshot_restore(replicator: number, bytes: number, byteCount: number, plan: number): number;
}
