#include "surroundings.h"

#include "physics2d/world/contacts.h"
#include "scene/sort.h"

enum { MAX_ADVANCES = 16 };

static bool is_solid(const proxy *own) {
    return !own->sensor && !own->chain;
}

static bool collides(const proxy *own, const proxy *other) {
    const rt_shape2d *a = &own->part->shape;
    const rt_shape2d *b = &other->part->shape;
    return is_solid(own) && (a->layer & b->mask) && (b->layer & a->mask);
}

float rt_walker_depth(const walker *walking) {
    float depth = 0;
    for (const proxy *own = walking->own.first; own < walking->own.end; own++) {
        if (is_solid(own)) depth = larger(depth, own->hull.radius - rt_hull_lowest(&own->hull, walking->up));
    }
    return depth;
}

void rt_walker_look(walker *walking, float reach, bool only_static) {
    rt_physics *physics = walking->physics;
    bounds near = {walking->position, walking->position};
    uint32_t mask = 0;
    for (const proxy *own = walking->own.first; own < walking->own.end; own++) {
        if (!is_solid(own)) continue;
        const bounds box = rt_hull_bounds(&own->hull, walking->position, reach + 4 * walking->skin);
        near = (bounds){{smaller(near.low.x, box.low.x), smaller(near.low.y, box.low.y)},
                        {larger(near.high.x, box.high.x), larger(near.high.y, box.high.y)}};
        mask |= own->part->shape.mask;
    }
    const proxy **unsorted = (const proxy **)physics->unsorted_hits;
    uint32_t count = 0;
    for (uint32_t left = rt_placement_find_all(physics, near, mask); left > 0; left--) {
        const proxy *other = physics->found[left - 1];
        if (other->row == walking->own.first->row || other->sensor ||
            (only_static && other->type != RT_STATIC_BODY))
            continue;
        if (walking->drops && other->part->shape.one_way) continue;
        unsorted[count] = other;
        physics->items[count] = rt_proxy_key(other) << RT_INDEX_BITS | count;
        count++;
    }
    rt_sort_items(physics->items, physics->spare_items, count, RT_INDEX_BITS, 64 - RT_INDEX_BITS);
    for (uint32_t i = 0; i < count; i++) physics->found[i] = unsorted[physics->items[i] & RT_INDEX_MASK];
    walking->obstacle_count = count;
}

/* A foot on a peak is below the lines of both its sides. */
static bool is_on_peak(const walker *walking, const proxy *own, const proxy *other) {
    const gap found = rt_gap(&other->hull, &own->hull, sub(walking->position, other->origin));
    if (found.distance < 0 || dot(found.normal, walking->up) < walking->least_cosine) return false;
    if (!other->chain) return true;
    const vec2 beyond = other->next.beyond[dot(found.normal, normal_of(&other->hull, 1)) > 0];
    return dot(beyond, found.normal) < 0;
}

/* A one-way shape is there for a character who is above it, or was before it last rose. */
static bool is_there(const walker *walking, const proxy *own, const proxy *other) {
    if (!collides(own, other)) return false;
    if (!other->part->shape.one_way) return true;
    const rt_physics *physics = walking->physics;
    const hull *shape = &other->hull;
    const vec2 offset = sub(walking->position, other->origin);
    const vec2 velocity = {physics->body.velocity_x[other->row], physics->body.velocity_y[other->row]};
    uint32_t upper_sides = 0;
    for (uint32_t side = 0; side < shape->sides; side++) {
        const vec2 normal = normal_of(shape, side);
        if (!rt_one_way_holds(physics, other, normal) || (shape->length[side] == 0 && shape->corners > 1))
            continue;
        upper_sides++;
        const float height = rt_hull_lowest(&own->hull, normal) +
                             dot(sub(offset, corner_of(shape, side)), normal) - own->hull.radius -
                             shape->radius;
        if (height >= -walking->skin - larger(0, dot(velocity, normal)) * physics->tuning.seconds)
            return true;
    }
    return (other->chain || upper_sides > 1) && is_on_peak(walking, own, other);
}

/* Whether the point is a corner with a gentle side. */
static bool is_ledge(const walker *walking, const proxy *other, gap found) {
    const hull *shape = &other->hull;
    const vec2 core = add_times(found.point, found.normal, -shape->radius);
    for (uint32_t side = 0; side < shape->sides; side++) {
        const bool gentle =
            shape->length[side] > 0 && dot(normal_of(shape, side), walking->up) >= walking->least_cosine;
        for (uint32_t end = 0; gentle && end < 2; end++) {
            if (length_of(sub(core, corner_of(shape, (side + end) % shape->sides))) < walking->skin)
                return true;
        }
    }
    for (uint32_t end = 0; other->chain && end < 2; end++) {
        const vec2 along = direction_of(other->next.beyond[end], walking->up);
        if (dot(along, found.normal) <= 0.02F && fabsf(cross(along, walking->up)) >= walking->least_cosine &&
            length_of(sub(core, corner_of(shape, end))) < walking->skin)
            return true;
    }
    return false;
}

/* `offset` is where the character was when the gap was found. */
static surface surface_of(const walker *walking, const proxy *other, gap found, vec2 offset) {
    surface made = {other, found.normal, sub(found.point, offset), found.distance, RT_NO_FOOTING};
    const float rise = dot(found.normal, walking->up);
    if (rise >= walking->least_cosine) {
        made.footing = RT_SLOPE;
    } else if (rise > 0 && dot(made.point, walking->up) + rt_walker_depth(walking) <= walking->step_height &&
               is_ledge(walking, other, found)) {
        made.footing = RT_LEDGE;
    }
    return made;
}

/* A corner that lies flush in a nearer surface is a seam. */
static bool is_seam(const surfaces *all, const surface *tested, float skin) {
    for (const surface *other = all->list; other < all->list + all->count; other++) {
        const bool nearer =
            other->distance < tested->distance || (other->distance == tested->distance && other < tested);
        if (nearer && dot(other->normal, tested->normal) > 0.5F &&
            dot(sub(tested->point, other->point), other->normal) < skin / 8)
            return true;
    }
    return false;
}

void rt_walker_feel(walker *walking, surfaces *out) {
    surfaces all = {0};
    walking->clearance = walking->skin;
    for (uint32_t index = 0; index < walking->obstacle_count; index++) {
        const proxy *other = walking->physics->found[index];
        const vec2 offset = sub(walking->position, other->origin);
        for (const proxy *own = walking->own.first; own < walking->own.end; own++) {
            if (!is_there(walking, own, other)) continue;
            const gap found = rt_gap(&other->hull, &own->hull, offset);
            if (found.distance > 1.25F * walking->skin ||
                !rt_one_way_holds(walking->physics, other, found.normal))
                continue;
            if (other->type != RT_DYNAMIC_BODY)
                walking->clearance = smaller(walking->clearance, found.distance);
            if (all.count < RT_MAX_SURFACES)
                all.list[all.count++] = surface_of(walking, other, found, offset);
        }
    }
    out->count = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        if (!is_seam(&all, &all.list[i], walking->skin)) out->list[out->count++] = all.list[i];
    }
}

/* The share of the move at which the distance falls to `target`, with the gap there; above 1 if it never
 * does. */
static float approach(const hull *other, const hull *own, vec2 offset, vec2 move, float target,
                      float tolerance, gap *found) {
    const float rounding = 1e-5F * (fabsf(move.x) + fabsf(move.y));
    float fraction = 0;
    for (uint32_t advances = 0;; advances++) {
        *found = rt_gap(other, own, add_times(offset, move, fraction));
        const float closing = -dot(found->normal, move);
        if (closing <= rounding || found->distance - closing * (1 - fraction) >= target) return 2;
        if (found->distance <= target + tolerance || advances == MAX_ADVANCES) return fraction;
        fraction += (found->distance - target) / closing;
    }
}

float rt_walker_advance(walker *walking, vec2 move, surface *stop) {
    const float target = larger(walking->clearance, walking->skin / 8) / 2;
    float least = 1;
    float kept = 1;
    for (uint32_t index = 0; index < walking->obstacle_count; index++) {
        const proxy *other = walking->physics->found[index];
        const vec2 offset = sub(walking->position, other->origin);
        for (const proxy *own = walking->own.first; own < walking->own.end; own++) {
            if (!is_there(walking, own, other)) continue;
            gap found;
            const float fraction =
                approach(&other->hull, &own->hull, offset, move, target, target / 8, &found);
            if (fraction >= least || !rt_one_way_holds(walking->physics, other, found.normal)) continue;
            least = fraction;
            /* Back along the way that it came, which is known to be free, until the skin is whole. */
            kept =
                clamped(fraction + (walking->skin - found.distance) / dot(found.normal, move), 0, fraction);
            *stop = surface_of(walking, other, found, add_times(offset, move, fraction));
        }
    }
    walking->position = add_times(walking->position, move, kept);
    return kept;
}

vec2 rt_walker_way_out(const walker *walking, bool of_static) {
    vec2 way = {0, 0};
    float deepest = walking->skin / 2;
    for (uint32_t index = 0; index < walking->obstacle_count; index++) {
        const proxy *other = walking->physics->found[index];
        if (other->type != (of_static ? RT_STATIC_BODY : RT_KINEMATIC_BODY)) continue;
        const vec2 offset = sub(walking->position, other->origin);
        for (const proxy *own = walking->own.first; own < walking->own.end; own++) {
            if (!is_there(walking, own, other)) continue;
            gap found = rt_gap(&other->hull, &own->hull, offset);
            if (found.distance < 0 && other->chain) {
                manifold touch;
                rt_link_manifold(&touch, &other->hull, &other->next, &own->hull, offset,
                                 walking->physics->tuning.slop);
                if (touch.count == 0) continue;
                found = (gap){least_gap(&touch), touch.normal, found.point};
            }
            if (found.distance >= deepest || !rt_one_way_holds(walking->physics, other, found.normal))
                continue;
            deepest = found.distance;
            way = times(found.normal, walking->skin - found.distance);
        }
    }
    return way;
}
