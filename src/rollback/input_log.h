#ifndef RETICK_ROLLBACK_INPUT_LOG_H
#define RETICK_ROLLBACK_INPUT_LOG_H

#include "world/arena.h"

#include <retick/inputs.h>

typedef struct rt_log_entry {
    uint32_t tick;
    uint16_t slot, type;
    uint32_t seq;
    uint32_t payload_at, payload_bytes;
} rt_log_entry;

static inline bool rt_log_entry_precedes(const rt_log_entry *a, const rt_log_entry *b) {
    if (a->tick != b->tick) return a->tick < b->tick;
    if (a->slot != b->slot) return a->slot < b->slot;
    return a->type != b->type ? a->type < b->type : a->seq < b->seq;
}

typedef struct rt_input_type {
    uint32_t whole_bytes;
    uint32_t held_offset; /* Within a row of the players plane; 0 for a type that is not held. */
} rt_input_type;

typedef struct rt_input_log {
    rt_log_entry *entries; /* Sorted. */
    uint8_t *payloads;     /* In the same order, with no gaps. */
    uint32_t count, payload_bytes, payload_capacity;
    uint8_t *incoming; /* Room for one payload. */
    rt_input_type *types;
    rt_input *found;
    uint8_t *players;    /* Room for a players plane. */
    const uint8_t *bots; /* What `rt_inputs_supply` was last given, and on which tick. */
    uint32_t bot_bytes, bot_tick;
    /* The first simulated tick that is now wrong, and the first that may be; `UINT32_MAX` for none. */
    uint32_t wrong_tick, doubted_tick;
} rt_input_log;

uint64_t rt_input_log_bytes(const rt_world_desc *desc);
void rt_input_log_create(rt_world *world);

/* The entries on a tick, as a run of indices. */
rt_run rt_input_log_find(const rt_input_log *log, uint32_t tick);

static inline rt_log_entry *rt_input_log_at(const rt_input_log *log, uint32_t index) {
    return &log->entries[index];
}

static inline uint8_t *rt_input_log_payload(const rt_input_log *log, const rt_log_entry *entry) {
    return log->payloads + entry->payload_at;
}

/* Whether an entry's only effect is on the players plane. */
static inline bool rt_input_is_lasting(const rt_input_log *log, uint32_t type) {
    return type >= RT_INPUT_JOIN || log->types[type].held_offset != 0;
}

void rt_input_log_drop_before(rt_input_log *log, uint32_t tick);

#endif
