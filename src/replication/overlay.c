#include "placement.h"
#include "rollback/history.h"
#include "rollback/input_log.h"
#include "rollback/ledger.h"
#include "rollback/players.h"
#include "rollback/timeline.h"

#include <retick/overlay.h>

void rt_overlay_lift(rt_world *world) {
    if (world->stage == RT_IN_TICK) {
        rt_ledger_abort_tick(world->ledger);
        rt_input_log_drop_before(world->input_log, *world->tick + 1);
        world->stage = RT_BETWEEN_TICKS;
    }
    /* No save has looked for the writes that a system did not declare. */
    for (uint32_t plane = 0; plane < world->first_layer_plane; plane++)
        world->planes[plane].written |= world->planes[plane].lent;
    rt_timeline_restore(world, world->history->newest_tick);
}

void rt_overlay_open(rt_replicator *replicator) {
    rt_placement_begin(replicator);
}

void rt_overlay_close(rt_replicator *replicator) {
    rt_placement_end(replicator);
}

int32_t rt_overlay_spawn(rt_replicator *replicator, uint32_t row, uint32_t version) {
    rt_world *world = replicator->world;
    int32_t entity = (int32_t)row;
    if (rt_row_alive(world, entity)) {
        entity = rt_entity_create(world, rt_shard_of(world, row));
    } else {
        rt_placement_create(replicator, row);
    }
    if (entity < 0) return RT_NO_ENTITY;
    world->versions[entity] = version;
    return entity;
}

void rt_overlay_evict(rt_replicator *replicator, uint32_t row) {
    rt_placement_evict(replicator, row);
}

bool rt_overlay_reset_list(rt_list *list, uint32_t row, uint32_t length) {
    return rt_list_reset(list, row, length) == RT_OK;
}

void rt_overlay_touch(rt_world *world, uint32_t plane) {
    world->planes[plane].written = true;
}

void rt_overlay_begin_tick(rt_world *world, uint32_t tick) {
    *world->tick = tick;
    world->stage = RT_IN_TICK;
    rt_players_apply(world, world->live[RT_PLAYERS_PLANE], tick);
    world->planes[RT_TICK_PLANE].written = world->planes[RT_PLAYERS_PLANE].written = true;
    rt_ledger_begin_tick(world->ledger, tick, false);
}

const rt_event *rt_overlay_next_event(const rt_world *world, const rt_event *previous) {
    const rt_event_queue *events = &world->ledger->current;
    const uint32_t at = previous == NULL
                            ? world->ledger->tick_at
                            : rt_event_after(events, (uint32_t)((const uint8_t *)previous - events->bytes));
    return at < events->end ? rt_event_at(events, at) : NULL;
}

int32_t rt_next_owned(const rt_replicator *replicator, int32_t slot, uint32_t row) {
    const rt_world *world = replicator->world;
    if (replicator->desc->owner_plane == 0) return RT_NO_ENTITY;
    const uint32_t group = world->planes[replicator->desc->owner_plane].group;
    const uint32_t end = rt_group_end_row(world, world->live, group);
    for (; row < end && (row = rt_bits_find(world->groups[group].members, row, end, true)) < end; row++) {
        if (rt_entity_owner(replicator, (int32_t)row) == slot) return (int32_t)row;
    }
    return RT_NO_ENTITY;
}
