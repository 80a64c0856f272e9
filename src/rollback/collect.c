#include "input_log.h"

enum { ANY_TYPE = RT_INPUT_LEAVE + 1 };

static uint32_t collect_logged(const rt_input_log *log, uint32_t tick, uint32_t type) {
    const rt_run entries = rt_input_log_find(log, tick);
    uint32_t count = 0;
    for (uint32_t i = entries.first; i < rt_run_end(entries); i++) {
        const rt_log_entry *entry = rt_input_log_at(log, i);
        if (type != ANY_TYPE && entry->type != type) continue;
        log->found[count++] = (rt_input){tick, entry->slot, entry->type, entry->seq, entry->payload};
    }
    return count;
}

static rt_input held_input(const rt_world *world, uint32_t type, uint32_t slot) {
    const uint8_t *payload =
        rt_cell(world, RT_PLAYERS_PLANE, slot) + world->input_log->types[type].held_offset;
    return (rt_input){*world->tick, slot, type, 0, payload};
}

uint32_t rt_inputs_collect(rt_world *world, uint32_t type) {
    const rt_input_log *log = world->input_log;
    if (type >= world->desc->input_count) return 0;
    if (!rt_input_is_lasting(log, type)) return collect_logged(log, *world->tick, type);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < world->desc->max_players; slot++) {
        if (rt_player_present(world, slot)) log->found[count++] = held_input(world, type, slot);
    }
    return count;
}

uint32_t rt_inputs_on_tick(rt_world *world, uint32_t tick) {
    return collect_logged(world->input_log, tick, ANY_TYPE);
}

const rt_input *rt_inputs_found(const rt_world *world) {
    return world->input_log->found;
}
