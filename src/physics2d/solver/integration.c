#include "physics2d/world/masses.h"
#include "physics2d/world/sleep.h"
#include "solver.h"

#include <float.h>

/* Metres and radians a second. */
static const float TOP_SPEED = 1000;
static const float TOP_SPIN = 200;

static inline rt_f32x4 within_top_speed(rt_f32x4 velocity, float top_speed) {
    /* A velocity that is within these is within both limits, which is nearly always so. */
    const rt_f32x4 safe = {0.7F * top_speed, 0.7F * top_speed, TOP_SPIN, 0};
    if (rt_lane_bits(rt_lanes_abs(velocity) <= safe) == 15) return velocity;
    const double x = rt_trusted(velocity[0], FLT_MAX);
    const double y = rt_trusted(velocity[1], FLT_MAX);
    const double speed = sqrt(x * x + y * y);
    const double share = speed > top_speed ? top_speed / speed : 1;
    return (rt_f32x4){(float)(x * share), (float)(y * share),
                      clamped(rt_trusted(velocity[2], FLT_MAX), -TOP_SPIN, TOP_SPIN), 0};
}

static float damping_over(float seconds, float damping) {
    return damping > 0 ? 1 / (1 + seconds * damping) : 1;
}

static void load_body(rt_physics *physics, uint32_t slot) {
    solver *work = physics->solver;
    const body *loaded = &physics->placement.bodies[slot];
    const body_columns *columns = &physics->body;
    const uint32_t row = loaded->row;
    motion_state *state = &work->states[slot];
    integration *rates = &work->integrations[slot];
    *state = (motion_state){0};
    *rates = (integration){.damping = rt_splat(1)};
    if (!loaded->awake || loaded->type == RT_STATIC_BODY || rt_is_character(physics, row)) return;
    const rt_f32x4 velocity = {columns->velocity_x[row], columns->velocity_y[row],
                               columns->angular_velocity[row], 0};
    state->velocity = within_top_speed(velocity, TOP_SPEED * physics->tuning.meter);
    if (loaded->type == RT_KINEMATIC_BODY) return;

    state->inverse_mass = rt_inverse_mass(physics, loaded);
    const vec2 gravity =
        times(physics->tuning.gravity, clamped(columns->gravity_scale[row], -RT_FARTHEST, RT_FARTHEST));
    const rt_f32x4 force = {physics->refs.force_x[row], physics->refs.force_y[row], physics->refs.torque[row],
                            0};
    const rt_f32x4 gain =
        work->seconds * ((rt_f32x4){gravity.x, gravity.y, 0, 0} + force * state->inverse_mass);
    rates->gain = rt_lanes_min(rt_lanes_max(rt_splat(-1e30F), gain), rt_splat(1e30F));
    const float linear = damping_over(work->seconds, columns->linear_damping[row]);
    const float angular =
        columns->fixed_rotation[row] ? 0 : damping_over(work->seconds, columns->angular_damping[row]);
    rates->damping = (rt_f32x4){linear, linear, angular, 0};
    if (columns->fixed_rotation[row]) state->velocity[2] = 0;
}

/*
 * A contact's directions are fixed for the step, so to apply its impulses again is to add to each body what
 * they added last time. That spares a pass over the contacts.
 */
static void accelerate(const solver *work, uint32_t slot_end, float top_speed, bool first) {
    for (uint32_t slot = 1; slot < slot_end; slot++) {
        motion_state *state = &work->states[slot];
        integration *rates = &work->integrations[slot];
        if (!first) state->warmth = state->velocity - rates->free_velocity;
        rates->free_velocity = within_top_speed(state->velocity * rates->damping + rates->gain, top_speed);
        state->velocity = rates->free_velocity + state->warmth;
    }
}

static void advance(const solver *work, uint32_t slot_end) {
    motion_state *states = work->states;
    const float seconds = work->seconds;
    for (uint32_t slot = 1; slot < slot_end; slot++) states[slot].move += seconds * states[slot].velocity;
}

void rt_solver_run(rt_physics *physics) {
    solver *work = physics->solver;
    const uint32_t slot_end = physics->placement.slot_end;
    const float top_speed = TOP_SPEED * physics->tuning.meter;
    work->seconds = physics->tuning.seconds / (float)physics->tuning.sub_steps;
    work->per_second = 1 / work->seconds;
    for (uint32_t slot = 1; slot < slot_end; slot++) load_body(physics, slot);
    rt_joints_prepare(physics);
    rt_contacts_prepare(physics);
    for (uint32_t sub_step = 0; sub_step < physics->tuning.sub_steps; sub_step++) {
        accelerate(work, slot_end, top_speed, sub_step == 0);
        rt_joints_warm(work);
        rt_joints_solve(work, true);
        rt_contacts_push(physics);
        advance(work, slot_end);
        rt_joints_solve(work, false);
        rt_contacts_relax(work);
    }
    rt_contacts_finish(physics);
    /* A move's limits are those of a velocity, and a little more so that rounding never reaches them. */
    const float seconds = 2 * physics->tuning.seconds;
    for (uint32_t slot = 1; slot < slot_end; slot++) {
        motion_state *state = &work->states[slot];
        const rt_f32x4 furthest = seconds * (rt_f32x4){top_speed, top_speed, TOP_SPIN, 0};
        state->velocity = within_top_speed(state->velocity, top_speed);
        state->move = rt_lanes_min(rt_lanes_max(state->move, -furthest), furthest);
        state->move = rt_lanes_choose(rt_lanes_abs(state->move) <= furthest, state->move, rt_splat(0));
    }
}

static void commit_body(rt_physics *physics, const body *moved, const motion_state *state) {
    const uint32_t row = moved->row;
    const float angle = wrapped(moved->angle + state->move[2]);
    vec2 shift = {state->move[0], state->move[1]};
    if (!is_zero(moved->arm))
        shift = add(shift, sub(moved->arm, turned(moved->model->centre, turn_of(angle))));
    const vec2 origin = rt_within_world(add(moved->origin, shift));
    physics->transform.x[row] = origin.x;
    physics->transform.y[row] = origin.y;
    physics->transform.rotation[row] = angle;
    const rt_f32x4 velocity =
        rt_lanes_choose(rt_lanes_abs(state->velocity) > 1e-20F, state->velocity, rt_splat(0));
    physics->body.velocity_x[row] = velocity[0];
    physics->body.velocity_y[row] = velocity[1];
    physics->body.angular_velocity[row] = velocity[2];

    rt_sleep_count_time(physics, moved, velocity, state->move);
}

void rt_solver_commit(rt_physics *physics) {
    const placement *placed = &physics->placement;
    bool any = false;
    for (uint32_t slot = 1; slot < placed->slot_end; slot++) {
        const body *each = &placed->bodies[slot];
        const uint32_t row = each->row;
        if (!each->awake) continue;
        rt_forget_force(physics, row);
        if (each->type == RT_STATIC_BODY || rt_is_character(physics, row)) continue;
        commit_body(physics, each, &physics->solver->states[slot]);
        any = true;
    }
    if (!any) return;
    EDIT_ALL(physics->transform);
    (void)EDIT(physics->body, velocity_x);
    (void)EDIT(physics->body, velocity_y);
    (void)EDIT(physics->body, angular_velocity);
}
