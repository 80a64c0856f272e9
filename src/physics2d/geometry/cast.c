#include "cast.h"

enum { MAX_AXES = 32, MAX_GUESSES = 16, MAX_STRIDES = 8 };

/* Radians. In a longer turn, a corner could dip through a wall and come back unseen. */
static const float STRIDE_ANGLE = 0.5F;

static impact ray_on_side(const hull *shape, uint32_t side, vec2 from, vec2 path) {
    const vec2 normal = normal_of(shape, side);
    /* In these, x is the height above the side and y the distance along it. */
    const vec2 start = unturned(sub(from, corner_of(shape, side)), normal);
    const vec2 step = unturned(path, normal);
    const float height = start.x - shape->radius;
    if (height < 0 || step.x >= 0 || height > -step.x || shape->length[side] == 0) return RT_MISS;
    const float fraction = height / -step.x;
    /* With no allowance for rounding, a ray could pass between two sides. */
    const float rounding = 4e-7F * (fabsf(start.x) + fabsf(start.y) + shape->length[side]);
    if (!within(start.y + fraction * step.y, -rounding, shape->length[side] + rounding)) return RT_MISS;
    return (impact){fraction, {0, normal, add_times(from, path, fraction)}};
}

static impact ray_on_disc(vec2 centre, float radius, vec2 from, vec2 path) {
    const float length = length_of(path);
    const vec2 along = direction_of(path, (vec2){0, 0});
    const vec2 ahead = unturned(sub(centre, from), along);
    if (ahead.x <= 0 || fabsf(ahead.y) > radius) return RT_MISS;
    const float short_of = sqrtf((radius - ahead.y) * (radius + ahead.y));
    const float distance = larger(ahead.x - short_of, 0);
    if (distance > length) return RT_MISS;
    const vec2 normal = direction_of(turned((vec2){-short_of, -ahead.y}, along), negated(along));
    return (impact){distance / length, {0, normal, add_times(centre, normal, radius)}};
}

impact rt_cast_ray(const hull *shape, vec2 from, vec2 path) {
    impact first = RT_MISS;
    for (uint32_t side = 0; side < shape->sides; side++) {
        const impact hit = ray_on_side(shape, side, from, path);
        if (hit.fraction < first.fraction) first = hit;
    }
    if (shape->radius == 0) return first;
    for (uint32_t corner = 0; corner < shape->corners; corner++) {
        const impact hit = ray_on_disc(corner_of(shape, corner), shape->radius, from, path);
        if (hit.fraction < first.fraction) first = hit;
    }
    if (first.fraction > 1) return first;
    hull point;
    rt_hull_make_capsule(&point, from, from, 0);
    return rt_gap(shape, &point, (vec2){0, 0}).distance < 0 ? RT_MISS : first;
}

static turn turn_at(const motion *of, float fraction) {
    return of->angle == 0 ? (turn){1, 0} : turn_of(of->angle * fraction);
}

static vec2 shift_at(const motion *of, float fraction, turn by) {
    return add(times(of->move, fraction), sub(of->arm, turned(of->arm, by)));
}

placing rt_relative_placing(const motion *a, const motion *b, float fraction) {
    const turn of_a = turn_at(a, fraction);
    const turn of_b = turn_at(b, fraction);
    const vec2 shift = sub(shift_at(b, fraction, of_b), shift_at(a, fraction, of_a));
    return (placing){unturned(add(sub(b->origin, a->origin), shift), of_a), unturned(of_b, of_a)};
}

/* How far `b` is along an axis that is fixed in `a`. */
static float height_at(const hull *b, placing at, vec2 axis) {
    return dot(at.offset, axis) + rt_hull_lowest(b, unturned(axis, at.turn));
}

/*
 * The axis that parts the hulls now goes on parting them until `b` comes down to it. So find that moment, and
 * ask for the axis again.
 */
impact rt_cast_hull(const hull *a, const motion *of_a, const hull *b, const motion *of_b, float target,
                    float tolerance) {
    const placing end = rt_relative_placing(of_a, of_b, 1);
    const float turning = fabsf(of_a->angle) + fabsf(of_b->angle);
    const float stride = turning > STRIDE_ANGLE ? larger(STRIDE_ANGLE / turning, 1.0F / MAX_STRIDES) : 1;
    impact now = {0};
    for (uint32_t axes = 0; axes < MAX_AXES; axes++) {
        const placing at = rt_relative_placing(of_a, of_b, now.fraction);
        hull turned_b;
        rt_hull_turn(&turned_b, b, at.turn);
        now.gap = rt_gap(a, &turned_b, at.offset);
        if (now.gap.distance <= target + tolerance) break;

        const vec2 axis = now.gap.normal;
        const float floor = height_at(b, at, axis) - (now.gap.distance - target);
        /* In these, x is a fraction and y the height above the floor. */
        vec2 before = {now.fraction, now.gap.distance - target};
        const float last = smaller(now.fraction + stride, 1);
        vec2 after = {last,
                      height_at(b, last < 1 ? rt_relative_placing(of_a, of_b, last) : end, axis) - floor};
        if (after.y > 0) {
            if (last == 1) return RT_MISS;
            now.fraction = last;
            continue;
        }
        for (uint32_t guesses = 0; guesses < MAX_GUESSES && before.y > tolerance; guesses++) {
            /* A straight line is right at once if nothing turns, and halving is safe if something does. */
            const float share = guesses % 2 == 0 ? (before.y - tolerance / 2) / (before.y - after.y) : 0.5F;
            const float fraction = before.x + share * (after.x - before.x);
            const vec2 guess = {fraction,
                                height_at(b, rt_relative_placing(of_a, of_b, fraction), axis) - floor};
            *(guess.y > 0 ? &before : &after) = guess;
        }
        if (before.x == now.fraction) break;
        now.fraction = before.x;
    }
    return now;
}
