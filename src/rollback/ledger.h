#ifndef RETICK_ROLLBACK_LEDGER_H
#define RETICK_ROLLBACK_LEDGER_H

/*
 * Events live in `current`, in tick order, until they are delivered as verified. A rollback moves those after
 * its tick to `doubted`. Re-simulation brings back each that is emitted again just as it was, and the rest
 * are `missing`. Before a delivery, a new event takes the place of a missing one with its identity on a tick
 * nearby. One that no new event can reach any more is `cancelled`.
 */

#include "world/arena.h"

#include <retick/signals.h>

/* Events end to end, from `head` to `end`. */
typedef struct rt_event_queue {
    uint8_t *bytes;
    uint32_t head, end;
} rt_event_queue;

typedef struct rt_ledger {
    rt_event_queue current, doubted, missing, cancelled;
    /* Offsets in `current`: where the unverified start, the possibly unpredicted, and this tick's. */
    uint32_t unverified_at, unpredicted_at, tick_at;
    uint32_t doubted_tick_end; /* The offset in `doubted` after this tick's events. */
    uint32_t next_id;
    uint32_t first_audible_tick;
    bool late;
    bool unsettled; /* Whether time has moved since the missing events were looked for. */
    struct rt_event_index *index;
} rt_ledger;

static inline uint32_t rt_event_bytes(uint32_t payload_bytes) {
    return (uint32_t)sizeof(rt_event) + ((payload_bytes + 3) & ~3U);
}

static inline rt_event *rt_event_at(const rt_event_queue *queue, uint32_t offset) {
    return (rt_event *)(queue->bytes + offset);
}

static inline uint32_t rt_event_after(const rt_event_queue *queue, uint32_t offset) {
    return offset + rt_event_bytes(rt_event_at(queue, offset)->payload_bytes);
}

/* The room in each of the four queues. */
uint64_t rt_event_queue_bytes(const rt_world_desc *desc);

uint64_t rt_ledger_bytes(const rt_world_desc *desc);
void rt_ledger_create(rt_world *world);

void rt_ledger_begin_tick(rt_ledger *ledger, uint32_t tick, bool late);
void rt_ledger_end_tick(rt_ledger *ledger);
void rt_ledger_abort_tick(rt_ledger *ledger);
void rt_ledger_roll_back(rt_ledger *ledger, uint32_t tick);
void rt_ledger_verify(rt_ledger *ledger, uint32_t tick);

/* Cancels every event that is not verified. */
void rt_ledger_abandon(rt_ledger *ledger);

#endif
