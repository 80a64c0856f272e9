#include "contacts.h"

#include "pairs.h"
#include "physics2d/geometry/gap.h"
#include "placement.h"
#include "scene/sort.h"

/* The cosine of the steepest angle at which a one-way shape holds a body. */
static const float ONE_WAY_SLOPE = 0.5F;
/* Above any force that a step can give, and far from overflow. */
static const float LARGEST_FORCE = 1e30F;

void rt_pair_manifold(manifold *out, proxy_pair pair, float slop) {
    const vec2 offset = sub(pair.b->origin, pair.a->origin);
    if (pair.a->chain) {
        rt_link_manifold(out, &pair.a->hull, &pair.a->next, &pair.b->hull, offset, slop);
    } else if (pair.b->chain) {
        rt_link_manifold(out, &pair.b->hull, &pair.b->next, &pair.a->hull, negated(offset), slop);
        if (out->count > 0) rt_manifold_flip(out, negated(offset));
    } else {
        rt_manifold(out, &pair.a->hull, &pair.b->hull, offset, slop);
    }
}

bool rt_one_way_holds(const rt_physics *physics, const proxy *of, vec2 normal) {
    const rt_shape2d *shape = &of->part->shape;
    return !shape->one_way ||
           dot(direction_of(turned(shape->up, of->turn), physics->tuning.up), normal) >= ONE_WAY_SLOPE;
}

static vec2 velocity_at(const rt_physics *physics, uint32_t row, vec2 arm) {
    const body_columns *columns = &physics->body;
    return add_times((vec2){columns->velocity_x[row], columns->velocity_y[row]}, left_of(arm),
                     columns->angular_velocity[row]);
}

/* How much deeper the last step can have taken a contact. */
static float last_fall(const rt_physics *physics, const contact *of) {
    float closing = 0;
    for (uint32_t i = 0; i < 2; i++) {
        const vec2 relative = sub(velocity_at(physics, of->key.a, of->arms[i]),
                                  velocity_at(physics, of->key.b, sub(of->arms[i], of->a_to_b)));
        closing = larger(closing, dot(relative, of->normal));
    }
    return closing * physics->tuning.seconds;
}

static void note_sunk_bodies(rt_physics *physics) {
    const contacts_columns *table = &physics->awake_contacts;
    placement *placed = &physics->placement;
    for (uint32_t row = 0; row < *table->record.length; row++) {
        if (!(table->flags[row] & RT_SUNK) || rt_key_outlived(physics, rt_key_at(table, row))) continue;
        for (uint32_t end = 0; end < 2; end++) {
            const uint32_t of = end == 0 ? table->a[row] : table->b[row];
            if (rt_is_body(physics, (int32_t)of)) placed->bodies[rt_slot_of(placed, of)].sunk = true;
        }
    }
}

/* A body that has landed hard may reach the next link or tile before it has been pushed out of the first. */
static float sunk_depth(const rt_physics *physics, const proxy *of) {
    return of->awake && of->type == RT_DYNAMIC_BODY && physics->placement.bodies[of->slot].sunk
               ? of->part->thickness
               : 0;
}

/* `RT_PASSING`, `RT_SUNK` or 0. A body is held once it is on top, or if it has only just sunk in from there.
 * `before` is NULL for a new contact. */
static uint8_t one_way_flags(const rt_physics *physics, proxy_pair pair, const contact *touch,
                             const uint8_t *before) {
    if (!rt_one_way_holds(physics, pair.a, touch->normal) ||
        !rt_one_way_holds(physics, pair.b, negated(touch->normal)))
        return RT_PASSING;
    const float depth = -smaller(touch->gaps[0], touch->gaps[1]);
    const float shallow = RT_CONTACT_SLOPS * physics->tuning.slop;
    if (depth <= shallow) return 0;
    if (before != NULL && !(*before & RT_PASSING)) return RT_SUNK;
    const float fall = before == NULL ? last_fall(physics, touch) : 0;
    const float sunk = larger(sunk_depth(physics, pair.a), sunk_depth(physics, pair.b));
    return depth <= shallow + larger(fall, sunk) ? RT_SUNK : RT_PASSING;
}

float rt_belt_speed(const proxy *of, vec2 normal) {
    const float agreement = dot(left_of(normal), of->turn);
    return fabsf(agreement) < 0.01F ? 0
           : agreement > 0          ? of->part->shape.surface_speed
                                    : -of->part->shape.surface_speed;
}

/* Points are in order along the surface, so they need no names. One that comes or goes carries no load. */
static void carry_forces(contact *out, const float before[3], bool had_two) {
    const float first = rt_trusted(before[0], LARGEST_FORCE);
    const float second = rt_trusted(before[1], LARGEST_FORCE);
    const bool has_two = out->flags & RT_TWO_POINTS;
    const bool onto_second = has_two && !had_two && out->gaps[1] < out->gaps[0];
    out->forces[0] = onto_second ? 0 : has_two ? first : first + second;
    out->forces[1] = onto_second ? first : has_two ? second : 0;
    out->forces[2] = rt_trusted(before[2], LARGEST_FORCE);
}

static inline __attribute__((always_inline)) void describe(contact *out, const rt_physics *physics,
                                                           proxy_pair pair, const manifold *touch) {
    const body *bodies = physics->placement.bodies;
    /* The arm of a body that cannot move would depend on whether it has settled. */
    const vec2 arm_a = pair.a->awake ? bodies[pair.a->slot].arm : (vec2){0, 0};
    const vec2 arm_b = pair.b->awake ? bodies[pair.b->slot].arm : (vec2){0, 0};
    const rt_shape2d *a = &pair.a->part->shape;
    const rt_shape2d *b = &pair.b->part->shape;
    const uint32_t last = touch->count - 1;
    *out = (contact){
        .normal = touch->normal,
        .a_to_b = add(sub(pair.b->origin, pair.a->origin), sub(arm_b, arm_a)),
        .arms = {sub(touch->points[0], arm_a), sub(touch->points[last], arm_a)},
        .gaps = {touch->gaps[0], last > 0 ? touch->gaps[1] : RT_NO_POINT},
        .friction = sqrtf(a->friction * b->friction),
        .restitution = larger(a->restitution, b->restitution),
        .key = rt_key_of(pair),
        .slot_a = pair.a->awake ? pair.a->slot : 0,
        .slot_b = pair.b->awake ? pair.b->slot : 0,
        .centre_a = add(pair.a->origin, arm_a),
        .flags = (uint8_t)(last * RT_TWO_POINTS | pair.a->sensor * RT_SENSOR_ON_A |
                           pair.b->sensor * RT_SENSOR_ON_B),
        .moves_a = pair.a->awake && pair.a->type == RT_DYNAMIC_BODY,
        .moves_b = pair.b->awake && pair.b->type == RT_DYNAMIC_BODY,
    };
    if (a->surface_speed != 0 || b->surface_speed != 0)
        out->surface_speed = rt_belt_speed(pair.a, touch->normal) - rt_belt_speed(pair.b, touch->normal);
}

static void note_pressure(rt_physics *physics, const proxy *mover, const proxy *other, float distance) {
    body *own = &physics->placement.bodies[mover->slot];
    own->squeezed |= distance < -mover->part->thickness / 4;
    own->carried |= other->awake;
}

static void sense(manifold *out, proxy_pair pair) {
    const gap found = rt_gap(&pair.a->hull, &pair.b->hull, sub(pair.b->origin, pair.a->origin));
    *out = (manifold){found.distance < 0, found.normal, {found.point}, {found.distance}};
}

rt_error rt_contacts_find(rt_physics *physics) {
    const contacts_columns *table = &physics->awake_contacts;
    const uint32_t length = *table->record.length;
    const float slop = physics->tuning.slop;
    uint32_t count = 0;
    if (physics->models.one_way_count > 0) note_sunk_bodies(physics);
    for (uint32_t index = 0, row = 0; index < physics->pair_count; index++) {
        const proxy_pair pair = rt_pair_at(physics, index);
        if (physics->uncolliding_count > 0 && rt_joined(physics, pair.a, pair.b)) continue;
        manifold touch;
        const bool senses = pair.a->sensor | pair.b->sensor;
        if (senses) {
            sense(&touch, pair);
        } else {
            rt_pair_manifold(&touch, pair, slop);
        }
        if (touch.count == 0 || count++ >= table->record.reserve) continue;

        contact *added = &physics->contacts[count - 1];
        describe(added, physics, pair, &touch);
        while (row < length && rt_key_before(rt_key_at(table, row), added->key)) row++;
        const bool known = row < length && rt_key_equal(rt_key_at(table, row), added->key) &&
                           !rt_key_outlived(physics, added->key) && !(table->flags[row] & RT_SENSING);
        if (senses) {
            added->flags |= RT_TOUCHING;
        } else if (pair.a->part->shape.one_way | pair.b->part->shape.one_way) {
            added->flags |= one_way_flags(physics, pair, added, known ? &table->flags[row] : NULL);
        }
        if (!(added->flags & (RT_SENSING | RT_PASSING))) {
            if (known) carry_forces(added, table->forces[row], table->flags[row] & RT_TWO_POINTS);
            if (least_gap(&touch) <= slop || (known && table->flags[row] & RT_TOUCHING))
                added->flags |= RT_TOUCHING;
            if (!added->moves_a) note_pressure(physics, pair.b, pair.a, least_gap(&touch));
            if (!added->moves_b) note_pressure(physics, pair.a, pair.b, least_gap(&touch));
        }
    }
    physics->contact_count = count;
    return count <= table->record.reserve ? RT_OK : rt_physics_resize(physics, &table->record, count);
}

rt_error rt_contacts_add_crossing(rt_physics *physics, proxy_pair pair, vec2 point, vec2 normal) {
    const record *table = &physics->awake_contacts.record;
    if (physics->contact_count == table->reserve)
        return rt_physics_resize(physics, table, table->reserve + 1);
    contact *added = &physics->contacts[physics->contact_count++];
    describe(added, physics, pair, &(manifold){1, normal, {sub(point, pair.a->origin)}, {0}});
    added->flags |= RT_TOUCHING;
    return RT_OK;
}

void rt_contacts_merge_crossings(rt_physics *physics, uint32_t sorted_count) {
    contact *contacts = physics->contacts;
    uint64_t *items = physics->items;
    const uint32_t count = physics->contact_count;
    if (count == sorted_count) return;
    for (uint32_t i = 0; i < count; i++) items[i] = (uint64_t)contacts[i].key.parts << RT_INDEX_BITS | i;
    rt_sort_items(items, physics->spare_items, count, RT_INDEX_BITS, 32);
    for (uint32_t i = 0; i < count; i++) {
        const contact_key key = contacts[items[i] & RT_INDEX_MASK].key;
        items[i] =
            ((uint64_t)key.a << RT_HANDLE_INDEX_BITS | key.b) << RT_INDEX_BITS | (items[i] & RT_INDEX_MASK);
    }
    rt_sort_items(items, physics->spare_items, count, RT_INDEX_BITS, 2 * RT_HANDLE_INDEX_BITS);
    contact *merged = physics->spare_contacts;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const contact *next = &contacts[items[i] & RT_INDEX_MASK];
        if (kept == 0 || !rt_key_equal(next->key, merged[kept - 1].key)) merged[kept++] = *next;
    }
    physics->spare_contacts = contacts;
    physics->contacts = merged;
    physics->contact_count = kept;
}

static void write_row(const contacts_columns *table, uint32_t row, contact_key key, uint8_t flags,
                      const float forces[3]) {
    table->a[row] = key.a;
    table->b[row] = key.b;
    table->parts[row] = key.parts;
    table->flags[row] = flags;
    for (uint32_t i = 0; i < 3; i++) table->forces[row][i] = forces[i];
}

rt_error rt_contacts_store(rt_physics *physics) {
    const rt_error error =
        rt_physics_resize(physics, &physics->awake_contacts.record, physics->contact_count);
    if (error != RT_OK || physics->contact_count == 0) return error;
    EDIT_ALL(physics->awake_contacts);
    const contacts_columns table = physics->awake_contacts;
    const contact *contacts = physics->contacts;
    for (uint32_t row = 0, count = physics->contact_count; row < count; row++)
        write_row(&table, row, contacts[row].key, contacts[row].flags, contacts[row].forces);
    return RT_OK;
}

static bool rests(const rt_physics *physics, const contacts_columns *table, uint32_t row) {
    return rt_status_of(physics, table->a[row]) == RT_RESTING &&
           rt_status_of(physics, table->b[row]) == RT_RESTING;
}

static void copy_row(const contacts_columns *to, uint32_t to_row, const contacts_columns *from,
                     uint32_t row) {
    write_row(to, to_row, rt_key_at(from, row), from->flags[row], from->forces[row]);
}

rt_error rt_contacts_move(rt_physics *physics, bool to_rest) {
    const contacts_columns from = to_rest ? physics->awake_contacts : physics->resting_contacts;
    const contacts_columns to = to_rest ? physics->resting_contacts : physics->awake_contacts;
    const uint32_t from_length = *from.record.length;
    uint32_t *moving = (uint32_t *)physics->spare_items;
    uint32_t count = 0;
    for (uint32_t row = 0; row < from_length; row++) {
        moving[count] = row;
        count += rests(physics, &from, row) == to_rest;
    }
    if (count == 0) return RT_OK;
    uint32_t unmerged = *to.record.length;
    const rt_error error = rt_physics_resize(physics, &to.record, unmerged + count);
    if (error != RT_OK) return error;

    for (uint32_t left = count; left > 0; left--) {
        const contact_key key = rt_key_at(&from, moving[left - 1]);
        for (; unmerged > 0 && rt_key_before(key, rt_key_at(&to, unmerged - 1)); unmerged--)
            copy_row(&to, unmerged + left - 1, &to, unmerged - 1);
        copy_row(&to, unmerged + left - 1, &from, moving[left - 1]);
    }
    for (uint32_t gone = 1; gone <= count; gone++) {
        const uint32_t end = gone < count ? moving[gone] : from_length;
        for (uint32_t row = moving[gone - 1] + 1; row < end; row++) copy_row(&from, row - gone, &from, row);
    }
    return rt_physics_resize(physics, &from.record, from_length - count);
}

static uint32_t flags_in(const contacts_columns *table, contact_key key) {
    uint32_t low = 0;
    for (uint32_t high = *table->record.length; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (rt_key_before(rt_key_at(table, middle), key)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < *table->record.length && rt_key_equal(rt_key_at(table, low), key) ? table->flags[low] : 0;
}

uint32_t rt_contacts_flags(const rt_physics *physics, contact_key key) {
    return rt_key_outlived(physics, key)
               ? 0
               : flags_in(&physics->awake_contacts, key) | flags_in(&physics->resting_contacts, key);
}
