#include "input_log.h"

#include "history.h"
#include "world/description.h"
#include "world/values.h"

#include <retick/timeline.h>
#include <string.h>

static uint32_t entry_bytes(const rt_world_desc *desc) {
    uint32_t payload_bytes = 0;
    for (uint32_t type = 0; type < desc->input_count; type++) {
        payload_bytes = rt_max(payload_bytes, rt_record_bytes(&desc->inputs[type]));
    }
    return (uint32_t)sizeof(rt_log_entry) + ((payload_bytes + 3) & ~3U);
}

#define TABLES(X, desc)                                                         \
    X(entries, (uint64_t)(desc)->input_capacity *entry_bytes(desc))             \
    X(types, (desc)->input_count * sizeof(rt_input_type))                       \
    X(found, ((desc)->input_capacity + (desc)->max_players) * sizeof(rt_input)) \
    X(players, (uint64_t)(desc)->max_players *rt_player_row_bytes(desc))

uint64_t rt_input_log_bytes(const rt_world_desc *desc) {
    uint64_t total = rt_padded(sizeof(rt_input_log));
#define MEASURE(table, bytes) total += rt_padded(bytes);
    TABLES(MEASURE, desc)
    return total;
}

void rt_input_log_create(rt_world *world) {
    const rt_world_desc *desc = world->desc;
    rt_input_log *log = rt_scratch_alloc(world, sizeof *log);
#define ALLOCATE(table, bytes) log->table = rt_scratch_alloc(world, (uint32_t)(bytes));
    TABLES(ALLOCATE, desc)
    log->entry_bytes = entry_bytes(desc);
    log->wrong_tick = log->doubted_tick = UINT32_MAX;

    uint32_t held_offset = 1;
    for (uint32_t type = 0; type < desc->input_count; type++) {
        const bool held = desc->inputs[type].flags & RT_RECORD_HELD;
        log->types[type] = (rt_input_type){rt_record_bytes(&desc->inputs[type]), held ? held_offset : 0};
        if (held) held_offset += log->types[type].payload_bytes;
    }
    world->input_log = log;
}

/* Where the key is, or would go. */
static uint32_t search(const rt_input_log *log, const rt_log_entry *key) {
    uint32_t low = 0;
    for (uint32_t high = log->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (rt_log_entry_precedes(rt_input_log_at(log, middle), key)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool holds(const rt_input_log *log, uint32_t index, const rt_log_entry *key) {
    return index < log->count && !rt_log_entry_precedes(key, rt_input_log_at(log, index));
}

rt_run rt_input_log_find(const rt_input_log *log, uint32_t tick) {
    rt_run run = {search(log, &(rt_log_entry){.tick = tick}), 0};
    while (rt_run_end(run) < log->count && rt_input_log_at(log, rt_run_end(run))->tick == tick) run.count++;
    return run;
}

/* Moves the entries from one index on to another. */
static void shift(rt_input_log *log, uint32_t from, uint32_t to) {
    memmove(rt_input_log_at(log, to), rt_input_log_at(log, from),
            (size_t)(log->count - from) * log->entry_bytes);
    log->count = log->count - from + to;
}

void rt_input_log_drop_before(rt_input_log *log, uint32_t tick) {
    const uint32_t first_kept = search(log, &(rt_log_entry){.tick = tick});
    if (first_kept > 0) shift(log, first_kept, 0);
}

/* A held input may turn out to repeat what was predicted, so it only casts doubt on its tick. */
static void note_change(rt_world *world, const rt_log_entry *key) {
    rt_input_log *log = world->input_log;
    if (key->tick > *world->tick) return;
    /* Bots follow who is away, which the players plane does not show. */
    const bool in_plane = key->type >= RT_INPUT_JOIN ? !log->bots : rt_input_is_lasting(log, key->type);
    uint32_t *first = in_plane ? &log->doubted_tick : &log->wrong_tick;
    *first = rt_min(*first, key->tick);
}

static rt_error check_entry(const rt_world *world, uint32_t tick, uint32_t slot, uint32_t type) {
    const bool control = type >= RT_INPUT_JOIN && type <= RT_INPUT_LEAVE;
    if (tick > RT_MAX_TICK || (!control && type >= world->desc->input_count)) return RT_ERROR_BAD_INPUT;
    const bool from_server = slot == RT_SERVER_SLOT && !rt_input_is_lasting(world->input_log, type);
    if (slot >= world->desc->max_players && !from_server) return RT_ERROR_BAD_INPUT;
    if (world->stage == RT_IN_TICK) return RT_ERROR_INSIDE_TICK;
    return tick > world->history->oldest_tick ? RT_OK : RT_ERROR_INPUT_TOO_OLD;
}

rt_error rt_input_add(rt_world *world, uint32_t tick, uint32_t slot, uint32_t type, uint32_t seq,
                      const uint8_t *payload, uint32_t payload_bytes) {
    const rt_error error = check_entry(world, tick, slot, type);
    if (error != RT_OK) return error;
    rt_input_log *log = world->input_log;
    if (payload_bytes != (type >= RT_INPUT_JOIN ? 0 : log->types[type].payload_bytes))
        return RT_ERROR_BAD_INPUT;
    uint8_t sanitised[RT_MAX_PAYLOAD_BYTES];
    if (payload_bytes > 0) {
        memcpy(sanitised, payload, payload_bytes);
        rt_input_sanitise(&world->desc->inputs[type], sanitised);
    }

    const rt_log_entry key = {tick, (uint16_t)slot, (uint16_t)type, seq};
    const uint32_t index = search(log, &key);
    rt_log_entry *entry = rt_input_log_at(log, index);
    if (!holds(log, index, &key)) {
        if (rt_input_room(world) == 0) return RT_ERROR_INPUT_LOG_FULL;
        shift(log, index, index + 1);
    } else if (payload_bytes == 0 || rt_bytes_equal(entry->payload, sanitised, payload_bytes)) {
        return RT_OK;
    }
    *entry = key;
    memcpy(entry->payload, sanitised, payload_bytes);
    note_change(world, &key);
    return RT_OK;
}

rt_error rt_input_remove(rt_world *world, uint32_t tick, uint32_t slot, uint32_t type, uint32_t seq) {
    const rt_error error = check_entry(world, tick, slot, type);
    if (error != RT_OK) return error;
    const rt_log_entry key = {tick, (uint16_t)slot, (uint16_t)type, seq};
    const uint32_t index = search(world->input_log, &key);
    if (!holds(world->input_log, index, &key)) return RT_OK;
    shift(world->input_log, index + 1, index);
    note_change(world, &key);
    return RT_OK;
}

uint32_t rt_input_room(const rt_world *world) {
    return world->desc->input_capacity - world->input_log->count;
}
