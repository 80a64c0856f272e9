/*
 * Changes each step before it is taken. A unit holds back from one that walks ahead of it, so a queue builds
 * little pressure and the first in it is free to go. Anything else that is in its way, it walks round.
 */
#include "units.h"

/* The share of a gap that a unit closes in a pass. */
static const double CLOSING = 0.2;

/* The share of its approach that a follower gives up. With all of it, a queue would pile up like sand. */
static const double RESTRAINT = 0.65;

/* A gap below this share of the radii counts as touching. */
static const double TOUCHING = 0.1;

/* The share of its approach that a unit turns aside, at one that it could push. */
static const double COURTESY = 0.6;

/* How plainly the other side must be shorter, for a unit to leave its usual one. */
static const double HANDEDNESS = 0.3;

static void follow(rt_unit *unit, const rt_unit *leader, rt_vec towards, double gap) {
    const double receding = rt_vec_dot(leader->velocity, towards);
    const double excess = rt_vec_dot(unit->step, towards) - CLOSING * gap - (receding > 0 ? receding : 0);
    if (excess > 0) unit->step = rt_vec_along(unit->step, towards, -RESTRAINT * excess);
}

/* Two that meet head on turn to the same hand, and so pass. */
static void walk_round(rt_unit *unit, const rt_unit *other, rt_vec towards, double gap) {
    const double excess = rt_vec_dot(unit->step, towards) - CLOSING * gap;
    if (!unit->is_walking || excess <= 0 || (other->party == unit->party && other->mobility > 0)) return;
    const double turned = other->mobility == 0 ? excess : COURTESY * excess;
    const rt_vec side = {-towards.y, towards.x};
    const double leaning = rt_vec_dot(rt_vec_between(other->heading, unit->heading), side);
    unit->step = rt_vec_along(rt_vec_along(unit->step, towards, -turned), side,
                              leaning < -HANDEDNESS ? -turned : turned);
}

static void note_touch(rt_unit *unit, const rt_unit *other) {
    if (!unit->is_walking) return;
    const rt_vec left = rt_vec_between(unit->at, unit->target);
    const double near = 2 * (unit->radius + other->radius);
    unit->touches_party |= unit->party == other->party;
    unit->is_hemmed_in |= (unit->party == other->party && other->status != RT_UNIT_MOVING) ||
                          rt_vec_dot(left, left) < near * near;
}

static void steer_pair(rt_unit *a, rt_unit *b) {
    const rt_vec apart = rt_vec_between(a->at, b->at);
    const double distance = rt_vec_length(apart), radii = a->radius + b->radius;
    if (distance == 0) return;
    const rt_vec to_b = rt_vec_scaled(apart, 1 / distance), to_a = rt_vec_scaled(to_b, -1);
    const double gap = distance > radii ? distance - radii : 0;
    if (gap < TOUCHING * radii) {
        note_touch(a, b);
        note_touch(b, a);
    }
    if (rt_vec_dot(a->heading, b->heading) <= 0 &&
        !(a->party == b->party && a->is_walking && b->is_walking)) {
        walk_round(a, b, to_b, gap);
        walk_round(b, a, to_a, gap);
    } else if (rt_vec_dot(a->heading, to_b) > rt_vec_dot(b->heading, to_a)) {
        follow(a, b, to_b, gap);
    } else {
        follow(b, a, to_a, gap);
    }
}

void rt_crowd_steer(rt_crowd *crowd) {
    for (const rt_unit_pair *pair = crowd->pairs; pair < crowd->pairs + crowd->pair_count; pair++) {
        rt_unit *a = &crowd->units[pair->a], *b = &crowd->units[pair->b];
        if (a->is_walking || b->is_walking) steer_pair(a, b);
    }
}
