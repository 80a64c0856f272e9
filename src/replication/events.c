/* Which signals and routed events reach a client. */

#include "baseline.h"
#include "rollback/ledger.h"
#include "world/values.h"

#include <string.h>

/* The ledger's type for a routed event, above that of any signal. */
enum { ROUTED_EVENT = 0xffff };

typedef struct routing {
    rt_handle entity;
    int32_t slot;
    uint16_t signal;
    uint8_t route, reliable;
} routing;

typedef struct queued {
    uint32_t tick, signal, payload_bytes, reliable;
} queued;

rt_error rt_event_route(rt_world *world, int32_t entity, uint32_t signal, uint32_t route, int32_t slot,
                        bool reliable, const uint8_t *payload, uint32_t payload_bytes) {
    if (!rt_row_alive(world, entity)) return RT_ERROR_NO_SUCH_ENTITY;
    if (payload_bytes > RT_MAX_PAYLOAD_BYTES) return RT_ERROR_SIGNAL_LIMIT;
    const routing header = {rt_entity_handle(world, entity), slot, (uint16_t)signal, (uint8_t)route,
                            reliable};
    uint8_t event[sizeof header + RT_MAX_PAYLOAD_BYTES];
    memcpy(event, &header, sizeof header);
    memcpy(event + sizeof header, payload, payload_bytes);
    return rt_signal_emit(world, ROUTED_EVENT, event, (uint32_t)sizeof header + payload_bytes);
}

static queued queued_at(const rt_outbox *outbox, uint32_t offset) {
    queued event;
    memcpy(&event, outbox->bytes + offset, sizeof event);
    return event;
}

static uint32_t queued_bytes(queued event) {
    return (uint32_t)sizeof event + event.payload_bytes;
}

/* Drops half at a time, so that a full outbox is not moved for every event. */
static void drop_oldest(rt_outbox *outbox) {
    uint32_t dropped = 0;
    while (dropped < outbox->end / 2) dropped += queued_bytes(queued_at(outbox, dropped));
    memmove(outbox->bytes, outbox->bytes + dropped, outbox->end - dropped);
    outbox->end -= dropped;
    outbox->sent -= rt_min(outbox->sent, dropped);
}

/* The client's name for an entity that it sees now, or saw until it died. One that walked out of sight is
 * secret. */
static rt_handle name_of(const rt_baseline *baseline, rt_handle handle) {
    const rt_world *world = baseline->replicator->world;
    const rt_view *view = &baseline->replicator->view;
    const rt_names *names = &baseline->names;
    const uint32_t *versions = (const uint32_t *)view->image[RT_VERSIONS_PLANE];
    const uint32_t alive_words = rt_words_for(rt_group_end_row(world, view->image, RT_ALIVE_GROUP));
    const uint32_t *alive = (const uint32_t *)view->image[RT_ALIVE_PLANE];
    const bool lives = rt_view_resolve(world, handle, alive, versions, alive_words) != RT_NO_ENTITY;
    /* A row is not taken again in the tick that frees it, so it still has its last name. */
    const int32_t row = rt_view_resolve(world, handle, lives ? view->visible : baseline->seen,
                                        names->bearer_versions, view->words);
    return row == RT_NO_ENTITY ? RT_NO_HANDLE : rt_handle_at(world, names->rows[row], names->versions[row]);
}

typedef struct references {
    bool any_known, any_hidden;
} references;

/* Gives references the client's names, and empties those to entities that it does not know. */
static references hide_references(const rt_baseline *baseline, const rt_record_desc *signal,
                                  uint8_t *payload) {
    references named = {false, false};
    for (uint32_t index = 0; index < signal->field_count; index++) {
        const rt_field_desc *field = &signal->fields[index];
        for (uint32_t i = 0; i < field->length; i++, payload += rt_type_bytes(field->type)) {
            if (!rt_type_is_reference(field->type)) continue;
            rt_handle handle;
            memcpy(&handle, payload, sizeof handle);
            if (handle == RT_NO_HANDLE) continue;
            handle = name_of(baseline, handle);
            named.any_known |= handle != RT_NO_HANDLE;
            named.any_hidden |= handle == RT_NO_HANDLE;
            memcpy(payload, &handle, sizeof handle);
        }
    }
    return named;
}

static bool is_recipient(const rt_baseline *baseline, const routing *header) {
    const bool named = header->slot >= 0 && header->slot == baseline->slot;
    const bool addressed = header->route == RT_TO_OTHERS ? !named : header->route == RT_TO_CLIENT && named;
    return addressed && name_of(baseline, header->entity) != RT_NO_HANDLE;
}

static void collect(rt_baseline *baseline, const rt_event *event, bool reliable_only) {
    const rt_replication_desc *desc = baseline->replicator->desc;
    const bool routed = event->type == ROUTED_EVENT;
    queued entry = {event->tick, event->type, event->payload_bytes, true};
    if (routed) {
        routing header;
        memcpy(&header, event->payload, sizeof header);
        if (!is_recipient(baseline, &header) || (reliable_only && !header.reliable)) return;
        entry = (queued){event->tick, header.signal, event->payload_bytes - (uint32_t)sizeof header,
                         header.reliable};
    }
    const uint32_t reach = entry.signal < desc->signal_count ? desc->reach[entry.signal] : RT_NEVER;
    if (reach < (routed ? RT_WHEN_ROUTED : RT_WHEN_ABOUT_ENTITIES)) return;
    const rt_record_desc *signal = &desc->signals[entry.signal];
    if (entry.payload_bytes != rt_record_bytes(signal)) return;

    rt_outbox *outbox = &baseline->outbox;
    uint8_t *at = outbox->bytes + outbox->end;
    memcpy(at, &entry, sizeof entry);
    memcpy(at + sizeof entry, event->payload + (routed ? sizeof(routing) : 0), entry.payload_bytes);
    const references named = hide_references(baseline, signal, at + sizeof entry);
    /* A plain signal about a hidden entity may say where it is, so all of it is withheld. */
    if (routed || (!named.any_hidden && (named.any_known || reach == RT_UNLESS_ABOUT_HIDDEN)))
        outbox->end += queued_bytes(entry);
    /* Room for the next is made now, so that one which is withheld drops nothing. */
    if (outbox->end + sizeof entry + RT_MAX_PAYLOAD_BYTES > outbox->capacity) drop_oldest(outbox);
}

void rt_outbox_collect(rt_baseline *baseline, uint32_t tick, bool reliable_only) {
    const rt_event_queue *events = &baseline->replicator->world->ledger->current;
    for (uint32_t at = events->head; at < events->end; at = rt_event_after(events, at)) {
        if (rt_event_at(events, at)->tick == tick) collect(baseline, rt_event_at(events, at), reliable_only);
    }
}

void rt_outbox_rewind(rt_outbox *outbox, uint32_t heard_tick) {
    uint32_t kept = 0;
    outbox->sent = 0;
    for (uint32_t at = 0; heard_tick != RT_NO_BASE && at < outbox->end;) {
        const queued event = queued_at(outbox, at);
        if (event.reliable) {
            memmove(outbox->bytes + kept, outbox->bytes + at, queued_bytes(event));
            kept += queued_bytes(event);
            if (event.tick <= heard_tick) outbox->sent = kept;
        }
        at += queued_bytes(event);
    }
    outbox->end = kept;
}

uint32_t rt_outbox_write(rt_outbox *outbox, rt_writer *to, uint32_t tick) {
    uint32_t count = 0;
    for (; outbox->sent < outbox->end; count++) {
        const queued event = queued_at(outbox, outbox->sent);
        rt_put_varint(to, RT_TICK_PLANE);
        rt_put_varint(to, event.signal);
        rt_put_varint(to, tick - rt_min(tick, event.tick));
        rt_put(to, outbox->bytes + outbox->sent + sizeof event, event.payload_bytes);
        outbox->sent += queued_bytes(event);
    }
    return count;
}
