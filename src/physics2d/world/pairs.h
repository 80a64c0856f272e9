#ifndef RETICK_PHYSICS2D_WORLD_PAIRS_H
#define RETICK_PHYSICS2D_WORLD_PAIRS_H

/* The broad phase: the pairs of proxies whose bounds meet, of which at least one is awake. */

#include "physics.h"

/* In the order of their keys, with `a` on the lower row. */
rt_error rt_pairs_find(rt_physics *physics);

static inline proxy_pair rt_pair_at(const rt_physics *physics, uint32_t index) {
    return physics->pairs[physics->items[index] & RT_INDEX_MASK];
}

static inline contact_key rt_key_of(proxy_pair pair) {
    const uint32_t shapes = (uint32_t)pair.a->shape << RT_SHAPE_BITS | pair.b->shape;
    return (contact_key){pair.a->row, pair.b->row, shapes << RT_LINK_BITS | pair.a->link | pair.b->link};
}

/* Whether two proxies can touch or sense each other, by all but their layers and joints. */
static inline bool rt_can_meet(const proxy *a, const proxy *b) {
    if (a->row == b->row || (a->chain & b->chain) || (a->sensor & b->sensor)) return false;
    const uint8_t livelier = a->type > b->type ? a->type : b->type;
    return livelier >= ((a->sensor | b->sensor) ? RT_KINEMATIC_BODY : RT_DYNAMIC_BODY);
}

/* Whether a joint keeps two solid proxies from colliding. */
bool rt_joined(const rt_physics *physics, const proxy *a, const proxy *b);

#endif
