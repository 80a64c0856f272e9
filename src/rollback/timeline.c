#include "timeline.h"

#include "history.h"
#include "invariants/validate.h"
#include "ledger.h"
#include "players.h"
#include "world/entities.h"
#include "world/lists.h"
#include "world/tracking.h"

/* Loads, snapshots and deltas all end in one of this file's functions, and so are validated too. */
static void validate(rt_world *world) {
    RT_VALIDATE(rt_validate_world, world);
    RT_VALIDATE(rt_validate_history, world);
    RT_VALIDATE(rt_validate_ledger, world);
    RT_VALIDATE(rt_validate_input_log, world);
}

static void validate_saved(rt_world *world) {
    validate(world);
    RT_VALIDATE(rt_validate_saved, world);
}

static void cross_boundary(rt_world *world) {
    validate(world);
    rt_entities_retire(world);
    rt_entities_recycle(world);
    rt_lists_pack(world);
    rt_groups_trim(world);
    rt_trackers_stamp(world);
    world->stage = RT_BETWEEN_TICKS;
}

void rt_world_start(rt_world *world) {
    if (world->stage != RT_IN_SETUP) return;
    cross_boundary(world);
    rt_history_start(world);
    rt_ledger_verify(world->ledger, *world->tick);
    validate_saved(world);
}

rt_error rt_tick_begin(rt_world *world, bool late) {
    if (world->stage != RT_BETWEEN_TICKS) return RT_ERROR_INSIDE_TICK;
    const uint32_t tick = *world->tick + 1;
    if (tick - rt_verified_tick(world) > world->desc->window_ticks || tick > RT_MAX_TICK)
        return RT_ERROR_WINDOW_FULL;
    *world->tick = tick;
    world->stage = RT_IN_TICK;
    if (rt_players_apply(world, world->live[RT_PLAYERS_PLANE], tick))
        world->planes[RT_PLAYERS_PLANE].written = true;
    rt_ledger_begin_tick(world->ledger, tick, late);
    return RT_OK;
}

void rt_tick_retire(rt_world *world) {
    rt_entities_retire(world);
}

void rt_tick_end(rt_world *world) {
    if (world->stage != RT_IN_TICK) return;
    cross_boundary(world);
    rt_history_save(world);
    rt_ledger_end_tick(world->ledger);
    validate_saved(world);
}

void rt_timeline_restore(rt_world *world, uint32_t tick) {
    RT_ASSERT(rt_history_holds(world, tick));
    rt_history_restore(world, tick);
    rt_lists_forget(world);
    rt_entities_reset(world);
    rt_trackers_reset(world);
    validate(world);
}

void rt_tick_abort(rt_world *world) {
    if (world->stage != RT_IN_TICK) return;
    /* The failure may be a write that no system declared, which has to be undone too. */
    for (uint32_t plane = 0; plane < world->first_layer_plane; plane++) world->planes[plane].written = true;
    rt_ledger_abort_tick(world->ledger);
    world->stage = RT_BETWEEN_TICKS;
    rt_timeline_restore(world, world->history->newest_tick);
}

uint32_t rt_rollback_target(rt_world *world) {
    rt_input_log *log = world->input_log;
    const uint32_t newest = world->history->newest_tick;
    for (uint32_t tick = log->doubted_tick; tick <= newest && tick < log->wrong_tick; tick++) {
        if (!rt_players_as_predicted(world, tick)) log->wrong_tick = tick;
    }
    log->doubted_tick = UINT32_MAX;
    return rt_min(newest, log->wrong_tick - 1);
}

rt_error rt_roll_back(rt_world *world, uint32_t tick) {
    if (world->stage == RT_IN_TICK) return RT_ERROR_INSIDE_TICK;
    if (!rt_history_holds(world, tick)) return RT_ERROR_NOT_IN_HISTORY;
    if (tick <= rt_rollback_target(world)) world->input_log->wrong_tick = UINT32_MAX;
    rt_ledger_roll_back(world->ledger, tick);
    rt_timeline_restore(world, tick);
    return RT_OK;
}

rt_error rt_verify(rt_world *world, uint32_t tick) {
    if (!rt_history_holds(world, tick) || tick > rt_rollback_target(world)) return RT_ERROR_NOT_IN_HISTORY;
    rt_history_drop_before(world, tick);
    rt_input_log_drop_before(world->input_log, tick);
    rt_ledger_verify(world->ledger, tick);
    validate(world);
    return RT_OK;
}

uint32_t rt_verified_tick(const rt_world *world) {
    return world->history->oldest_tick;
}

void rt_timeline_restart(rt_world *world) {
    RT_ASSERT(world->stage == RT_BETWEEN_TICKS);
    rt_lists_pack(world);
    rt_history_clear(world);
    rt_history_start(world);
    rt_entities_reset(world);
    rt_trackers_reset(world);
    rt_ledger_abandon(world->ledger);
    rt_signals_mute_before(world, 0);
    rt_input_log *log = world->input_log;
    log->count = 0;
    log->wrong_tick = log->doubted_tick = UINT32_MAX;
    validate_saved(world);
}
