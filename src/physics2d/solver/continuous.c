/*
 * Contacts are found where bodies stand, so one that moves more than its own thickness could jump a wall.
 * Such a body is stopped where it first meets one, with its velocity, and the next step has the contact.
 */
#include "physics2d/geometry/cast.h"
#include "physics2d/world/contacts.h"
#include "physics2d/world/pairs.h"
#include "physics2d/world/placement.h"
#include "solver.h"

typedef enum obstacles { MOVING_SOLIDS, STILL_SOLIDS, SENSED } obstacles;

typedef struct sweep {
    rt_physics *physics;
    uint32_t slot;
    bool bullet;
    float others_travel; /* The furthest that any point of a possible obstacle moves. */
} sweep;

static motion motion_of(const rt_physics *physics, const proxy *of) {
    if (!of->awake) return (motion){.origin = of->origin};
    const rt_f32x4 move = physics->solver->states[of->slot].move;
    return (motion){of->origin, physics->placement.bodies[of->slot].arm, {move[0], move[1]}, move[2]};
}

static float swing_of(const rt_physics *physics, uint32_t slot) {
    const body *of = &physics->placement.bodies[slot];
    const float off_centre = of->type == RT_DYNAMIC_BODY ? 0 : length_of(of->model->centre);
    return smaller(fabsf(physics->solver->states[slot].move[2]), 2) * (of->model->reach + off_centre);
}

static float travel_of(const rt_physics *physics, uint32_t slot) {
    const rt_f32x4 move = physics->solver->states[slot].move;
    return length_of((vec2){move[0], move[1]}) + swing_of(physics, slot);
}

static bounds swept_bounds(const rt_physics *physics, const proxy *of, float margin) {
    const vec2 move = motion_of(physics, of).move;
    const bounds start =
        rt_hull_bounds(&of->hull, of->origin, margin + (of->awake ? swing_of(physics, of->slot) : 0));
    return (bounds){add(start.low, (vec2){smaller(move.x, 0), smaller(move.y, 0)}),
                    add(start.high, (vec2){larger(move.x, 0), larger(move.y, 0)})};
}

static bool bounds_meet(bounds a, bounds b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

static bool is_obstacle(const sweep *run, const proxy *own, const proxy *other, obstacles wanted) {
    const rt_physics *physics = run->physics;
    if (!rt_can_meet(own, other) || !(own->part->shape.layer & other->part->shape.mask)) return false;
    if (other->type == RT_DYNAMIC_BODY && (!run->bullet || physics->body.bullet[other->row])) return false;
    const obstacles kind = (own->sensor | other->sensor)                         ? SENSED
                           : other->awake && travel_of(physics, other->slot) > 0 ? MOVING_SOLIDS
                                                                                 : STILL_SOLIDS;
    return kind == wanted && bounds_meet(swept_bounds(physics, own, 0), swept_bounds(physics, other, 0)) &&
           !rt_joined(physics, own, other);
}

/* Leaves them in `found`. */
static uint32_t find_obstacles(const sweep *run, const proxy *own, obstacles wanted) {
    rt_physics *physics = run->physics;
    const placement *placed = &physics->placement;
    const uint32_t mask = own->part->shape.mask;
    uint32_t count = rt_placement_find(
        physics, &placed->loose, swept_bounds(physics, own, wanted == STILL_SOLIDS ? 0 : run->others_travel),
        mask, 0);
    if (wanted != MOVING_SOLIDS)
        count = rt_placement_find(physics, &placed->settled, swept_bounds(physics, own, 0), mask, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (is_obstacle(run, own, physics->found[i], wanted)) physics->found[kept++] = physics->found[i];
    }
    return kept;
}

/* A link can be no deeper in an obstacle than that is thick. */
static float thickness_against(const proxy *own, const proxy *other) {
    return own->chain ? smaller(own->part->thickness, other->part->thickness) : own->part->thickness;
}

/* For a shape that starts deep in the obstacle: its centre, at least, must stay on its own side. */
static float stop_centre(const proxy *own, const motion *of_own, const proxy *other, const motion *of_other) {
    hull centre;
    rt_hull_make_capsule(&centre, own->hull.centre, own->hull.centre, 0);
    const float distance = rt_gap(&other->hull, &centre, sub(own->origin, other->origin)).distance;
    const float thickness = thickness_against(own, other);
    if (distance <= 0) return RT_MISS.fraction;
    const float target =
        distance < thickness / 8 ? distance * (1 - 1.0F / 1024) : smaller(thickness / 4, 0.9F * distance);
    return rt_cast_hull(&other->hull, of_other, &centre, of_own, target,
                        smaller(distance - target, thickness) / 4)
        .fraction;
}

/* A shape that would only graze is let be: it would lose the rest of its step at each seam of a floor. */
static float stopping_fraction(const rt_physics *physics, const proxy *own, const proxy *other) {
    const motion of_own = motion_of(physics, own);
    const motion of_other = motion_of(physics, other);
    const float thickness = thickness_against(own, other);
    const float tolerance = physics->tuning.slop / 4;
    const impact deep = rt_cast_hull(&other->hull, &of_other, &own->hull, &of_own, -thickness / 4,
                                     thickness > 0 ? thickness / 16 : tolerance);
    if (deep.fraction > 1) return deep.fraction;
    if (deep.fraction == 0)
        return (own->part->shape.one_way | other->part->shape.one_way)
                   ? RT_MISS.fraction
                   : stop_centre(own, &of_own, other, &of_other);
    const impact first = rt_cast_hull(&other->hull, &of_other, &own->hull, &of_own, 0, tolerance);
    const impact *stop = first.fraction > 0 && first.fraction < deep.fraction ? &first : &deep;
    const bool held = rt_one_way_holds(physics, other, stop->gap.normal) &&
                      rt_one_way_holds(physics, own, negated(stop->gap.normal));
    return held ? stop->fraction : RT_MISS.fraction;
}

/* From the moment that they meet, the body goes along with the obstacle. */
static rt_f32x4 stopped_move(const motion *own, const motion *other, float fraction) {
    if (is_zero(other->move) && other->angle == 0)
        return fraction * (rt_f32x4){own->move.x, own->move.y, own->angle, 0};
    const placing met = rt_relative_placing(other, own, fraction);
    const vec2 from_other =
        turned(sub(add(met.offset, turned(own->arm, met.turn)), other->arm), turn_of(other->angle));
    const vec2 move =
        add(add(sub(other->origin, own->origin), sub(other->arm, own->arm)), add(other->move, from_other));
    return (rt_f32x4){move.x, move.y, fraction * own->angle + (1 - fraction) * other->angle, 0};
}

static void stop_at(const sweep *run, obstacles wanted) {
    rt_physics *physics = run->physics;
    const body *mover = &physics->placement.bodies[run->slot];
    const proxy *earliest = NULL;
    float least = 1;
    for (const proxy *own = mover->proxies; own < mover->proxies + mover->model->proxy_count; own++) {
        for (uint32_t left = own->sensor ? 0 : find_obstacles(run, own, wanted); left > 0; left--) {
            const proxy *other = physics->found[left - 1];
            const float fraction = stopping_fraction(physics, own, other);
            if (!(fraction < least ||
                  (fraction == least && earliest != NULL && rt_proxy_key(other) < rt_proxy_key(earliest))))
                continue;
            least = fraction;
            earliest = other;
        }
    }
    if (earliest == NULL) return;
    const motion of_own = motion_of(physics, mover->proxies);
    const motion of_other = motion_of(physics, earliest);
    physics->solver->states[run->slot].move = stopped_move(&of_own, &of_other, least);
}

static rt_error sense_crossings(const sweep *run) {
    rt_physics *physics = run->physics;
    const body *mover = &physics->placement.bodies[run->slot];
    const float depth = physics->tuning.slop / 16;
    for (const proxy *own = mover->proxies; own < mover->proxies + mover->model->proxy_count; own++) {
        const motion of_own = motion_of(physics, own);
        for (uint32_t left = find_obstacles(run, own, SENSED); left > 0; left--) {
            const proxy *other = physics->found[left - 1];
            const motion of_other = motion_of(physics, other);
            const impact met = rt_cast_hull(&other->hull, &of_other, &own->hull, &of_own, -depth, depth / 2);
            if (met.fraction == 0 || met.fraction > 1) continue;
            const bool own_first = own->row < other->row;
            const vec2 point = add_times(add(other->origin, met.gap.point), of_other.move, met.fraction);
            const rt_error error = rt_contacts_add_crossing(
                physics, own_first ? (proxy_pair){own, other} : (proxy_pair){other, own}, point,
                own_first ? negated(met.gap.normal) : met.gap.normal);
            if (error != RT_OK) return error;
        }
    }
    return RT_OK;
}

/* Bullets go second, and so meet the other bodies on the paths that those really take. */
static rt_error sweep_all(rt_physics *physics, bool bullets, bool any_sensor) {
    const placement *placed = &physics->placement;
    sweep run = {physics, 0, bullets, 0};
    for (uint32_t slot = 1; slot < placed->slot_end; slot++) {
        const body *each = &placed->bodies[slot];
        const bool blocks = each->type == RT_KINEMATIC_BODY ||
                            (bullets && each->type == RT_DYNAMIC_BODY && !physics->body.bullet[each->row]);
        if (blocks) run.others_travel = larger(run.others_travel, travel_of(physics, slot));
    }
    for (run.slot = 1; run.slot < placed->slot_end; run.slot++) {
        const body *each = &placed->bodies[run.slot];
        if (!each->awake || each->type == RT_STATIC_BODY || (physics->body.bullet[each->row] != 0) != bullets)
            continue;
        if (!bullets && !each->squeezed && travel_of(physics, run.slot) <= each->model->thickness / 2)
            continue;
        if (each->type == RT_DYNAMIC_BODY && run.others_travel > 0) stop_at(&run, MOVING_SOLIDS);
        if (each->type == RT_DYNAMIC_BODY) stop_at(&run, STILL_SOLIDS);
        const rt_error error = any_sensor ? sense_crossings(&run) : RT_OK;
        if (error != RT_OK) return error;
    }
    return RT_OK;
}

rt_error rt_solver_sweep(rt_physics *physics) {
    const placement *placed = &physics->placement;
    bool any_bullet = false;
    for (uint32_t slot = 1; slot < placed->slot_end; slot++)
        any_bullet |= physics->body.bullet[placed->bodies[slot].row];
    const bool any_sensor = physics->models.sensor_count > 0;
    const uint32_t sorted_count = physics->contact_count;
    rt_error error = sweep_all(physics, false, any_sensor);
    if (error == RT_OK && any_bullet) error = sweep_all(physics, true, any_sensor);
    if (error == RT_OK) rt_contacts_merge_crossings(physics, sorted_count);
    return error;
}
