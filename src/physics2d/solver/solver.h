#ifndef RETICK_PHYSICS2D_SOLVER_SOLVER_H
#define RETICK_PHYSICS2D_SOLVER_SOLVER_H

/*
 * A step is several sub-steps. Each adds gravity and the last one's impulses, solves the constraints once as
 * stiff springs, moves the bodies, and solves them once more with no push, which takes out the speed that the
 * springs put in.
 */

#include "physics2d/world/physics.h"

/* What a constraint's spring comes to over one sub-step. */
typedef struct softness {
    float rate;    /* The share of the error to close each second. */
    float mass;    /* The share of the rigid impulse to apply. */
    float impulse; /* The share of the impulse so far to take back. */
} softness;

static inline softness softness_of(float hertz, float damping_ratio, float seconds) {
    const float frequency = (float)RT_FULL_TURN * hertz;
    const float resistance = 2 * damping_ratio + seconds * frequency;
    const float stiffness = seconds * frequency * resistance;
    if (!(stiffness > 0)) return (softness){0, 0, 1};
    return (softness){frequency / resistance, stiffness / (1 + stiffness), 1 / (1 + stiffness)};
}

/* Contacts that share no dynamic body have one colour. Those with a fixed side come last, and so have the
 * last word. */
enum { RT_SPILL_COLOUR = 20, RT_FIRST_FIXED_COLOUR, RT_FIXED_SPILL_COLOUR = 32, RT_COLOUR_COUNT };

typedef struct contact_point {
    rt_f32x4 lever_a, lever_b, mass;
    rt_f32x4 gap, impulse;
    rt_f32x4 first_gap, peak_impulse;
} contact_point;

/* Four contacts of one colour. */
typedef struct contact_batch {
    /* A body that cannot be moved is read from its slot and written to one past the last. */
    rt_f32x4 *in_a[4], *in_b[4], *out_a[4], *out_b[4];
    rt_f32x4 mass_a, mass_b, inertia_a, inertia_b; /* Inverses. */
    rt_f32x4 normal_x, normal_y;
    contact_point points[2];
    rt_f32x4 coupling; /* The speed that a unit impulse at one point gives at the other. */
    /* Both points are on one line, so one constraint holds the friction of both. */
    rt_f32x4 friction, surface_speed, tangent_lever_a, tangent_lever_b, tangent_mass, tangent_impulse;
    rt_f32x4 closing_speeds[2], restitution;
    contact *contacts[4];
} contact_batch;

/* One direction in which a joint acts. Its speed is `along . (vb - va) + lever_b wb - lever_a wa`. */
typedef struct joint_row {
    vec2 along;
    float lever_a, lever_b;
    float value;
} joint_row;

typedef struct joint_impulse {
    vec2 linear;
    float on_a, on_b;
} joint_impulse;

typedef struct joint_work {
    uint32_t index, type;
    uint32_t slot_a, slot_b;
    rt_f32x4 inverse_a, inverse_b; /* By the lanes of a velocity. */
    vec2 arm_a, arm_b, a_to_b, axis;
    float angle;
    rt_joint_settings settings;
    softness spring;
    bool locks_are_springs;

    /* As the bodies stand. The locks are solved together, by the inverse of their mass matrix. */
    uint32_t lock_count;
    joint_row locks[3], free, driven;
    float lock_masses[3][3];
    float free_mass, driven_mass;
    vec2 turned_arm_b;

    joint_forces impulses;
    joint_impulse applied; /* In this sub-step. */
} joint_work;

/* By slot. The lanes are x, y and the angle. A body's `move` and `warmth` follow its velocity, for the cache.
 */
typedef struct motion_state {
    rt_f32x4 velocity;
    rt_f32x4 move;   /* Since the step began. */
    rt_f32x4 warmth; /* The velocity that the constraints added in the last sub-step. */
    rt_f32x4 inverse_mass;
} motion_state;

enum { RT_MOVE_AT = 1, RT_WARMTH_AT, RT_INVERSE_MASS_AT };

typedef struct integration {
    rt_f32x4 gain, damping;
    rt_f32x4 free_velocity; /* In this sub-step, had there been no constraints. */
} integration;

typedef struct solver {
    float seconds, per_second; /* Of a sub-step. */
    motion_state *states;
    integration *integrations;
    uint32_t *colours_of_slot;
    contact_batch *batches;
    uint32_t first_fixed_batch, batch_count;
    contact no_contact;
    joint_work *joints;
    uint32_t joint_count;
} solver;

/* Lists the joints that act in this step, and the bodies that they keep from colliding. */
rt_error rt_joints_gather(rt_physics *physics);
void rt_joints_prepare(rt_physics *physics);
void rt_joints_warm(solver *work);
void rt_joints_solve(solver *work, bool push);
/* Stores their forces, and breaks those that took too much. */
rt_error rt_joints_finish(rt_physics *physics);

void rt_contacts_prepare(rt_physics *physics);
void rt_contacts_push(rt_physics *physics);
void rt_contacts_relax(solver *work);
/* Adds the bounces, and gives each contact its forces and its closing speed. */
void rt_contacts_finish(rt_physics *physics);

/* Leaves each body's velocity and move in `states`. */
void rt_solver_run(rt_physics *physics);

/* Shortens the moves that would pass through something, and finds the sensors that they cross. */
rt_error rt_solver_sweep(rt_physics *physics);

/* Writes them to the state. */
void rt_solver_commit(rt_physics *physics);

/* A number to store: finite, and not so small that arithmetic on it is slow. */
static inline float rt_storable(float value) {
    return within(fabsf(value), 1e-20F, 1e30F) ? value : 0;
}

#endif
