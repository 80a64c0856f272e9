#include "events.h"

#include "contacts.h"

/* Metres a second. */
static const float SLOWEST_HIT = 1;

rt_error rt_events_add(rt_physics *physics, rt_physics_event_type type, const rt_handle bodies[2],
                       uint32_t subject, event_place place) {
    const events_columns *table = &physics->events;
    const uint32_t row = *table->record.length;
    const rt_error error = rt_physics_resize(physics, &table->record, row + 1);
    if (error != RT_OK) return error;
    table->type[row] = (uint8_t)type;
    table->a[row] = bodies[0];
    table->b[row] = bodies[1];
    table->subject[row] = subject;
    table->place[row] = place;
    return RT_OK;
}

static event_place place_of(const contact *touch) {
    const vec2 arm = times(add(touch->arms[0], touch->arms[1]), 0.5F);
    return (event_place){add(touch->centre_a, arm), touch->normal, touch->closing_speed};
}

static rt_handle handle_of(const rt_physics *physics, uint32_t row, bool ended) {
    return ended && rt_status_of(physics, row) == RT_NEW ? RT_NO_HANDLE
                                                         : rt_entity_handle(physics->world, (int32_t)row);
}

/* `touch` is NULL for an end. */
static rt_error report(rt_physics *physics, rt_physics_event_type type, contact_key key, uint32_t flags,
                       const contact *touch) {
    const uint32_t shape_a = key.parts >> (RT_SHAPE_BITS + RT_LINK_BITS);
    const uint32_t shape_b = (key.parts >> RT_LINK_BITS) % RT_MAX_BODY_SHAPES;
    const bool swap = flags & RT_SENSOR_ON_B;
    const rt_handle bodies[] = {handle_of(physics, swap ? key.b : key.a, touch == NULL),
                                handle_of(physics, swap ? key.a : key.b, touch == NULL)};
    event_place place = touch == NULL ? (event_place){0} : place_of(touch);
    if (swap && touch != NULL) place.normal = negated(place.normal);
    return rt_events_add(physics, type, bodies, swap ? shape_b << 16 | shape_a : shape_a << 16 | shape_b,
                         place);
}

/* `before` has the flags of a link that touched, or is 0. `now` is the touching contact that closed fastest.
 */
static rt_error report_change(rt_physics *physics, contact_key key, uint32_t before, const contact *now) {
    const rt_physics_event_type end = before & RT_SENSING ? RT_EVENT_SENSOR_END : RT_EVENT_CONTACT_END;
    const rt_error error = before != 0 ? report(physics, end, key, before, NULL) : RT_OK;
    if (now == NULL || error != RT_OK) return error;
    return report(physics, now->flags & RT_SENSING ? RT_EVENT_SENSOR_BEGIN : RT_EVENT_CONTACT_BEGIN, key,
                  now->flags, now);
}

static bool same_shapes(contact_key first, contact_key second) {
    return ((first.a ^ second.a) | (first.b ^ second.b) | (first.parts ^ second.parts) >> RT_LINK_BITS) == 0;
}

rt_error rt_events_of_contacts(rt_physics *physics) {
    const contacts_columns table = physics->awake_contacts;
    const uint32_t length = *table.record.length;
    const contact *next = physics->contacts;
    const contact *end = next + physics->contact_count;
    const float slowest_hit = SLOWEST_HIT * physics->tuning.meter;
    rt_error error = RT_OK;
    for (uint32_t row = 0; error == RT_OK && (row < length || next < end);) {
        const bool stored_first =
            next == end || (row < length && rt_key_before(rt_key_at(&table, row), next->key));
        const contact_key key = stored_first ? rt_key_at(&table, row) : next->key;
        uint32_t before = 0;
        for (; row < length && same_shapes(rt_key_at(&table, row), key); row++) {
            if (table.flags[row] & RT_TOUCHING) before = table.flags[row];
        }
        const contact *now = NULL;
        for (; next < end && same_shapes(next->key, key); next++) {
            if (next->flags & RT_TOUCHING && (now == NULL || next->closing_speed > now->closing_speed))
                now = next;
        }
        const bool goes_on = before != 0 && now != NULL && ((before ^ now->flags) & RT_SENSING) == 0 &&
                             !rt_key_outlived(physics, key);
        if (!goes_on && (before != 0 || now != NULL)) error = report_change(physics, key, before, now);
        if (error == RT_OK && now != NULL && now->closing_speed >= slowest_hit)
            error = report(physics, RT_EVENT_HIT, key, now->flags, now);
    }
    return error;
}

uint32_t rt_physics_event_count(const rt_physics *physics) {
    return *physics->events.record.length;
}

bool rt_physics_event_at(const rt_physics *physics, uint32_t index, rt_physics_event *out) {
    const events_columns *table = &physics->events;
    if (index >= *table->record.length) return false;
    const bool of_joint = table->type[index] == RT_EVENT_JOINT_BREAK;
    const uint32_t shapes = of_joint ? 0 : table->subject[index];
    *out = (rt_physics_event){
        .type = rt_min(table->type[index], RT_EVENT_JOINT_BREAK),
        .a = rt_entity_resolve(physics->world, table->a[index]),
        .b = rt_entity_resolve(physics->world, table->b[index]),
        .shape_a = shapes >> 16,
        .shape_b = shapes & UINT16_MAX,
        .joint = of_joint ? (int32_t)table->subject[index] : 0,
        .point = table->place[index].point,
        .normal = table->place[index].normal,
        .speed = table->place[index].speed,
    };
    return true;
}
