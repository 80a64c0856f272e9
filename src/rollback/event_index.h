#ifndef RETICK_ROLLBACK_EVENT_INDEX_H
#define RETICK_ROLLBACK_EVENT_INDEX_H

/* The doubted events of one tick, by type and payload. Equal ones are claimed in the order they were emitted.
 */

#include "ledger.h"

typedef struct rt_indexed_event {
    const rt_event *event;
    uint32_t next_equal; /* These links count from 1, so that 0 is none. */
    /* Kept by the first of equal events. */
    uint32_t first_unclaimed, last_equal;
    bool claimed;
} rt_indexed_event;

typedef struct rt_event_index {
    rt_indexed_event *events;
    uint32_t *slots;
    uint32_t event_count, slot_count;
    uint32_t end; /* The offset in the queue after the indexed events. */
} rt_event_index;

uint64_t rt_event_index_bytes(const rt_world_desc *desc);
rt_event_index *rt_event_index_create(rt_world *world);

/* Indexes the events at the head of the queue that are on the tick. */
void rt_event_index_build(rt_event_index *index, const rt_event_queue *queue, uint32_t tick);

/* The first unclaimed event equal to this one, or NULL. */
const rt_event *rt_event_index_claim(rt_event_index *index, const rt_event *event);

#endif
