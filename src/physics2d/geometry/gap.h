#ifndef RETICK_PHYSICS2D_GEOMETRY_GAP_H
#define RETICK_PHYSICS2D_GEOMETRY_GAP_H

/* How far apart two hulls are, or how deep one is in the other. */

#include "hull.h"

typedef struct parting {
    float
        distance; /* From the side to the other's core, which is negative if they overlap along its normal. */
    uint32_t side;
} parting;

/* The first lane that holds the highest value. */
static inline parting highest_lane(rt_f32x4 values, uint32_t first) {
    const float highest = rt_lanes_highest(values);
    return (parting){highest, first + (uint32_t)__builtin_ctz(rt_lane_bits(values == highest) | 8)};
}

static inline parting part_by_four_sides(const hull *a, uint32_t first, const hull *b, vec2 offset) {
    const rt_f32x4 normal_x = lanes_at(a->normal_x, first);
    const rt_f32x4 normal_y = lanes_at(a->normal_y, first);
    rt_f32x4 lowest = normal_x * b->x[0] + normal_y * b->y[0];
    if (b->corners > 1) {
        for (uint32_t i = 1; i < 4; i++)
            lowest = rt_lanes_min(lowest, normal_x * b->x[i] + normal_y * b->y[i]);
        for (uint32_t i = 4; i < b->corners; i++)
            lowest = rt_lanes_min(lowest, normal_x * b->x[i] + normal_y * b->y[i]);
    }
    const rt_f32x4 shift =
        normal_x * (offset.x - lanes_at(a->x, first)) + normal_y * (offset.y - lanes_at(a->y, first));
    return highest_lane(lowest + shift, first);
}

/* The side of `a` that `b` is furthest in front of. */
static inline parting rt_best_side(const hull *a, const hull *b, vec2 offset) {
    const parting best = part_by_four_sides(a, 0, b, offset);
    if (a->sides <= 4) return best;
    const parting later = part_by_four_sides(a, 4, b, offset);
    return later.distance > best.distance ? later : best;
}

typedef struct gap {
    float distance; /* Between the surfaces. An overlap is negative. */
    vec2 normal;    /* From `a` to `b`. */
    vec2 point;     /* On the surface of `a`. */
} gap;

gap rt_gap(const hull *a, const hull *b, vec2 offset);

#endif
