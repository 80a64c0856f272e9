#include "input_log.h"
#include "invariants/assert.h"

#include <string.h>

enum { ANY_TYPE = RT_INPUT_LEAVE + 1 };

static uint32_t collect_logged(const rt_input_log *log, uint32_t tick, uint32_t type) {
    const rt_run entries = rt_input_log_find(log, tick);
    uint32_t count = 0;
    for (uint32_t i = entries.first; i < rt_run_end(entries); i++) {
        const rt_log_entry *entry = rt_input_log_at(log, i);
        if (type != ANY_TYPE && entry->type != type) continue;
        log->found[count++] = (rt_input){tick,
                                         entry->slot,
                                         entry->type,
                                         entry->seq,
                                         rt_input_log_payload(log, entry),
                                         entry->payload_bytes};
    }
    return count;
}

static rt_input held_input(const rt_world *world, uint32_t type, uint32_t slot) {
    const rt_input_type *about = &world->input_log->types[type];
    const uint8_t *payload = rt_cell(world, RT_PLAYERS_PLANE, slot) + about->held_offset;
    return (rt_input){*world->tick, slot, type, 0, payload, about->whole_bytes};
}

static uint32_t collect_players(const rt_world *world, uint32_t type) {
    const rt_input_log *log = world->input_log;
    if (!rt_input_is_lasting(log, type)) return collect_logged(log, *world->tick, type);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < world->desc->max_players; slot++) {
        if (rt_player_present(world, slot)) log->found[count++] = held_input(world, type, slot);
    }
    return count;
}

void rt_inputs_supply(rt_world *world, const rt_bot_input *first, uint32_t bytes) {
    rt_input_log *log = world->input_log;
    RT_ASSERT(bytes <= RT_MAX_BOT_BYTES);
    log->bots = (const uint8_t *)first;
    log->bot_bytes = bytes;
    log->bot_tick = *world->tick;
}

uint32_t rt_inputs_collect(rt_world *world, uint32_t type) {
    const rt_input_log *log = world->input_log;
    if (type >= world->desc->input_count) return 0;
    uint32_t count = collect_players(world, type);
    if (log->bot_tick != *world->tick) return count;
    for (uint32_t at = 0; at < log->bot_bytes;) {
        const rt_bot_input *bot = (const void *)(log->bots + at);
        at += (uint32_t)sizeof *bot + ((bot->payload_bytes + 3U) & ~3U);
        if (bot->type != type) continue;
        rt_input *place = log->found + count;
        while (place > log->found && place[-1].slot > bot->slot) place--;
        /* A bot's held value stands in for that of the player who is away. */
        if (rt_input_is_lasting(log, type) && rt_player_present(world, bot->slot)) {
            place--;
        } else {
            memmove(place + 1, place, (size_t)(log->found + count++ - place) * sizeof *place);
        }
        *place =
            (rt_input){log->bot_tick, bot->slot, type, 0, (const uint8_t *)(bot + 1), bot->payload_bytes};
    }
    return count;
}

uint32_t rt_inputs_on_tick(rt_world *world, uint32_t tick) {
    return collect_logged(world->input_log, tick, ANY_TYPE);
}

const rt_input *rt_inputs_found(const rt_world *world) {
    return world->input_log->found;
}
