#include "manifold.h"

#include "gap.h"

/* The sine of the angle below which two directions count as one. */
static const float ALIGNED = 0.02F;

static void from_gap(manifold *out, gap found, float slop) {
    *out = (manifold){.count = found.distance <= RT_CONTACT_SLOPS * slop, .normal = found.normal};
    out->points[0] = add_times(found.point, found.normal, found.distance / 2);
    out->gaps[0] = found.distance;
}

static uint32_t side_facing(const hull *shape, vec2 normal) {
    const vec2 against = negated(normal);
    const parting best =
        highest_lane(against.x * lanes_at(shape->normal_x, 0) + against.y * lanes_at(shape->normal_y, 0), 0);
    if (shape->sides <= 4) return best.side;
    const parting later =
        highest_lane(against.x * lanes_at(shape->normal_x, 4) + against.y * lanes_at(shape->normal_y, 4), 4);
    return later.distance > best.distance ? later.side : best.side;
}

/* The ends of the stretch where a side of `a` has `b` in front of it. False if there is no such stretch. */
static inline __attribute__((always_inline)) bool clip(manifold *out, const hull *a, uint32_t side,
                                                       const hull *b, vec2 offset, float slop) {
    const vec2 normal = normal_of(a, side);
    const vec2 start = corner_of(a, side);
    const uint32_t facing = side_facing(b, normal);
    const uint32_t next = facing + 1 < b->sides ? facing + 1 : 0;
    /* A lane for each end of the facing side, which runs the other way. */
    const rt_f32x4 x = (rt_f32x4){b->x[next], b->x[facing]} + (offset.x - start.x);
    const rt_f32x4 y = (rt_f32x4){b->y[next], b->y[facing]} + (offset.y - start.y);
    const rt_f32x4 height = normal.x * x + normal.y * y;
    const rt_f32x4 along = normal.x * y - normal.y * x;
    out->normal = normal;
    out->count = 0;
    if (along[1] < -slop / 64 || along[0] > a->length[side] + slop / 64) return false;

    const rt_f32x4 ends = rt_lanes_min(rt_lanes_max(along, rt_splat(0)), rt_splat(a->length[side]));
    const float width = along[1] - along[0];
    const float slope = width > slop / 64 ? (height[1] - height[0]) / width : 0;
    const rt_f32x4 past_first = rt_lanes_min(rt_lanes_max(ends - along[0], rt_splat(0)), rt_splat(width));
    const rt_f32x4 gaps = (height[0] - a->radius - b->radius) + slope * past_first;
    const rt_f32x4 middle = a->radius + gaps / 2;
    const rt_f32x4 point_x = start.x + (normal.x * middle - normal.y * ends);
    const rt_f32x4 point_y = start.y + (normal.y * middle + normal.x * ends);
    /* A stretch with no width is its deeper end. */
    const uint32_t wanted = ends[1] - ends[0] > slop / 8 ? 3 : 1 + (slope < 0);
    const uint32_t kept = wanted & rt_lane_bits(gaps <= RT_CONTACT_SLOPS * slop);
    *out = (manifold){kept % 2 + kept / 2,
                      normal,
                      {{point_x[0], point_y[0]}, {point_x[1], point_y[1]}},
                      {gaps[0], gaps[1]}};
    if (kept == 2) {
        out->points[0] = out->points[1];
        out->gaps[0] = out->gaps[1];
    }
    return true;
}

void rt_manifold(manifold *out, const hull *a, const hull *b, vec2 offset, float slop) {
    if (a->corners == 1 || b->corners == 1) {
        from_gap(out, rt_gap(a, b, offset), slop);
        return;
    }
    const float radius = a->radius + b->radius;
    const float reach = radius + RT_CONTACT_SLOPS * slop;
    out->count = 0;
    const parting of_a = rt_best_side(a, b, offset);
    if (of_a.distance > reach) return;
    const parting of_b = rt_best_side(b, a, negated(offset));
    if (of_b.distance > reach) return;
    /* Without a preference, rounding would swap the sides from step to step. */
    const bool on_a = of_a.distance + slop / 16 >= of_b.distance;
    const bool cores_apart = (of_a.distance > 0) | (of_b.distance > 0);

    gap nearest = {0};
    if (radius > 0 && cores_apart) {
        nearest = rt_gap(a, b, offset);
        const vec2 axis = on_a ? normal_of(a, of_a.side) : normal_of(b, of_b.side);
        if (fabsf(cross(nearest.normal, axis)) > ALIGNED) {
            from_gap(out, nearest, slop);
            return;
        }
    }
    if (clip(out, on_a ? a : b, on_a ? of_a.side : of_b.side, on_a ? b : a, on_a ? offset : negated(offset),
             slop)) {
        if (!on_a && out->count > 0) rt_manifold_flip(out, negated(offset));
    } else if (radius > 0 || !cores_apart) {
        /* Two sharp corners that have not met are left alone, so that one box slides past another. */
        from_gap(out, cores_apart ? nearest : rt_gap(a, b, offset), slop);
    }
}

/* Whether a chain bends towards `face` at one end, and the link there stands between the point and the
 * centre. */
static bool hidden_by(vec2 beyond, vec2 face, vec2 point, vec2 centre) {
    const vec2 along = direction_of(beyond, (vec2){0, 0});
    if (dot(along, face) <= ALIGNED) return false;
    /* In these, x runs along the neighbour and y is across it. */
    const vec2 from = unturned(point, along);
    const vec2 to = unturned(centre, along);
    if (from.y * to.y >= 0) return false;
    return from.x * fabsf(to.y) + to.x * fabsf(from.y) <= length_of(beyond) * (fabsf(from.y) + fabsf(to.y));
}

/* Replaces a normal that leans over the next link with the link's own, or drops it if that one takes the
 * load. */
static void smooth(manifold *out, const hull *link, uint32_t side, const neighbours *next, const hull *b,
                   vec2 offset, float slop) {
    const vec2 face = normal_of(link, side);
    const float lean = dot(out->normal, normal_of(link, 1));
    const uint32_t end = lean > 0;
    const vec2 along = direction_of(next->beyond[end], (vec2){0, 0});
    const bool leans = fabsf(lean) > ALIGNED / 16;
    if (leans ? dot(out->normal, along) <= ALIGNED : dot(out->normal, face) >= 0) return;

    const bool cores_apart = least_gap(out) + b->radius > 0;
    const vec2 next_face = (side == 0) == (end == 1) ? right_of(along) : left_of(along);
    const vec2 shift = sub(offset, corner_of(link, end));
    const bool next_is_nearer = rt_hull_lowest(b, next_face) + dot(shift, next_face) >
                                rt_hull_lowest(b, face) + dot(shift, face) + slop / 16;
    if (leans && (cores_apart || (dot(along, face) < 0 && next_is_nearer))) {
        out->count = 0;
    } else {
        clip(out, link, side, b, offset, slop);
    }
}

void rt_link_manifold(manifold *out, const hull *link, const neighbours *next, const hull *b, vec2 offset,
                      float slop) {
    rt_manifold(out, link, b, offset, slop);
    if (out->count == 0) return;
    /* A chain has two faces, and a shape meets the one that its centre is in front of. */
    const vec2 centre = add(b->centre, offset);
    const uint32_t side = dot(sub(centre, corner_of(link, 0)), normal_of(link, 0)) >= 0 ? 0 : 2;
    smooth(out, link, side, next, b, offset, slop);
    if (out->count == 0) return;

    const vec2 along = normal_of(link, 1);
    const vec2 middle = times(add(out->points[0], out->points[out->count - 1]), 0.5F);
    const float length = link->length[0];
    const float from_start = dot(sub(middle, corner_of(link, 0)), along);
    for (uint32_t end = 0; end < 2; end++) {
        const float from_end = larger(end == 0 ? from_start : length - from_start, slop / 16);
        const vec2 point = times(along, end == 0 ? from_end : -from_end);
        if (hidden_by(next->beyond[end], normal_of(link, side), point, sub(centre, corner_of(link, end))))
            out->count = 0;
    }
}
