#include "characters/mover.h"
#include "solver/solver.h"
#include "world/contacts.h"
#include "world/events.h"
#include "world/joints.h"
#include "world/masses.h"
#include "world/pairs.h"
#include "world/placement.h"
#include "world/sleep.h"

#include <retick/components.h>

static const uint32_t *members_of(const rt_world *world, uint32_t component) {
    return world->groups[RT_COMPONENT_GROUPS + component].members;
}

/* A RigidBody brings the other two components, and takes PhysicsRefs away with it. */
static void complete_bodies(rt_world *world) {
    const uint32_t *bodies = members_of(world, RT_BODY_COMPONENT);
    const uint32_t *poses = members_of(world, RT_TRANSFORM_COMPONENT);
    const uint32_t *refs = members_of(world, RT_REFS_COMPONENT);
    const uint32_t end_row =
        rt_max(rt_group_end_row(world, world->live, RT_COMPONENT_GROUPS + RT_BODY_COMPONENT),
               rt_group_end_row(world, world->live, RT_COMPONENT_GROUPS + RT_REFS_COMPONENT));
    for (uint32_t word = 0; word < rt_words_for(end_row); word++) {
        for (uint32_t bits = (bodies[word] ^ refs[word]) | (bodies[word] & ~poses[word]); bits != 0;
             bits &= bits - 1) {
            const uint32_t row = word * 32 + rt_lowest_bit(bits);
            if (rt_bit(bodies, row)) {
                rt_component_add(world, (int32_t)row, RT_TRANSFORM_COMPONENT);
                rt_component_add(world, (int32_t)row, RT_REFS_COMPONENT);
            } else {
                rt_component_remove(world, (int32_t)row, RT_REFS_COMPONENT);
            }
        }
    }
}

static const char *motion_problem(const body_columns *columns, uint32_t row) {
    if (!rt_is_finite(columns->velocity_x[row])) return "RigidBody.velocityX is not finite";
    if (!rt_is_finite(columns->velocity_y[row])) return "RigidBody.velocityY is not finite";
    if (!rt_is_finite(columns->angular_velocity[row])) return "RigidBody.angularVelocity is not finite";
    if (!rt_is_finite(columns->gravity_scale[row])) return "RigidBody.gravityScale is not finite";
    if (!(columns->linear_damping[row] >= 0)) return "RigidBody.linearDamping must be 0 or more";
    return columns->angular_damping[row] >= 0 ? NULL : "RigidBody.angularDamping must be 0 or more";
}

static rt_error check_motion(rt_physics *physics) {
    const placement *placed = &physics->placement;
    for (const body *each = placed->bodies + 1; each < placed->bodies + placed->slot_end; each++) {
        const char *problem = each->awake ? motion_problem(&physics->body, each->row) : NULL;
        if (problem != NULL) return rt_physics_fail(physics, RT_ERROR_BAD_BODY, (int32_t)each->row, problem);
    }
    return RT_OK;
}

/* An island that is touched wakes within the step, and its own pairs are then needed too. */
static rt_error wake_and_pair(rt_physics *physics) {
    rt_sleep_find_disturbed(physics);
    rt_joints_review(physics);
    rt_error error = rt_sleep_wake_marked(physics);
    if (error == RT_OK) rt_placement_settle(physics);
    while (error == RT_OK) {
        error = rt_placement_place(physics);
        if (error == RT_OK) error = rt_pairs_find(physics);
        if (error == RT_OK) rt_sleep_mark_touched(physics);
        if (error != RT_OK || !physics->waking) break;
        error = rt_sleep_wake_marked(physics);
    }
    return error == RT_OK ? check_motion(physics) : error;
}

static rt_error move_bodies(rt_physics *physics) {
    rt_error error = rt_joints_gather(physics);
    if (error == RT_OK) error = rt_contacts_find(physics);
    if (error != RT_OK) return error;
    rt_solver_run(physics);
    error = rt_solver_sweep(physics);
    if (error == RT_OK) rt_solver_commit(physics);
    return error;
}

static rt_error let_rest(rt_physics *physics) {
    const solver *work = physics->solver;
    const bool joined = rt_sleep_begin_islands(physics);
    for (const joint_work *joint = work->joints; joined && joint < work->joints + work->joint_count;
         joint++) {
        if (joint->inverse_a[0] > 0 && joint->inverse_b[0] > 0)
            rt_sleep_join(physics, joint->slot_a, joint->slot_b);
    }
    return rt_sleep_rest(physics, joined);
}

/* Or else all the forces of a pause would act on the step that ends it. */
static rt_error stand_still(rt_physics *physics) {
    for (loose_walk walk = {0}; rt_next_loose(physics, &walk);) rt_forget_force(physics, walk.row);
    return RT_OK;
}

rt_error rt_physics_step(rt_physics *physics) {
    rt_physics_resize(physics, &physics->events.record, 0);
    complete_bodies(physics->world);
    rt_error error = rt_placement_survey(physics);
    if (error != RT_OK) return error;
    if (physics->tuning.seconds == 0) return stand_still(physics);
    physics->placement.fresh = false;
    error = wake_and_pair(physics);
    if (error == RT_OK) error = move_bodies(physics);
    if (error == RT_OK) error = rt_events_of_contacts(physics);
    if (error == RT_OK) error = rt_joints_finish(physics);
    if (error == RT_OK) error = rt_contacts_store(physics);
    if (error == RT_OK) error = let_rest(physics);
    if (error == RT_OK) rt_characters_carry(physics);
    return error;
}
