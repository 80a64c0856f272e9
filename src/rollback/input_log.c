#include "input_log.h"

#include "history.h"
#include "world/description.h"
#include "world/values.h"

#include <retick/timeline.h>
#include <string.h>

/* What the payloads may take beyond `RT_MAX_PAYLOAD_BYTES` for each entry. */
enum { LARGE_PAYLOADS_BYTES = 64 << 20 };

static uint32_t largest_payload(const rt_world_desc *desc) {
    uint32_t bytes = 0;
    for (uint32_t type = 0; type < desc->input_count; type++) {
        bytes = rt_max(bytes, rt_record_bytes(&desc->inputs[type]));
    }
    return bytes;
}

static uint32_t payload_capacity(const rt_world_desc *desc) {
    const uint64_t all_largest = (uint64_t)desc->input_capacity * largest_payload(desc);
    const uint32_t most = desc->input_capacity * RT_MAX_PAYLOAD_BYTES + LARGE_PAYLOADS_BYTES;
    return all_largest < most ? (uint32_t)all_largest : most;
}

/* A search may find the whole log, or a held value for each player, and all that bots have sent. */
static uint64_t most_found(const rt_world_desc *desc) {
    return desc->input_capacity + desc->max_players + RT_MAX_BOT_BYTES / sizeof(rt_bot_input);
}

#define TABLES(X, desc)                                       \
    X(entries, (desc)->input_capacity * sizeof(rt_log_entry)) \
    X(payloads, payload_capacity(desc))                       \
    X(incoming, largest_payload(desc))                        \
    X(types, (desc)->input_count * sizeof(rt_input_type))     \
    X(found, most_found(desc) * sizeof(rt_input))             \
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
    log->payload_capacity = payload_capacity(desc);
    log->wrong_tick = log->doubted_tick = UINT32_MAX;

    uint32_t held_offset = 1;
    for (uint32_t type = 0; type < desc->input_count; type++) {
        const bool held = desc->inputs[type].flags & RT_RECORD_HELD;
        log->types[type] = (rt_input_type){rt_record_bytes(&desc->inputs[type]), held ? held_offset : 0};
        if (held) held_offset += log->types[type].whole_bytes;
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

static uint32_t payload_start(const rt_input_log *log, uint32_t index) {
    return index < log->count ? log->entries[index].payload_at : log->payload_bytes;
}

/* Moves the entries from one index on to another, and their payloads to `payload_to`. */
static void shift(rt_input_log *log, uint32_t from, uint32_t to, uint32_t payload_to) {
    const uint32_t payload_from = payload_start(log, from);
    memmove(log->payloads + payload_to, log->payloads + payload_from, log->payload_bytes - payload_from);
    memmove(log->entries + to, log->entries + from, (log->count - from) * sizeof *log->entries);
    log->count = log->count - from + to;
    log->payload_bytes = log->payload_bytes - payload_from + payload_to;
    for (uint32_t i = to; i < log->count; i++) {
        log->entries[i].payload_at = log->entries[i].payload_at - payload_from + payload_to;
    }
}

void rt_input_log_drop_before(rt_input_log *log, uint32_t tick) {
    const uint32_t first_kept = search(log, &(rt_log_entry){.tick = tick});
    if (first_kept > 0) shift(log, first_kept, 0, 0);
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
    const bool control = type >= RT_INPUT_JOIN;
    if (payload_bytes > (control ? 0 : log->types[type].whole_bytes)) return RT_ERROR_BAD_INPUT;
    if (payload_bytes > 0) memcpy(log->incoming, payload, payload_bytes);
    if (!control && !rt_input_sanitise(&world->desc->inputs[type], log->incoming, payload_bytes))
        return RT_ERROR_BAD_INPUT;

    rt_log_entry key = {tick, (uint16_t)slot, (uint16_t)type, seq, 0, payload_bytes};
    const uint32_t index = search(log, &key);
    const bool replaces = holds(log, index, &key);
    const uint32_t old_bytes = replaces ? log->entries[index].payload_bytes : 0;
    key.payload_at = payload_start(log, index);
    uint8_t *place = rt_input_log_payload(log, &key);
    if (replaces && old_bytes == payload_bytes && rt_bytes_equal(place, log->incoming, payload_bytes))
        return RT_OK;
    if ((!replaces && rt_input_room(world) == 0) ||
        log->payload_bytes - old_bytes + payload_bytes > log->payload_capacity)
        return RT_ERROR_INPUT_LOG_FULL;
    shift(log, index + replaces, index + 1, key.payload_at + payload_bytes);
    log->entries[index] = key;
    memcpy(place, log->incoming, payload_bytes);
    note_change(world, &key);
    return RT_OK;
}

rt_error rt_input_remove(rt_world *world, uint32_t tick, uint32_t slot, uint32_t type, uint32_t seq) {
    const rt_error error = check_entry(world, tick, slot, type);
    if (error != RT_OK) return error;
    const rt_log_entry key = {.tick = tick, .slot = (uint16_t)slot, .type = (uint16_t)type, .seq = seq};
    const uint32_t index = search(world->input_log, &key);
    if (!holds(world->input_log, index, &key)) return RT_OK;
    shift(world->input_log, index + 1, index, payload_start(world->input_log, index));
    note_change(world, &key);
    return RT_OK;
}

uint32_t rt_input_room(const rt_world *world) {
    return world->desc->input_capacity - world->input_log->count;
}
