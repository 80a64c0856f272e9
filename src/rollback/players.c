#include "players.h"

#include "history.h"
#include "world/values.h"

#include <string.h>

static uint8_t *row_of(const rt_world *world, uint8_t *players, uint32_t slot) {
    return players + (size_t)slot * world->planes[RT_PLAYERS_PLANE].row_bytes;
}

static void apply_entry(const rt_world *world, uint8_t *row, const rt_log_entry *entry) {
    if (entry->type == RT_INPUT_RELEASE || entry->type == RT_INPUT_LEAVE) {
        memset(row + 1, 0, world->planes[RT_PLAYERS_PLANE].row_bytes - 1);
        if (entry->type == RT_INPUT_LEAVE) row[0] = false;
    } else if (entry->type != RT_INPUT_JOIN && row[0]) {
        const rt_input_type *type = &world->input_log->types[entry->type];
        const uint8_t *payload = rt_input_log_payload(world->input_log, entry);
        uint8_t *held = row + type->held_offset;
        if (entry->payload_bytes == type->whole_bytes) {
            memcpy(held, payload, type->whole_bytes);
        } else {
            rt_input_expand(&world->desc->inputs[entry->type], payload, entry->payload_bytes, held);
        }
    }
}

bool rt_players_apply(const rt_world *world, uint8_t *players, uint32_t tick) {
    const rt_input_log *log = world->input_log;
    const rt_run entries = rt_input_log_find(log, tick);
    for (uint32_t i = entries.first; i < rt_run_end(entries); i++) {
        const rt_log_entry *entry = rt_input_log_at(log, i);
        if (entry->type == RT_INPUT_JOIN) row_of(world, players, entry->slot)[0] = true;
    }
    bool any = false;
    for (uint32_t i = entries.first; i < rt_run_end(entries); i++) {
        const rt_log_entry *entry = rt_input_log_at(log, i);
        if (!rt_input_is_lasting(log, entry->type)) continue;
        apply_entry(world, row_of(world, players, entry->slot), entry);
        any = true;
    }
    return any;
}

bool rt_players_as_predicted(const rt_world *world, uint32_t tick) {
    const uint32_t bytes = rt_plane_capacity(world, RT_PLAYERS_PLANE);
    uint8_t *players = world->input_log->players;
    memcpy(players, rt_history_image(world, tick - 1)[RT_PLAYERS_PLANE], bytes);
    rt_players_apply(world, players, tick);
    return rt_bytes_equal(players, rt_history_image(world, tick)[RT_PLAYERS_PLANE], bytes);
}

static bool all_zero(const uint8_t *bytes, uint32_t count) {
    return count == 0 || (bytes[0] == 0 && rt_bytes_equal(bytes, bytes + 1, count - 1));
}

static bool held_valid(const rt_world *world, const uint8_t *row, uint32_t type) {
    const rt_input_type *about = &world->input_log->types[type];
    const uint8_t *held = row + about->held_offset;
    /* Zero is the value at rest, even where the range excludes it. */
    if (about->held_offset == 0 || all_zero(held, about->whole_bytes)) return true;
    uint8_t sanitised[RT_MAX_PAYLOAD_BYTES];
    memcpy(sanitised, held, about->whole_bytes);
    rt_input_sanitise(&world->desc->inputs[type], sanitised, about->whole_bytes);
    return rt_bytes_equal(sanitised, held, about->whole_bytes);
}

bool rt_players_valid(const rt_world *world) {
    for (uint32_t slot = 0; slot < world->desc->max_players; slot++) {
        const uint8_t *row = rt_cell(world, RT_PLAYERS_PLANE, slot);
        if (row[0] > 1) return false;
        for (uint32_t type = 0; type < world->desc->input_count; type++) {
            if (!held_valid(world, row, type)) return false;
        }
    }
    return true;
}

bool rt_player_present(const rt_world *world, uint32_t slot) {
    return slot < world->desc->max_players && *rt_cell(world, RT_PLAYERS_PLANE, slot) != 0;
}
