#include "ledger.h"

#include "event_index.h"

#include <string.h>

/* How many full ticks of verified events may wait for the end of the frame. */
enum { BACKLOG_TICKS = 4 };

static uint64_t queue_bytes(const rt_world_desc *desc) {
    return (uint64_t)desc->signal_bytes_per_tick * (desc->window_ticks + 1 + BACKLOG_TICKS);
}

uint64_t rt_ledger_bytes(const rt_world_desc *desc) {
    return rt_padded(sizeof(rt_ledger)) + 3 * rt_padded(queue_bytes(desc)) + rt_event_index_bytes(desc);
}

void rt_ledger_create(rt_world *world) {
    rt_ledger *ledger = rt_scratch_alloc(world, sizeof *ledger);
    ledger->current.bytes = rt_scratch_alloc(world, (uint32_t)queue_bytes(world->desc));
    ledger->doubted.bytes = rt_scratch_alloc(world, (uint32_t)queue_bytes(world->desc));
    ledger->cancelled.bytes = rt_scratch_alloc(world, (uint32_t)queue_bytes(world->desc));
    ledger->index = rt_event_index_create(world);
    world->ledger = ledger;
}

rt_error rt_signal_emit(rt_world *world, uint32_t type, const void *payload, uint32_t payload_bytes) {
    if (world->stage == RT_BETWEEN_TICKS) return RT_ERROR_OUTSIDE_TICK;
    rt_ledger *ledger = world->ledger;
    const uint32_t limit = world->desc->signal_bytes_per_tick;
    if (payload_bytes > limit) return RT_ERROR_SIGNAL_LIMIT;
    const uint32_t end = ledger->current.end + rt_event_bytes(payload_bytes);
    if (end - ledger->tick_at > limit || end > queue_bytes(world->desc)) return RT_ERROR_SIGNAL_LIMIT;

    rt_event *event = rt_event_at(&ledger->current, ledger->current.end);
    *event =
        (rt_event){.tick = *world->tick, .type = type, .late = ledger->late, .payload_bytes = payload_bytes};
    if (payload_bytes > 0) memcpy(event->payload, payload, payload_bytes);
    const rt_event *predicted = rt_event_index_claim(ledger->index, event);
    if (predicted != NULL) {
        *event = *predicted;
    } else {
        ledger->next_id = (ledger->next_id + 1) & RT_COUNTER_MASK;
        event->id = ledger->next_id;
    }
    ledger->current.end = end;
    return RT_OK;
}

/* An event that nobody heard of needs no cancelling. */
static void cancel(rt_ledger *ledger, const rt_event *event) {
    if (event->stream != RT_PREDICTED) return;
    memcpy(ledger->cancelled.bytes + ledger->cancelled.end, event, rt_event_bytes(event->payload_bytes));
    ledger->cancelled.end += rt_event_bytes(event->payload_bytes);
}

void rt_ledger_begin_tick(rt_ledger *ledger, uint32_t tick, bool late) {
    ledger->tick_at = ledger->current.end;
    ledger->late = late;
    rt_event_index_build(ledger->index, &ledger->doubted, tick);
}

void rt_ledger_end_tick(rt_ledger *ledger) {
    const rt_event_index *index = ledger->index;
    for (uint32_t i = 0; i < index->event_count; i++) {
        if (!index->events[i].claimed) cancel(ledger, index->events[i].event);
    }
    ledger->doubted.head = index->end;
    /* A muted tick is emitted and then dropped, so that it meets the limit exactly where an audible one
     * would. */
    rt_event_queue *current = &ledger->current;
    if (current->end == ledger->tick_at ||
        rt_event_at(current, ledger->tick_at)->tick >= ledger->first_audible_tick)
        return;
    for (uint32_t at = ledger->tick_at; at < current->end; at = rt_event_after(current, at))
        cancel(ledger, rt_event_at(current, at));
    current->end = ledger->tick_at;
}

void rt_ledger_abort_tick(rt_ledger *ledger) {
    ledger->current.end = ledger->tick_at;
}

/* The offset of the first unverified event after a tick. */
static uint32_t first_after(const rt_ledger *ledger, uint32_t tick) {
    const rt_event_queue *current = &ledger->current;
    uint32_t at = ledger->unverified_at;
    while (at < current->end && rt_event_at(current, at)->tick <= tick) at = rt_event_after(current, at);
    return at;
}

/* Events may be in doubt already, if a re-simulation was cut short. They are all on later ticks. */
static void doubt_from(rt_ledger *ledger, uint32_t offset) {
    rt_event_queue *doubted = &ledger->doubted;
    const uint32_t moved = ledger->current.end - offset;
    const uint32_t waiting = doubted->end - doubted->head;
    memmove(doubted->bytes + moved, doubted->bytes + doubted->head, waiting);
    memcpy(doubted->bytes, ledger->current.bytes + offset, moved);
    doubted->head = 0;
    doubted->end = moved + waiting;
    ledger->current.end = offset;
    ledger->unpredicted_at = rt_min(ledger->unpredicted_at, offset);
}

void rt_ledger_roll_back(rt_ledger *ledger, uint32_t tick) {
    doubt_from(ledger, first_after(ledger, tick));
}

void rt_ledger_verify(rt_ledger *ledger, uint32_t tick) {
    ledger->unverified_at = first_after(ledger, tick);
}

void rt_ledger_abandon(rt_ledger *ledger) {
    doubt_from(ledger, ledger->unverified_at);
    rt_event_queue *doubted = &ledger->doubted;
    for (; doubted->head < doubted->end; doubted->head = rt_event_after(doubted, doubted->head)) {
        cancel(ledger, rt_event_at(doubted, doubted->head));
    }
}

static const rt_event *take(const rt_event_queue *queue, uint32_t *offset, rt_stream stream) {
    rt_event *event = rt_event_at(queue, *offset);
    *offset = rt_event_after(queue, *offset);
    event->stream = stream;
    return event;
}

/* Reclaims the room of the events that are done with. */
static void compact(rt_ledger *ledger) {
    rt_event_queue *current = &ledger->current;
    if (current->head > 0)
        memmove(current->bytes, current->bytes + current->head, current->end - current->head);
    current->end -= current->head;
    current->head = ledger->unverified_at = 0;
    ledger->unpredicted_at = current->end;
    ledger->cancelled.head = ledger->cancelled.end = 0;
}

const rt_event *rt_signal_next(rt_world *world) {
    if (world->stage != RT_BETWEEN_TICKS) return NULL;
    rt_ledger *ledger = world->ledger;
    rt_event_queue *current = &ledger->current;
    if (ledger->cancelled.head < ledger->cancelled.end)
        return take(&ledger->cancelled, &ledger->cancelled.head, RT_CANCELLED);
    for (; ledger->unpredicted_at < current->end;
         ledger->unpredicted_at = rt_event_after(current, ledger->unpredicted_at)) {
        const bool unheard = rt_event_at(current, ledger->unpredicted_at)->stream == RT_UNDELIVERED;
        if (unheard) return take(current, &ledger->unpredicted_at, RT_PREDICTED);
    }
    if (current->head < ledger->unverified_at) return take(current, &current->head, RT_VERIFIED);
    compact(ledger);
    return NULL;
}

bool rt_signals_backlogged(const rt_world *world) {
    return world->ledger->unverified_at > BACKLOG_TICKS * world->desc->signal_bytes_per_tick;
}

void rt_signals_mute_before(rt_world *world, uint32_t tick) {
    world->ledger->first_audible_tick = tick;
}
