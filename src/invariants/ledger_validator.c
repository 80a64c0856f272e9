#include "rollback/history.h"
#include "rollback/ledger.h"
#include "validate.h"

static bool is_between_events(const rt_event_queue *queue, uint32_t offset) {
    uint32_t at = queue->head;
    while (at < offset && at < queue->end) at = rt_event_after(queue, at);
    return at == offset;
}

/* `heard` is for a queue of events that need an ending because they were delivered as predicted. */
static void validate_queue(const rt_world *world, const rt_event_queue *queue, bool heard) {
    RT_ASSERT(queue->head <= queue->end && queue->end <= rt_event_queue_bytes(world->desc));
    for (uint32_t at = queue->head; at < queue->end; at = rt_event_after(queue, at)) {
        const rt_event *event = rt_event_at(queue, at);
        RT_ASSERT(event->payload_bytes < queue->end && rt_event_after(queue, at) <= queue->end);
        RT_ASSERT(event->identity_bytes <= event->payload_bytes);
        RT_ASSERT(event->stream == RT_PREDICTED || (!heard && event->stream == RT_UNDELIVERED));
    }
}

/* The events from the offset on are in order of tick, and within the two ticks. */
static void validate_order(const rt_event_queue *queue, uint32_t offset, uint32_t first, uint32_t last) {
    for (uint32_t at = offset; at < queue->end; at = rt_event_after(queue, at)) {
        RT_ASSERT(rt_event_at(queue, at)->tick >= first && rt_event_at(queue, at)->tick <= last);
        first = rt_event_at(queue, at)->tick;
    }
}

static void validate_offsets(const rt_world *world) {
    const rt_ledger *ledger = world->ledger;
    const rt_event_queue *current = &ledger->current;
    RT_ASSERT(is_between_events(current, ledger->unverified_at));
    RT_ASSERT(is_between_events(current, ledger->unpredicted_at));
    for (uint32_t at = current->head; at < ledger->unpredicted_at; at = rt_event_after(current, at))
        RT_ASSERT(rt_event_at(current, at)->stream == RT_PREDICTED);
    if (world->stage != RT_IN_TICK) return;
    RT_ASSERT(is_between_events(current, ledger->tick_at));
    RT_ASSERT(is_between_events(&ledger->doubted, ledger->doubted_tick_end));
    validate_order(current, ledger->tick_at, *world->tick, *world->tick);
}

static uint32_t count_id(const rt_event_queue *queues, size_t queue_count, uint32_t id) {
    uint32_t count = 0;
    for (const rt_event_queue *queue = queues; queue < queues + queue_count; queue++) {
        for (uint32_t at = queue->head; at < queue->end; at = rt_event_after(queue, at))
            count += rt_event_at(queue, at)->id == id;
    }
    return count;
}

/* An id in two places would be ended twice. */
static void validate_ids(const rt_world *world) {
    const rt_ledger *ledger = world->ledger;
    rt_event_queue doubted = ledger->doubted;
    /* The running tick takes its ids from these. */
    if (world->stage == RT_IN_TICK) doubted.head = ledger->doubted_tick_end;
    const rt_event_queue queues[] = {ledger->current, doubted, ledger->missing, ledger->cancelled};
    const size_t count = sizeof queues / sizeof *queues;
    for (const rt_event_queue *queue = queues; queue < queues + count; queue++) {
        for (uint32_t at = queue->head; at < queue->end; at = rt_event_after(queue, at))
            RT_ASSERT(count_id(queues, count, rt_event_at(queue, at)->id) == 1);
    }
}

void rt_validate_ledger(const rt_world *world) {
    const rt_ledger *ledger = world->ledger;
    validate_queue(world, &ledger->current, false);
    validate_queue(world, &ledger->doubted, false);
    validate_queue(world, &ledger->missing, true);
    validate_queue(world, &ledger->cancelled, true);
    validate_offsets(world);
    validate_ids(world);
    if (world->stage == RT_IN_SETUP) return;
    validate_order(&ledger->current, ledger->unverified_at, world->history->oldest_tick + 1, *world->tick);
    validate_order(&ledger->doubted, ledger->doubted.head, world->history->newest_tick + 1, UINT32_MAX);
}
