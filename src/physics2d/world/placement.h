#ifndef RETICK_PHYSICS2D_WORLD_PLACEMENT_H
#define RETICK_PHYSICS2D_WORLD_PLACEMENT_H

/* Keeps the two trees of proxies in step with the state. */

#include "physics.h"

/* A walk over the loose bodies, by ascending row. */
typedef struct loose_walk {
    uint32_t row;
    uint32_t next_word, bits;
} loose_walk;

static inline bool rt_next_loose(const rt_physics *physics, loose_walk *walk) {
    const uint32_t *members = physics->world->groups[RT_COMPONENT_GROUPS + RT_BODY_COMPONENT].members;
    for (; walk->bits == 0; walk->next_word++) {
        if (walk->next_word >= physics->placement.word_end) return false;
        walk->bits = members[walk->next_word] & ~physics->placement.settled_bits[walk->next_word];
    }
    walk->row = (walk->next_word - 1) * 32 + rt_lowest_bit(walk->bits);
    walk->bits &= walk->bits - 1;
    return true;
}

static inline uint32_t rt_slot_of(const placement *placed, uint32_t row) {
    return rt_bit(placed->settled_bits, row) ? 0 : placed->slot_of_row[row];
}

typedef struct proxy_span {
    const proxy *first, *end;
} proxy_span;

/* For a body that has been placed. */
proxy_span rt_proxies_of(const placement *placed, uint32_t row);

/* Whether a resting body has a value other than it came to rest with. */
bool rt_body_disturbed(const rt_physics *physics, uint32_t row);

void rt_watched_copy(const watched *to, const watched *from, uint32_t row);

/* Catches up with the settings, the shapes table and any rollback. It costs nothing if none has changed. */
rt_error rt_placement_catch_up(rt_physics *physics);

/* The same for a table that has just been edited. */
rt_error rt_placement_reread_shapes(rt_physics *physics);

/* Catches up, and makes loose every settled body that is no longer resting undisturbed. */
rt_error rt_placement_survey(rt_physics *physics);

void rt_placement_loosen(placement *placed, uint32_t row);

/* Settles the resting bodies, once leaving them loose has cost as much as that will. */
void rt_placement_settle(rt_physics *physics);

/* Fills `bodies` and builds the loose tree. */
rt_error rt_placement_place(rt_physics *physics);

/* All that a query needs. */
rt_error rt_placement_freshen(rt_physics *physics);

/* The same, with one character where it now is. It costs that body alone. */
rt_error rt_placement_follow(rt_physics *physics, uint32_t row);

/* Reads one body, with no proxies. */
rt_error rt_body_read(rt_physics *physics, uint32_t row, body *out);

/* Lists in `found`, in no fixed order, the proxies that may meet a box. */
uint32_t rt_placement_find(rt_physics *physics, const proxy_set *set, bounds box, uint32_t mask,
                           uint32_t count);

static inline uint32_t rt_placement_find_all(rt_physics *physics, bounds box, uint32_t mask) {
    const uint32_t count = rt_placement_find(physics, &physics->placement.loose, box, mask, 0);
    return rt_placement_find(physics, &physics->placement.settled, box, mask, count);
}

/* Orders proxies as the state has them. */
static inline uint64_t rt_proxy_key(const proxy *of) {
    return ((uint64_t)of->row << RT_SHAPE_BITS | of->shape) << RT_LINK_BITS | of->link;
}

#endif
