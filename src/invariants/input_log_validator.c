#include "rollback/history.h"
#include "rollback/input_log.h"
#include "validate.h"

static void validate_entry(const rt_world *world, const rt_log_entry *entry) {
    RT_ASSERT(entry->tick >= world->history->oldest_tick);
    RT_ASSERT(entry->type < world->desc->input_count || entry->type >= RT_INPUT_JOIN);
    /* A lasting entry is written to its slot's row of the players plane. */
    RT_ASSERT(entry->slot < world->desc->max_players ||
              (entry->slot == RT_SERVER_SLOT && !rt_input_is_lasting(world->input_log, entry->type)));
}

void rt_validate_input_log(const rt_world *world) {
    const rt_input_log *log = world->input_log;
    RT_ASSERT(log->count <= world->desc->input_capacity);
    uint32_t payload_at = 0;
    for (uint32_t i = 0; i < log->count; i++) {
        RT_ASSERT(log->entries[i].payload_at == payload_at);
        payload_at += log->entries[i].payload_bytes;
        validate_entry(world, rt_input_log_at(log, i));
        RT_ASSERT(i == 0 || rt_log_entry_precedes(rt_input_log_at(log, i - 1), rt_input_log_at(log, i)));
    }
    RT_ASSERT(payload_at == log->payload_bytes && payload_at <= log->payload_capacity);
    /* Or a rollback would go to a tick that history has dropped. */
    RT_ASSERT(log->wrong_tick > world->history->oldest_tick);
    RT_ASSERT(log->doubted_tick > world->history->oldest_tick);
}
