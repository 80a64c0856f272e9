#include "event_index.h"

#include "hash.h"
#include "world/values.h"

#include <string.h>

static uint32_t max_events(const rt_world_desc *desc) {
    return desc->signal_bytes_per_tick / rt_event_bytes(0);
}

/* At most half full, so that probes stay short. */
static uint32_t slots_for(uint32_t event_count) {
    return 2 * event_count;
}

uint64_t rt_event_index_bytes(const rt_world_desc *desc) {
    return rt_padded(sizeof(rt_event_index)) + rt_padded(max_events(desc) * sizeof(rt_indexed_event)) +
           rt_padded(slots_for(max_events(desc)) * sizeof(uint32_t));
}

rt_event_index *rt_event_index_create(rt_world *world) {
    rt_event_index *index = rt_scratch_alloc(world, sizeof *index);
    index->events = rt_scratch_alloc(world, max_events(world->desc) * (uint32_t)sizeof *index->events);
    index->slots =
        rt_scratch_alloc(world, slots_for(max_events(world->desc)) * (uint32_t)sizeof *index->slots);
    return index;
}

static bool events_equal(const rt_event *a, const rt_event *b) {
    return a->type == b->type && a->payload_bytes == b->payload_bytes &&
           rt_bytes_equal(a->payload, b->payload, a->payload_bytes);
}

/* The slot of the first event equal to this one, or the empty slot where it belongs. */
static uint32_t *find_slot(const rt_event_index *index, const rt_event *event) {
    const uint32_t hash =
        (uint32_t)rt_hash_bytes(event->payload, event->payload_bytes) + event->type * 0x9e3779b9U;
    uint32_t slot = hash % index->slot_count;
    while (index->slots[slot] != 0 && !events_equal(index->events[index->slots[slot] - 1].event, event)) {
        slot = (slot + 1) % index->slot_count;
    }
    return &index->slots[slot];
}

static void link_event(rt_event_index *index, uint32_t link) {
    rt_indexed_event *indexed = &index->events[link - 1];
    uint32_t *slot = find_slot(index, indexed->event);
    if (*slot == 0) {
        *slot = indexed->first_unclaimed = indexed->last_equal = link;
        return;
    }
    rt_indexed_event *first = &index->events[*slot - 1];
    index->events[first->last_equal - 1].next_equal = link;
    first->last_equal = link;
}

void rt_event_index_build(rt_event_index *index, const rt_event_queue *queue, uint32_t tick) {
    index->event_count = 0;
    index->end = queue->head;
    for (; index->end < queue->end && rt_event_at(queue, index->end)->tick == tick;
         index->end = rt_event_after(queue, index->end)) {
        index->events[index->event_count++] = (rt_indexed_event){.event = rt_event_at(queue, index->end)};
    }
    if (index->event_count == 0) return;
    index->slot_count = slots_for(index->event_count);
    memset(index->slots, 0, index->slot_count * sizeof *index->slots);
    for (uint32_t link = 1; link <= index->event_count; link++) link_event(index, link);
}

const rt_event *rt_event_index_claim(rt_event_index *index, const rt_event *event) {
    const uint32_t link = index->event_count == 0 ? 0 : *find_slot(index, event);
    if (link == 0) return NULL;
    rt_indexed_event *first = &index->events[link - 1];
    if (first->first_unclaimed == 0) return NULL;
    rt_indexed_event *found = &index->events[first->first_unclaimed - 1];
    first->first_unclaimed = found->next_equal;
    found->claimed = true;
    return found->event;
}
