#ifndef RETICK_PHYSICS2D_WORLD_CONTACTS_H
#define RETICK_PHYSICS2D_WORLD_CONTACTS_H

/* The narrow phase, and the two tables that carry contacts from step to step. */

#include "physics.h"

static inline contact_key rt_key_at(const contacts_columns *table, uint32_t row) {
    return (contact_key){table->a[row], table->b[row], table->parts[row]};
}

static inline bool rt_key_before(contact_key first, contact_key second) {
    const uint64_t bodies[] = {(uint64_t)first.a << 32 | first.b, (uint64_t)second.a << 32 | second.b};
    return bodies[0] < bodies[1] || (bodies[0] == bodies[1] && first.parts < second.parts);
}

static inline bool rt_key_equal(contact_key first, contact_key second) {
    return ((first.a ^ second.a) | (first.b ^ second.b) | (first.parts ^ second.parts)) == 0;
}

/* Whether a stored contact is of a body that has since been removed, even if another has its row. */
static inline bool rt_key_outlived(const rt_physics *physics, contact_key key) {
    return rt_status_of(physics, key.a) == RT_NEW || rt_status_of(physics, key.b) == RT_NEW;
}

/* Relative to the origin of `a`. */
void rt_pair_manifold(manifold *out, proxy_pair pair, float slop);

/* Whether a shape is solid where it has this outward normal: any that is not one-way is. */
bool rt_one_way_holds(const rt_physics *physics, const proxy *of, vec2 normal);

/* How fast a conveyor's surface moves to the left of the normal. */
float rt_belt_speed(const proxy *of, vec2 normal);

/* Makes the step's contacts from its pairs, each with the forces that it had in the last. */
rt_error rt_contacts_find(rt_physics *physics);

/* Adds, out of order, a sensor that a body went through within the step. */
rt_error rt_contacts_add_crossing(rt_physics *physics, proxy_pair pair, vec2 point, vec2 normal);

/* Puts the contacts from `sorted_count` on into their places, unless they are there already. */
void rt_contacts_merge_crossings(rt_physics *physics, uint32_t sorted_count);

rt_error rt_contacts_store(rt_physics *physics);

/* Moves the rows whose bodies have both come to rest to the resting table, or those that no longer do back.
 */
rt_error rt_contacts_move(rt_physics *physics, bool to_rest);

/* The flags of a stored contact, or 0. */
uint32_t rt_contacts_flags(const rt_physics *physics, contact_key key);

#endif
