#include "ledger.h"

#include "event_index.h"
#include "invariants/validate.h"

#include <retick/timeline.h>
#include <string.h>

/* How many full ticks of verified events may wait for the end of the frame, and of missing ones past it. */
enum { BACKLOG_TICKS = 4 };

static uint32_t backlog_bytes(const rt_world_desc *desc) {
    return BACKLOG_TICKS * desc->signal_bytes_per_tick;
}

uint64_t rt_event_queue_bytes(const rt_world_desc *desc) {
    return (uint64_t)desc->signal_bytes_per_tick * (desc->window_ticks + 1 + BACKLOG_TICKS);
}

uint64_t rt_ledger_bytes(const rt_world_desc *desc) {
    return rt_padded(sizeof(rt_ledger)) + 4 * rt_padded(rt_event_queue_bytes(desc)) +
           rt_event_index_bytes(rt_event_queue_bytes(desc));
}

void rt_ledger_create(rt_world *world) {
    rt_ledger *ledger = rt_scratch_alloc(world, sizeof *ledger);
    const uint32_t bytes = (uint32_t)rt_event_queue_bytes(world->desc);
    ledger->current.bytes = rt_scratch_alloc(world, bytes);
    ledger->doubted.bytes = rt_scratch_alloc(world, bytes);
    ledger->missing.bytes = rt_scratch_alloc(world, bytes);
    ledger->cancelled.bytes = rt_scratch_alloc(world, bytes);
    ledger->index = rt_event_index_create(world, bytes);
    world->ledger = ledger;
}

static void take_place_of(rt_event *event, const rt_event *earlier) {
    RT_ASSERT(event->type == earlier->type && event->stream == RT_UNDELIVERED);
    event->id = earlier->id;
    event->stream = earlier->stream;
    event->late = earlier->late;
}

rt_error rt_signal_emit(rt_world *world, uint32_t type, const void *payload, uint32_t payload_bytes) {
    return rt_signal_emit_identified(world, type, payload, payload_bytes, payload_bytes);
}

rt_error rt_signal_emit_identified(rt_world *world, uint32_t type, const void *payload,
                                   uint32_t payload_bytes, uint32_t identity_bytes) {
    if (world->stage == RT_BETWEEN_TICKS) return RT_ERROR_OUTSIDE_TICK;
    rt_ledger *ledger = world->ledger;
    const uint32_t limit = world->desc->signal_bytes_per_tick;
    if (payload_bytes > limit) return RT_ERROR_SIGNAL_LIMIT;
    const uint32_t end = ledger->current.end + rt_event_bytes(payload_bytes);
    if (end - ledger->tick_at > limit || end > rt_event_queue_bytes(world->desc))
        return RT_ERROR_SIGNAL_LIMIT;

    rt_event *event = rt_event_at(&ledger->current, ledger->current.end);
    *event = (rt_event){.tick = *world->tick,
                        .type = type,
                        .late = ledger->late,
                        .identity_bytes = rt_min(identity_bytes, payload_bytes),
                        .payload_bytes = payload_bytes};
    if (payload_bytes > 0) memcpy(event->payload, payload, payload_bytes);
    const rt_event *predicted = rt_event_index_claim(ledger->index, event, 0);
    if (predicted != NULL) {
        take_place_of(event, predicted);
    } else {
        ledger->next_id = (ledger->next_id + 1) & RT_COUNTER_MASK;
        event->id = ledger->next_id;
    }
    ledger->current.end = end;
    return RT_OK;
}

/* Adds an event that the view has heard of. One that nobody heard of needs no ending. */
static void add_if_heard(rt_event_queue *queue, const rt_event *event) {
    if (event->stream != RT_PREDICTED) return;
    const uint32_t bytes = rt_event_bytes(event->payload_bytes);
    memmove(queue->bytes + queue->end, event, bytes);
    queue->end += bytes;
}

void rt_ledger_begin_tick(rt_ledger *ledger, uint32_t tick, bool late) {
    ledger->tick_at = ledger->current.end;
    ledger->late = late;
    const rt_event_queue *doubted = &ledger->doubted;
    uint32_t end = doubted->head;
    while (end < doubted->end && rt_event_at(doubted, end)->tick == tick) end = rt_event_after(doubted, end);
    ledger->doubted_tick_end = end;
    rt_event_index_build(ledger->index, doubted, end, RT_SAME_PAYLOAD);
}

void rt_ledger_end_tick(rt_ledger *ledger) {
    const rt_event_index *index = ledger->index;
    for (uint32_t i = 0; i < index->event_count; i++) {
        if (!index->events[i].claimed) add_if_heard(&ledger->missing, index->events[i].event);
    }
    ledger->doubted.head = ledger->doubted_tick_end;
    ledger->unsettled = true;
    /* A muted tick is emitted and then dropped, so that it meets the limit exactly where an audible one
     * would. */
    rt_event_queue *current = &ledger->current;
    if (current->end == ledger->tick_at ||
        rt_event_at(current, ledger->tick_at)->tick >= ledger->first_audible_tick)
        return;
    for (uint32_t at = ledger->tick_at; at < current->end; at = rt_event_after(current, at))
        add_if_heard(&ledger->cancelled, rt_event_at(current, at));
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
    ledger->unsettled = true;
}

static void pair_new_with_missing(rt_ledger *ledger, uint32_t reach_ticks) {
    const rt_event_queue *current = &ledger->current;
    for (uint32_t at = ledger->unpredicted_at; at < current->end; at = rt_event_after(current, at)) {
        rt_event *event = rt_event_at(current, at);
        if (event->stream != RT_UNDELIVERED) continue;
        const rt_event *missing = rt_event_index_claim(ledger->index, event, reach_ticks);
        if (missing != NULL) take_place_of(event, missing);
    }
}

/*
 * Finds the missing events that have moved or been corrected. This waits for the delivery, when every event
 * that stayed as it was has its own id back. Of the rest, those from `first_kept_tick` on stay missing while
 * there is room, and the others are cancelled.
 */
static void settle_missing(rt_ledger *ledger, uint32_t first_kept_tick, uint32_t room_bytes) {
    rt_event_queue *missing = &ledger->missing;
    ledger->unsettled = false;
    if (missing->end == 0) return;
    rt_event_index *index = ledger->index;
    rt_event_index_build(index, missing, missing->end, RT_SAME_IDENTITY);
    /* Corrections first, or a row of like events would each take the id of the one before. */
    pair_new_with_missing(ledger, 0);
    pair_new_with_missing(ledger, RT_EVENT_REACH_TICKS);

    missing->end = 0;
    for (uint32_t i = 0; i < index->event_count; i++) {
        if (index->events[i].claimed) continue;
        const rt_event *event = index->events[i].event;
        const bool kept = event->tick >= first_kept_tick &&
                          missing->end + rt_event_bytes(event->payload_bytes) <= room_bytes;
        add_if_heard(kept ? missing : &ledger->cancelled, event);
    }
}

/* An event may have moved to a tick that has yet to run. But a match may end when every tick is final. */
static uint32_t first_tick_in_reach(const rt_world *world) {
    const uint32_t next = *world->tick + 1;
    return rt_verified_tick(world) == *world->tick ? UINT32_MAX : next - rt_min(next, RT_EVENT_REACH_TICKS);
}

void rt_ledger_abandon(rt_ledger *ledger) {
    settle_missing(ledger, UINT32_MAX, 0);
    doubt_from(ledger, ledger->unverified_at);
    rt_event_queue *doubted = &ledger->doubted;
    for (; doubted->head < doubted->end; doubted->head = rt_event_after(doubted, doubted->head)) {
        add_if_heard(&ledger->cancelled, rt_event_at(doubted, doubted->head));
    }
}

static const rt_event *take(const rt_event_queue *queue, uint32_t *offset, rt_stream stream) {
    rt_event *event = rt_event_at(queue, *offset);
    /* The ledger's promise: predicted once, and then ended once. */
    RT_ASSERT(event->stream == (stream == RT_PREDICTED ? RT_UNDELIVERED : RT_PREDICTED));
    *offset = rt_event_after(queue, *offset);
    event->stream = (uint16_t)stream;
    return event;
}

/* Reclaims the room of the events that are done with. */
static void compact(rt_ledger *ledger) {
    rt_event_queue *current = &ledger->current;
    RT_ASSERT(current->head == ledger->unverified_at && ledger->cancelled.head == ledger->cancelled.end);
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
    if (ledger->unsettled) settle_missing(ledger, first_tick_in_reach(world), backlog_bytes(world->desc));
    if (ledger->cancelled.head < ledger->cancelled.end)
        return take(&ledger->cancelled, &ledger->cancelled.head, RT_CANCELLED);
    for (; ledger->unpredicted_at < current->end;
         ledger->unpredicted_at = rt_event_after(current, ledger->unpredicted_at)) {
        const bool unheard = rt_event_at(current, ledger->unpredicted_at)->stream == RT_UNDELIVERED;
        if (unheard) return take(current, &ledger->unpredicted_at, RT_PREDICTED);
    }
    if (current->head < ledger->unverified_at) return take(current, &current->head, RT_VERIFIED);
    compact(ledger);
    RT_VALIDATE(rt_validate_ledger, world);
    return NULL;
}

bool rt_signals_backlogged(const rt_world *world) {
    return world->ledger->unverified_at > backlog_bytes(world->desc);
}

void rt_signals_mute_before(rt_world *world, uint32_t tick) {
    world->ledger->first_audible_tick = tick;
}
