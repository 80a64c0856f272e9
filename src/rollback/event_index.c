#include "event_index.h"

#include "invariants/assert.h"

#include <string.h>

/* At most half full, so that probes stay short. */
enum { SLOTS_PER_EVENT = 2 };

uint64_t rt_event_index_bytes(uint64_t queue_bytes) {
    const uint64_t max_events = queue_bytes / rt_event_bytes(0);
    return rt_padded(sizeof(rt_event_index)) + rt_padded(max_events * sizeof(rt_indexed_event)) +
           rt_padded(max_events * SLOTS_PER_EVENT * sizeof(uint32_t));
}

rt_event_index *rt_event_index_create(rt_world *world, uint32_t queue_bytes) {
    const uint32_t max_events = queue_bytes / rt_event_bytes(0);
    rt_event_index *index = rt_scratch_alloc(world, sizeof *index);
    index->desc = world->desc;
    index->events = rt_scratch_alloc(world, max_events * (uint32_t)sizeof *index->events);
    index->slots = rt_scratch_alloc(world, max_events * SLOTS_PER_EVENT * (uint32_t)sizeof *index->slots);
    return index;
}

/* The part of an event that is compared: the first `bytes` of its payload, through `mask` if there is one. */
typedef struct event_key {
    const rt_event *event;
    const uint8_t *mask;
    uint32_t bytes;
} event_key;

static event_key key_of(const rt_event_index *index, const rt_event *event) {
    if (index->likeness == RT_SAME_PAYLOAD) return (event_key){event, NULL, event->payload_bytes};
    const rt_world_desc *desc = index->desc;
    const bool described =
        event->type < desc->signal_count && desc->signals[event->type].payload_bytes == event->identity_bytes;
    return (event_key){event, described ? desc->signals[event->type].identity : NULL, event->identity_bytes};
}

static uint8_t key_byte(event_key key, uint32_t at) {
    return key.mask == NULL ? key.event->payload[at] : key.event->payload[at] & key.mask[at];
}

static uint32_t mix(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9e3779b1U;
    return hash ^ hash >> 15;
}

static uint32_t hash_key(event_key key) {
    uint32_t hash = mix(1, key.event->type);
    for (uint32_t at = 0; at < key.bytes; at++) hash = mix(hash, key_byte(key, at));
    return hash;
}

static bool keys_equal(event_key a, event_key b) {
    if (a.event->type != b.event->type || a.bytes != b.bytes) return false;
    for (uint32_t at = 0; at < a.bytes; at++) {
        if (key_byte(a, at) != key_byte(b, at)) return false;
    }
    return true;
}

/* The slot of the first event on the tick with this key, or the empty slot where it belongs. */
static uint32_t *find_slot(const rt_event_index *index, event_key key, uint32_t hash, uint32_t tick) {
    uint32_t slot = mix(hash, tick) % index->slot_count;
    for (; index->slots[slot] != 0; slot = (slot + 1) % index->slot_count) {
        const rt_event *there = index->events[index->slots[slot] - 1].event;
        if (there->tick == tick && keys_equal(key_of(index, there), key)) break;
    }
    return &index->slots[slot];
}

static void link_event(rt_event_index *index, uint32_t link) {
    rt_indexed_event *indexed = &index->events[link - 1];
    const event_key key = key_of(index, indexed->event);
    uint32_t *slot = find_slot(index, key, hash_key(key), indexed->event->tick);
    if (*slot == 0) {
        *slot = indexed->first_unclaimed = indexed->last_equal = link;
        return;
    }
    rt_indexed_event *first = &index->events[*slot - 1];
    index->events[first->last_equal - 1].next_equal = link;
    first->last_equal = link;
}

void rt_event_index_build(rt_event_index *index, const rt_event_queue *queue, uint32_t end,
                          rt_likeness likeness) {
    index->likeness = likeness;
    index->event_count = 0;
    for (uint32_t at = queue->head; at < end; at = rt_event_after(queue, at))
        index->events[index->event_count++] = (rt_indexed_event){.event = rt_event_at(queue, at)};
    if (index->event_count == 0) return;
    index->slot_count = index->event_count * SLOTS_PER_EVENT;
    memset(index->slots, 0, index->slot_count * sizeof *index->slots);
    for (uint32_t link = 1; link <= index->event_count; link++) link_event(index, link);
}

const rt_event *rt_event_index_claim(rt_event_index *index, const rt_event *event, uint32_t reach_ticks) {
    if (index->event_count == 0) return NULL;
    const event_key key = key_of(index, event);
    const uint32_t hash = hash_key(key);
    for (uint32_t tick = event->tick - rt_min(event->tick, reach_ticks); tick <= event->tick + reach_ticks;
         tick++) {
        const uint32_t link = *find_slot(index, key, hash, tick);
        if (link == 0 || index->events[link - 1].first_unclaimed == 0) continue;
        rt_indexed_event *first = &index->events[link - 1];
        rt_indexed_event *found = &index->events[first->first_unclaimed - 1];
        first->first_unclaimed = found->next_equal;
        RT_ASSERT(!found->claimed);
        found->claimed = true;
        return found->event;
    }
    return NULL;
}
