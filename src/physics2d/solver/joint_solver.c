/*
 * Every joint is some locked directions, and one free direction with a spring, limits and a motor. The types
 * differ only in which directions those are.
 */
#include "physics2d/world/events.h"
#include "physics2d/world/joints.h"
#include "physics2d/world/placement.h"
#include "physics2d/world/sleep.h"
#include "scene/sort.h"
#include "solver.h"

#include <string.h>

/* Much stiffer, and a taut chain of light links starts to shake. */
static const float JOINT_HERTZ = 72;
static const float JOINT_DAMPING = 2;

static vec2 trusted_point(vec2 point) {
    return (vec2){rt_trusted(point.x, 8 * RT_FARTHEST), rt_trusted(point.y, 8 * RT_FARTHEST)};
}

static bool moves(const body *end) {
    return end->awake && end->type == RT_DYNAMIC_BODY;
}

static void describe(const rt_physics *physics, uint32_t index, const body *a, const body *b,
                     joint_work *out) {
    const joints_columns *table = &physics->joints;
    const joint_frame *frame = &table->frame[index];
    const bool drags = table->type[index] == RT_JOINT_DRAG;
    *out = (joint_work){
        .index = index,
        .type = table->type[index],
        .slot_a = a->awake ? rt_slot_of(&physics->placement, a->row) : 0,
        .slot_b = b->awake ? rt_slot_of(&physics->placement, b->row) : 0,
        .arm_a = drags ? (vec2){0, 0} : sub(turned(trusted_point(frame->anchor_a), a->turn), a->arm),
        .arm_b = sub(turned(trusted_point(frame->anchor_b), b->turn), b->arm),
        .a_to_b = add(sub(b->origin, drags ? table->settings[index].target : a->origin), sub(b->arm, a->arm)),
        .axis = turned(trusted_point(frame->axis), a->turn),
        .angle = rt_joint_angle(physics, index, a, b),
        .settings = rt_joint_settings_at(physics, index),
    };
}

rt_error rt_joints_gather(rt_physics *physics) {
    solver *work = physics->solver;
    const joints_columns *table = &physics->joints;
    body *bodies = physics->placement.bodies;
    work->joint_count = physics->uncolliding_count = 0;
    for (uint32_t index = 0; index < *table->record.length; index++) {
        int32_t rows[2];
        rt_joint_ends(physics, index, rows);
        if (rt_status_of(physics, (uint32_t)rows[1]) == RT_RESTING &&
            (rows[0] == RT_NO_ENTITY || rt_status_of(physics, (uint32_t)rows[0]) == RT_RESTING))
            continue;
        if (table->type[index] > RT_JOINT_DRAG ||
            rt_joint_settings_problem(&table->settings[index], table->type[index]) != NULL)
            return rt_physics_fail(physics, RT_ERROR_STATE_DAMAGED, RT_NO_ENTITY,
                                   "PhysicsJoints holds no valid joint");
        body ends[2];
        for (uint32_t end = 0; end < 2; end++) {
            const rt_error error = rt_joint_body(physics, rows[end], &ends[end]);
            if (error != RT_OK) return error;
        }
        if (!moves(&ends[0]) && !moves(&ends[1])) continue;
        joint_work *joint = &work->joints[work->joint_count++];
        describe(physics, index, &ends[0], &ends[1], joint);
        /* Slot 0 takes these too, and is reset below. */
        bodies[joint->slot_a].carried |= ends[1].awake && !moves(&ends[1]);
        bodies[joint->slot_b].carried |= ends[0].awake && !moves(&ends[0]);
        if (rows[0] == RT_NO_ENTITY || table->flags[index] & RT_JOINT_COLLIDES) continue;
        bodies[joint->slot_a].jointed = bodies[joint->slot_b].jointed = true;
        physics->uncolliding[physics->uncolliding_count++] = (uint64_t)rt_min(ends[0].row, ends[1].row)
                                                                 << RT_HANDLE_INDEX_BITS |
                                                             rt_max(ends[0].row, ends[1].row);
    }
    bodies[0].jointed = false;
    rt_sort_items(physics->uncolliding, physics->spare_items, physics->uncolliding_count, 0,
                  2 * RT_HANDLE_INDEX_BITS);
    return RT_OK;
}

static inline float coupling(const joint_work *joint, const joint_row *first, const joint_row *second) {
    return (joint->inverse_a[0] + joint->inverse_b[0]) * dot(first->along, second->along) +
           joint->inverse_a[2] * first->lever_a * second->lever_a +
           joint->inverse_b[2] * first->lever_b * second->lever_b;
}

static inline float inverse_or_zero(float value, float smallest) {
    return value > smallest ? 1 / value : 0;
}

/* By the factors L D L'. A direction in which neither body can move, or that repeats another, gets no mass.
 */
static void invert_locks(joint_work *joint) {
    const joint_row *rows = joint->locks;
    const float k00 = coupling(joint, &rows[0], &rows[0]);
    const float k01 = coupling(joint, &rows[0], &rows[1]);
    const float k11 = coupling(joint, &rows[1], &rows[1]);
    const float d0 = inverse_or_zero(k00, 0);
    const float l10 = k01 * d0;
    const float d1 = inverse_or_zero(k11 - l10 * k01, 1e-6F * k11);
    float l20 = 0, l21 = 0, d2 = 0;
    if (joint->lock_count == 3) {
        const float k02 = coupling(joint, &rows[0], &rows[2]);
        const float k12 = coupling(joint, &rows[1], &rows[2]) - l10 * k02;
        const float k22 = coupling(joint, &rows[2], &rows[2]);
        l21 = k12 * d1;
        d2 = inverse_or_zero(k22 - k02 * d0 * k02 - l21 * k12, 1e-6F * k22);
        l20 = k02 * d0 - l21 * l10;
    }
    const float m01 = -l10 * d1 + l20 * l21 * d2;
    const float masses[3][3] = {{d0 + l10 * l10 * d1 + l20 * l20 * d2, m01, -l20 * d2},
                                {m01, d1 + l21 * l21 * d2, -l21 * d2},
                                {-l20 * d2, -l21 * d2, d2}};
    memcpy(joint->lock_masses, masses, sizeof masses);
}

/* `arm_a` reaches the point of `a` that is held against the anchor of `b`. */
static inline joint_row row_along(vec2 along, vec2 arm_a, vec2 arm_b, vec2 span) {
    return (joint_row){along, cross(arm_a, along), cross(arm_b, along), dot(span, along)};
}

static bool is_rigid(const rt_joint_settings *settings) {
    return settings->hertz == 0 && settings->max_force == 0 && !rt_is_finite(settings->lower) &&
           !rt_is_finite(settings->upper);
}

static inline void set_rows(joint_work *joint, uint32_t lock_count, joint_row first, joint_row second,
                            joint_row free) {
    joint->lock_count = lock_count;
    joint->locks[0] = first;
    joint->locks[1] = second;
    joint->free = joint->driven = free;
}

static void aim(const solver *work, joint_work *joint) {
    const rt_f32x4 move_a = work->states[joint->slot_a].move;
    const rt_f32x4 move_b = work->states[joint->slot_b].move;
    const turn turn_a = turn_of(rt_trusted(move_a[2], RT_FARTHEST));
    const vec2 arm_a = turned(joint->arm_a, turn_a);
    const vec2 arm_b = turned(joint->arm_b, turn_of(rt_trusted(move_b[2], RT_FARTHEST)));
    const vec2 span =
        add(add(joint->a_to_b, sub(arm_b, arm_a)), (vec2){move_b[0] - move_a[0], move_b[1] - move_a[1]});
    const joint_row angle = {{0, 0}, 1, 1, joint->angle + (move_b[2] - move_a[2])};
    const joint_row none = {0};
    if (joint->type == RT_JOINT_DISTANCE) {
        const joint_row length = row_along(direction_of(span, (vec2){1, 0}), arm_a, arm_b, span);
        const bool rigid = is_rigid(&joint->settings);
        set_rows(joint, rigid, rigid ? length : none, none, rigid ? none : length);
        joint->locks[0].value -= joint->settings.rest;
    } else if (joint->type == RT_JOINT_PRISMATIC || joint->type == RT_JOINT_WHEEL) {
        const vec2 axis = turned(joint->axis, turn_a);
        const vec2 slider = add(arm_a, span);
        const bool wheel = joint->type == RT_JOINT_WHEEL;
        set_rows(joint, wheel ? 1 : 2, row_along(left_of(axis), slider, arm_b, span), wheel ? none : angle,
                 row_along(axis, slider, arm_b, span));
        if (wheel) joint->driven = angle;
    } else {
        set_rows(joint, joint->type == RT_JOINT_WELD ? 3 : 2, row_along((vec2){1, 0}, arm_a, arm_b, span),
                 row_along((vec2){0, 1}, arm_a, arm_b, span),
                 joint->type == RT_JOINT_REVOLUTE ? angle : none);
        joint->locks[2] = joint->type == RT_JOINT_WELD ? angle : none;
    }
    joint->turned_arm_b = arm_b;
    invert_locks(joint);
    joint->free_mass = inverse_or_zero(coupling(joint, &joint->free, &joint->free), 0);
    joint->driven_mass = inverse_or_zero(coupling(joint, &joint->driven, &joint->driven), 0);
}

void rt_joints_prepare(rt_physics *physics) {
    const solver *work = physics->solver;
    for (joint_work *joint = work->joints; joint < work->joints + work->joint_count; joint++) {
        const rt_joint_settings *settings = &joint->settings;
        joint->inverse_a = work->states[joint->slot_a].inverse_mass;
        joint->inverse_b = work->states[joint->slot_b].inverse_mass;
        joint->spring = softness_of(settings->hertz, settings->damping_ratio, work->seconds);
        joint->locks_are_springs =
            settings->hertz > 0 && (joint->type == RT_JOINT_WELD || joint->type == RT_JOINT_DRAG);
        aim(work, joint);
        /* What has been switched off since the last step keeps no force. */
        const joint_forces *stored = &physics->joints.forces[joint->index];
        const float share = joint->free_mass > 0 ? work->seconds : 0;
        joint_forces *impulses = &joint->impulses;
        for (uint32_t i = 0; i < joint->lock_count; i++)
            impulses->locks[i] = rt_storable(stored->locks[i]) * work->seconds;
        impulses->spring = settings->hertz > 0 ? rt_storable(stored->spring) * share : 0;
        impulses->motor = settings->max_force > 0 && joint->driven_mass > 0
                              ? rt_storable(stored->motor) * work->seconds
                              : 0;
        impulses->lower = rt_is_finite(settings->lower) ? rt_storable(stored->lower) * share : 0;
        impulses->upper = rt_is_finite(settings->upper) ? rt_storable(stored->upper) * share : 0;
    }
}

/* A joint's two velocities, and what it has done to them. */
typedef struct joint_pass {
    const joint_work *joint;
    rt_f32x4 a, b;
    joint_impulse applied;
} joint_pass;

static inline joint_impulse plus_row(joint_impulse sum, const joint_row *row, float impulse) {
    return (joint_impulse){add_times(sum.linear, row->along, impulse), sum.on_a + row->lever_a * impulse,
                           sum.on_b + row->lever_b * impulse};
}

static inline void apply(joint_pass *pass, joint_impulse impulse) {
    pass->a -= pass->joint->inverse_a * (rt_f32x4){impulse.linear.x, impulse.linear.y, impulse.on_a, 0};
    pass->b += pass->joint->inverse_b * (rt_f32x4){impulse.linear.x, impulse.linear.y, impulse.on_b, 0};
    pass->applied = (joint_impulse){add(pass->applied.linear, impulse.linear),
                                    pass->applied.on_a + impulse.on_a, pass->applied.on_b + impulse.on_b};
}

static inline joint_pass begin_pass(const solver *work, const joint_work *joint) {
    return (joint_pass){joint, work->states[joint->slot_a].velocity, work->states[joint->slot_b].velocity,
                        joint->applied};
}

static inline void end_pass(const solver *work, joint_work *joint, const joint_pass *pass) {
    if (joint->inverse_a[0] > 0) work->states[joint->slot_a].velocity = pass->a;
    if (joint->inverse_b[0] > 0) work->states[joint->slot_b].velocity = pass->b;
    joint->applied = pass->applied;
}

/* The bodies have been given the last sub-step's impulse again, and the joint has turned since. */
void rt_joints_warm(solver *work) {
    for (joint_work *joint = work->joints; joint < work->joints + work->joint_count; joint++) {
        const joint_forces *impulses = &joint->impulses;
        joint_impulse lacking = {negated(joint->applied.linear), -joint->applied.on_a, -joint->applied.on_b};
        for (uint32_t i = 0; i < joint->lock_count; i++)
            lacking = plus_row(lacking, &joint->locks[i], impulses->locks[i]);
        lacking = plus_row(lacking, &joint->free, impulses->spring + impulses->lower - impulses->upper);
        joint_pass pass = begin_pass(work, joint);
        apply(&pass, plus_row(lacking, &joint->driven, impulses->motor));
        end_pass(work, joint, &pass);
    }
}

static inline float speed_of(const joint_pass *pass, const joint_row *row) {
    const rt_f32x4 relative = pass->b - pass->a;
    return dot(row->along, (vec2){relative[0], relative[1]}) + row->lever_b * pass->b[2] -
           row->lever_a * pass->a[2];
}

static inline void set_impulse(joint_pass *pass, const joint_row *row, float sign, float *impulse,
                               float total) {
    apply(pass, plus_row((joint_impulse){0}, row, sign * (total - *impulse)));
    *impulse = total;
}

/* `sign` is 1 for the lower limit and -1 for the upper. */
static inline void solve_limit(joint_pass *pass, float sign, float limit, float *impulse, softness soft,
                               float per_second) {
    const joint_work *joint = pass->joint;
    const float room = sign * (joint->free.value - limit);
    if (room > 0) soft = (softness){per_second, 1, 0};
    const float speed = sign * speed_of(pass, &joint->free) + soft.rate * room;
    set_impulse(pass, &joint->free, sign, impulse,
                larger(0, *impulse - soft.impulse * *impulse - soft.mass * joint->free_mass * speed));
}

static inline void solve_free(const solver *work, joint_work *joint, joint_pass *pass, softness stiff) {
    const rt_joint_settings *settings = &joint->settings;
    joint_forces *impulses = &joint->impulses;
    if (settings->hertz > 0 && joint->free_mass > 0) {
        const softness soft = joint->spring;
        const float speed = speed_of(pass, &joint->free) + soft.rate * (joint->free.value - settings->rest);
        set_impulse(pass, &joint->free, 1, &impulses->spring,
                    impulses->spring - soft.impulse * impulses->spring -
                        soft.mass * joint->free_mass * speed);
    }
    if (settings->max_force > 0 && joint->driven_mass > 0) {
        const float most = settings->max_force * work->seconds;
        const float wanted =
            impulses->motor + joint->driven_mass * (settings->motor_speed - speed_of(pass, &joint->driven));
        set_impulse(pass, &joint->driven, 1, &impulses->motor, clamped(wanted, -most, most));
    }
    if (rt_is_finite(settings->lower))
        solve_limit(pass, 1, settings->lower, &impulses->lower, stiff, work->per_second);
    if (rt_is_finite(settings->upper))
        solve_limit(pass, -1, settings->upper, &impulses->upper, stiff, work->per_second);
}

static inline void solve_locks(const solver *work, joint_work *joint, joint_pass *pass, softness soft) {
    float speeds[3] = {0};
    float totals[3] = {0};
    float *impulses = joint->impulses.locks;
    for (uint32_t i = 0; i < joint->lock_count; i++)
        speeds[i] = speed_of(pass, &joint->locks[i]) + soft.rate * joint->locks[i].value;
    for (uint32_t i = 0; i < joint->lock_count; i++) {
        const float *masses = joint->lock_masses[i];
        totals[i] = impulses[i] - soft.impulse * impulses[i] -
                    soft.mass * (masses[0] * speeds[0] + masses[1] * speeds[1] + masses[2] * speeds[2]);
    }
    if (joint->type == RT_JOINT_DRAG) {
        const float most = joint->settings.max_force * work->seconds;
        const float size = length_of((vec2){totals[0], totals[1]});
        for (uint32_t i = 0; i < 2 && size > most; i++) totals[i] *= most / size;
    }
    joint_impulse change = {0};
    for (uint32_t i = 0; i < joint->lock_count; i++) {
        change = plus_row(change, &joint->locks[i], totals[i] - impulses[i]);
        impulses[i] = totals[i];
    }
    apply(pass, change);
}

/* A blow is over within one sub-step, so a joint's load is the mean of them all. */
static inline void count_load(joint_work *joint) {
    const joint_impulse *applied = &joint->applied;
    joint->impulses.total = add(joint->impulses.total, applied->linear);
    joint->impulses.torque += applied->on_b - cross(joint->turned_arm_b, applied->linear);
}

/* The pass with no push runs backwards, so that a load travels both ways along a chain in one sub-step. */
void rt_joints_solve(solver *work, bool push) {
    const softness stiff =
        push ? softness_of(smaller(JOINT_HERTZ, 0.3F * work->per_second), JOINT_DAMPING, work->seconds)
             : (softness){0, 1, 0};
    for (uint32_t i = 0; i < work->joint_count; i++) {
        joint_work *joint = &work->joints[push ? i : work->joint_count - 1 - i];
        if (!push) aim(work, joint);
        joint_pass pass = begin_pass(work, joint);
        solve_free(work, joint, &pass, stiff);
        solve_locks(work, joint, &pass, joint->locks_are_springs ? joint->spring : stiff);
        end_pass(work, joint, &pass);
        if (!push) count_load(joint);
    }
}

static joint_forces forces_of(const joint_work *joint, float per_second, float sub_steps) {
    joint_forces forces = joint->impulses;
    forces.total = times(forces.total, 1 / sub_steps);
    forces.torque /= sub_steps;
    float values[sizeof forces / sizeof(float)];
    memcpy(values, &forces, sizeof forces);
    for (uint32_t i = 0; i < sizeof values / sizeof *values; i++)
        values[i] = rt_storable(values[i] * per_second);
    memcpy(&forces, values, sizeof forces);
    return forces;
}

rt_error rt_joints_finish(rt_physics *physics) {
    const solver *work = physics->solver;
    const joints_columns *table = &physics->joints;
    bool any_broke = false;
    for (const joint_work *joint = work->joints; joint < work->joints + work->joint_count; joint++) {
        const joint_forces forces = forces_of(joint, work->per_second, (float)physics->tuning.sub_steps);
        EDIT(physics->joints, forces)[joint->index] = forces;
        if (!(length_of(forces.total) > joint->settings.break_force ||
              fabsf(forces.torque) > joint->settings.break_torque))
            continue;
        const rt_handle bodies[] = {table->a[joint->index], table->b[joint->index]};
        const body *b = &physics->placement.bodies[joint->slot_b != 0 ? joint->slot_b : joint->slot_a];
        const vec2 anchor = add(add(b->origin, b->arm), joint->slot_b != 0 ? joint->arm_b : joint->arm_a);
        const rt_error error = rt_events_add(physics, RT_EVENT_JOINT_BREAK, bodies, table->id[joint->index],
                                             (event_place){.point = anchor});
        if (error != RT_OK) return error;
        rt_joint_mark_gone(physics, joint->index);
        any_broke = true;
    }
    if (any_broke) rt_joints_drop_marked(physics);
    return RT_OK;
}
