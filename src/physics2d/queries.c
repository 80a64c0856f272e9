/* Rays, casts and overlaps. Each tests every proxy whose leaf it meets, so no answer depends on a tree's
 * form. */
#include "geometry/cast.h"
#include "scene/sort.h"
#include "world/contacts.h"
#include "world/models.h"
#include "world/pairs.h"
#include "world/placement.h"

typedef struct query {
    rt_physics *physics;
    const rt_query_filter *filter;
    uint32_t count;

    hull hull; /* Turned, and relative to `motion.origin`. */
    motion motion;
    bool is_ray, all;
    bounds start;
    vec2 inverse_move;
    float nearest;
} query;

const rt_hit2d *rt_physics_hits(const rt_physics *physics) {
    return physics->hits;
}

static bool is_wanted(const query *asked, const proxy *other) {
    return (int32_t)other->row != asked->filter->ignore && (!other->sensor || asked->filter->sensors);
}

static void add_hit(query *asked, const proxy *other, gap found, float fraction) {
    rt_physics *physics = asked->physics;
    physics->unsorted_hits[asked->count] =
        (rt_hit2d){(int32_t)other->row, other->shape, add(other->origin, found.point),
                   found.normal,        fraction,     larger(0, -found.distance)};
    physics->items[asked->count] = rt_proxy_key(other) << RT_INDEX_BITS | asked->count;
    asked->count++;
}

/* Keeps for each shape its earliest hit, or its deepest. */
static int32_t sort_hits(const query *asked) {
    rt_physics *physics = asked->physics;
    uint64_t *items = physics->items;
    const rt_hit2d *found = physics->unsorted_hits;
    rt_sort_items(items, physics->spare_items, asked->count, RT_INDEX_BITS, 64 - RT_INDEX_BITS);
    uint32_t count = 0;
    for (uint32_t i = 0; i < asked->count; i++) {
        const uint32_t index = items[i] & RT_INDEX_MASK;
        const rt_hit2d *hit = &found[index];
        const rt_hit2d *last = count > 0 ? &found[items[count - 1] & RT_INDEX_MASK] : NULL;
        const bool same_shape = last != NULL && last->entity == hit->entity && last->shape == hit->shape;
        if (same_shape && (hit->fraction > last->fraction ||
                           (hit->fraction == last->fraction && hit->depth <= last->depth)))
            continue;
        count += !same_shape;
        items[count - 1] = (uint64_t)rt_float_key(hit->fraction) << RT_INDEX_BITS | index;
    }
    rt_sort_items(items, physics->spare_items, count, RT_INDEX_BITS, 32);
    if (!asked->all) count = rt_min(count, 1);
    for (uint32_t i = 0; i < count; i++) physics->hits[i] = found[items[i] & RT_INDEX_MASK];
    return (int32_t)count;
}

static bool is_near(vec2 point) {
    return fabsf(point.x) <= 4 * RT_FARTHEST && fabsf(point.y) <= 4 * RT_FARTHEST;
}

static rt_error begin(query *asked, const rt_shape2d *shape, const rt_pose2d *pose) {
    rt_physics *physics = asked->physics;
    if (!is_near(pose->position) || !is_near((vec2){pose->rotation, 0}))
        return rt_physics_fail(physics, RT_ERROR_BAD_QUERY, RT_NO_ENTITY,
                               "its place must be numbers within 4,000,000 of 0");
    rt_hull_make_capsule(&asked->hull, (vec2){0, 0}, (vec2){0, 0}, 0);
    if (shape != NULL) {
        part made;
        const char *problem = shape->form != RT_FORM_CONVEX ? "a query takes a convex shape, and no chain"
                                                            : rt_part_make(&made, shape, NULL);
        if (problem != NULL) return rt_physics_fail(physics, RT_ERROR_BAD_SHAPE, RT_NO_ENTITY, problem);
        rt_hull_turn(&asked->hull, &made.hull, turn_of(pose->rotation));
    }
    asked->motion.origin = pose->position;
    asked->start = rt_hull_bounds(&asked->hull, pose->position, 0);
    return rt_placement_freshen(physics);
}

static void cast_at(query *asked, const proxy *other, float entry) {
    if (!is_wanted(asked, other)) return;
    const motion *own = &asked->motion;
    const float tolerance = asked->physics->tuning.slop / 8;
    const impact met = asked->is_ray ? rt_cast_ray(&other->hull, sub(own->origin, other->origin), own->move)
                                     : rt_cast_hull(&other->hull, &(motion){.origin = other->origin},
                                                    &asked->hull, own, 0, tolerance);
    /* A shape that starts against another can leave it, or slide along it. */
    if (!asked->is_ray && met.fraction == 0 && dot(met.gap.normal, own->move) >= -tolerance) return;
    /* No hit is before its leaf, whatever the rounding, so a leaf after the nearest hit can be passed by. */
    const float fraction = larger(entry, met.fraction);
    if (fraction > asked->nearest) return;
    if (!asked->all) asked->nearest = fraction;
    add_hit(asked, other, met.gap, fraction);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree.
static void walk_cast(query *asked, const proxy_set *set, uint32_t level, uint32_t number) {
    const rt_node *node = &set->tree.levels[level][number];
    const rt_f32x4 x[] = {(node->min_x - asked->start.high.x) * asked->inverse_move.x,
                          (node->max_x - asked->start.low.x) * asked->inverse_move.x};
    const rt_f32x4 y[] = {(node->min_y - asked->start.high.y) * asked->inverse_move.y,
                          (node->max_y - asked->start.low.y) * asked->inverse_move.y};
    const rt_f32x4 entry =
        rt_lanes_max(rt_splat(0), rt_lanes_max(rt_lanes_min(x[0], x[1]), rt_lanes_min(y[0], y[1])));
    const rt_f32x4 exit = rt_lanes_min(rt_lanes_max(x[0], x[1]), rt_lanes_max(y[0], y[1]));
    rt_f32x4 waiting = rt_lanes_choose((entry <= exit) & ((node->layers & (int32_t)asked->filter->mask) != 0),
                                       -entry, rt_splat(-INFINITY));
    for (parting next = highest_lane(waiting, 0); - next.distance <= asked->nearest;
         next = highest_lane(waiting, 0)) {
        waiting[next.side] = -INFINITY;
        const uint32_t child = number * 4 + next.side;
        if (level > 0) {
            walk_cast(asked, set, level - 1, child);
        } else {
            cast_at(asked, &set->proxies[set->tree.leaf_bodies[child].row], entry[next.side]);
        }
    }
}

static float inverse_of(float move) {
    return fabsf(move) < 1e-20F ? 1e20F : 1 / move;
}

static int32_t cast(query *asked, const rt_shape2d *shape, const rt_pose2d *from, vec2 to) {
    const placement *placed = &asked->physics->placement;
    const rt_error error = is_near(to) ? begin(asked, shape, from) : begin(asked, shape, &(rt_pose2d){to, 0});
    if (error != RT_OK) return -(int32_t)error;
    asked->is_ray = shape == NULL;
    asked->motion.move = sub(to, from->position);
    asked->inverse_move = (vec2){inverse_of(asked->motion.move.x), inverse_of(asked->motion.move.y)};
    asked->nearest = 1;
    walk_cast(asked, &placed->settled, placed->settled.tree.root_level, 0);
    walk_cast(asked, &placed->loose, placed->loose.tree.root_level, 0);
    return sort_hits(asked);
}

int32_t rt_physics_raycast(rt_physics *physics, const rt_vec2 *from, const rt_vec2 *to,
                           const rt_query_filter *filter, bool all) {
    return cast(&(query){.physics = physics, .filter = filter, .all = all}, NULL, &(rt_pose2d){*from, 0},
                *to);
}

int32_t rt_physics_cast_shape(rt_physics *physics, const rt_shape2d *shape, const rt_pose2d *from,
                              const rt_vec2 *to, const rt_query_filter *filter, bool all) {
    return cast(&(query){.physics = physics, .filter = filter, .all = all}, shape, from, *to);
}

int32_t rt_physics_overlap(rt_physics *physics, const rt_shape2d *shape, const rt_pose2d *pose,
                           const rt_query_filter *filter) {
    query asked = {.physics = physics, .filter = filter, .all = true};
    const rt_error error = begin(&asked, shape, pose);
    if (error != RT_OK) return -(int32_t)error;
    for (uint32_t left = rt_placement_find_all(physics, asked.start, filter->mask); left > 0; left--) {
        const proxy *other = physics->found[left - 1];
        if (!is_wanted(&asked, other)) continue;
        const gap found = rt_gap(&other->hull, &asked.hull, sub(pose->position, other->origin));
        if (found.distance <= 0) add_hit(&asked, other, found, 0);
    }
    return sort_hits(&asked);
}

static bool touched(const rt_physics *physics, const proxy *own, const proxy *other) {
    const proxy_pair pair = own->row < other->row ? (proxy_pair){own, other} : (proxy_pair){other, own};
    return rt_can_meet(own, other) && rt_contacts_flags(physics, rt_key_of(pair)) & RT_TOUCHING;
}

static void add_contacts(query *asked, const proxy *own) {
    rt_physics *physics = asked->physics;
    const float slop = physics->tuning.slop;
    const bounds near = rt_hull_bounds(&own->hull, own->origin, RT_CONTACT_SLOPS * slop);
    for (uint32_t left = rt_placement_find_all(physics, near, asked->filter->mask); left > 0; left--) {
        const proxy *other = physics->found[left - 1];
        if (!is_wanted(asked, other) || (own->sensor && !asked->filter->sensors) ||
            !touched(physics, own, other))
            continue;
        manifold touch;
        rt_pair_manifold(&touch, (proxy_pair){other, own}, slop);
        if (touch.count == 0) continue;
        const vec2 point = times(add(touch.points[0], touch.points[touch.count - 1]), 0.5F);
        add_hit(asked, other, (gap){least_gap(&touch), touch.normal, point}, 0);
    }
}

int32_t rt_physics_contacts(rt_physics *physics, int32_t entity, const rt_query_filter *filter) {
    rt_error error = rt_physics_require_body(physics, entity);
    if (error == RT_OK) error = rt_placement_freshen(physics);
    if (error != RT_OK) return -(int32_t)error;
    query asked = {.physics = physics, .filter = filter, .all = true};
    const proxy_span own = rt_proxies_of(&physics->placement, (uint32_t)entity);
    for (const proxy *each = own.first; each < own.end; each++) add_contacts(&asked, each);
    return sort_hits(&asked);
}
