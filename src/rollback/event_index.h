#ifndef RETICK_ROLLBACK_EVENT_INDEX_H
#define RETICK_ROLLBACK_EVENT_INDEX_H

/* Events that wait to be emitted again, by tick, type and payload. Equal ones are claimed in their order. */

#include "ledger.h"

typedef enum rt_likeness { RT_SAME_PAYLOAD, RT_SAME_IDENTITY } rt_likeness;

typedef struct rt_indexed_event {
    const rt_event *event;
    uint32_t next_equal; /* These links count from 1, so that 0 is none. */
    /* Kept by the first of equal events. */
    uint32_t first_unclaimed, last_equal;
    bool claimed;
} rt_indexed_event;

typedef struct rt_event_index {
    const rt_world_desc *desc;
    rt_likeness likeness;
    rt_indexed_event *events;
    uint32_t *slots;
    uint32_t event_count, slot_count;
} rt_event_index;

uint64_t rt_event_index_bytes(uint64_t queue_bytes);
rt_event_index *rt_event_index_create(rt_world *world, uint32_t queue_bytes);

/* Indexes the events from the head of the queue up to the offset `end`. */
void rt_event_index_build(rt_event_index *index, const rt_event_queue *queue, uint32_t end,
                          rt_likeness likeness);

/* The earliest unclaimed event like this one and at most `reach_ticks` from it, or NULL. */
const rt_event *rt_event_index_claim(rt_event_index *index, const rt_event *event, uint32_t reach_ticks);

#endif
