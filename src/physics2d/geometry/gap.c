#include "gap.h"

typedef struct nearest {
    float squared;
    vec2 corner; /* Of the second hull. */
    vec2 arm;    /* To it, from the first. */
} nearest;

/* The corner of `b` that is nearest to a side of `a`. */
static nearest nearest_corner(const hull *a, const hull *b, vec2 offset) {
    nearest best = {.squared = INFINITY};
    for (uint32_t first = 0; first < a->sides; first += 4) {
        const rt_f32x4 along_x = -lanes_at(a->normal_y, first);
        const rt_f32x4 along_y = lanes_at(a->normal_x, first);
        for (uint32_t index = 0; index < b->corners; index++) {
            const vec2 corner = add(corner_of(b, index), offset);
            const rt_f32x4 x = corner.x - lanes_at(a->x, first);
            const rt_f32x4 y = corner.y - lanes_at(a->y, first);
            const rt_f32x4 along = rt_lanes_min(rt_lanes_max(x * along_x + y * along_y, rt_splat(0)),
                                                lanes_at(a->length, first));
            const rt_f32x4 arm_x = x - along * along_x;
            const rt_f32x4 arm_y = y - along * along_y;
            const parting lane = highest_lane(-(arm_x * arm_x + arm_y * arm_y), 0);
            if (-lane.distance < best.squared)
                best = (nearest){-lane.distance, corner, {arm_x[lane.side], arm_y[lane.side]}};
        }
    }
    return best;
}

static gap grown(const hull *a, const hull *b, gap of_cores) {
    return (gap){of_cores.distance - a->radius - b->radius, of_cores.normal,
                 add_times(of_cores.point, of_cores.normal, a->radius)};
}

static vec2 deepest_corner(const hull *shape, vec2 direction) {
    vec2 deepest = corner_of(shape, 0);
    for (uint32_t index = 1; index < shape->corners; index++) {
        if (dot(corner_of(shape, index), direction) < dot(deepest, direction))
            deepest = corner_of(shape, index);
    }
    return deepest;
}

/* The point of a side that is nearest to another. */
static vec2 onto_side(const hull *shape, uint32_t side, vec2 point) {
    const vec2 along = left_of(normal_of(shape, side));
    const vec2 start = corner_of(shape, side);
    return add_times(start, along, clamped(dot(sub(point, start), along), 0, shape->length[side]));
}

gap rt_gap(const hull *a, const hull *b, vec2 offset) {
    if (a->corners == 1 && b->corners == 1) {
        const vec2 arm = sub(add(corner_of(b, 0), offset), corner_of(a, 0));
        return grown(a, b, (gap){length_of(arm), direction_of(arm, (vec2){0, 1}), corner_of(a, 0)});
    }
    /* A point's own sides part nothing that the other's do not. */
    const parting none = {-INFINITY, 0};
    const parting of_a = a->corners > 1 ? rt_best_side(a, b, offset) : none;
    const parting of_b = b->corners > 1 ? rt_best_side(b, a, negated(offset)) : none;
    const bool on_a = of_a.distance >= of_b.distance;
    const float parted = on_a ? of_a.distance : of_b.distance;
    const vec2 axis = on_a ? normal_of(a, of_a.side) : negated(normal_of(b, of_b.side));
    if (parted <= 0) {
        if (on_a)
            return grown(a, b,
                         (gap){parted, axis, onto_side(a, of_a.side, add(deepest_corner(b, axis), offset))});
        const vec2 on_b = onto_side(b, of_b.side, sub(deepest_corner(a, negated(axis)), offset));
        return grown(a, b, (gap){parted, axis, add_times(add(on_b, offset), axis, -parted)});
    }

    nearest best = {.squared = INFINITY};
    if (a->corners > 1) best = nearest_corner(a, b, offset);
    vec2 point = sub(best.corner, best.arm);
    if (b->corners > 1) {
        const nearest other = nearest_corner(b, a, negated(offset));
        if (other.squared < best.squared) {
            best = (nearest){other.squared, other.corner, negated(other.arm)};
            point = add(other.corner, offset);
        }
    }
    /* A side's normal is exact, where one from two near points is mostly rounding. */
    const float distance = sqrtf(best.squared);
    const float rounding = 1e-6F * (fabsf(point.x) + fabsf(point.y) + fabsf(offset.x) + fabsf(offset.y));
    if (distance <= parted + rounding) return grown(a, b, (gap){parted, axis, point});
    return grown(a, b, (gap){distance, direction_of(best.arm, axis), point});
}
