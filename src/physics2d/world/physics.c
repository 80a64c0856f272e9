#include "physics.h"

enum { MAX_SUB_STEPS = 64, SUB_STEPS_PER_SECOND = 240 };

rt_physics *rt_physics_of(const rt_world *world) {
    return world->physics;
}

const rt_physics_problem *rt_physics_last_problem(const rt_physics *physics) {
    return &physics->problem;
}

static const char *settings_problem(const settings_columns *settings) {
    if (!within(*settings->gravity_x, -RT_FARTHEST, RT_FARTHEST) ||
        !within(*settings->gravity_y, -RT_FARTHEST, RT_FARTHEST))
        return "PhysicsSettings.gravityX and gravityY must be within 1,000,000 of 0";
    if (!within(*settings->units_per_meter, 0.001F, 10000))
        return "PhysicsSettings.unitsPerMeter must be from 0.001 to 10,000";
    if (!within(*settings->time_scale, 0, 8)) return "PhysicsSettings.timeScale must be from 0 to 8";
    return *settings->sub_steps > MAX_SUB_STEPS ? "PhysicsSettings.subSteps must be at most 64" : NULL;
}

rt_error rt_physics_tune(rt_physics *physics) {
    const settings_columns *settings = &physics->settings;
    const char *problem = settings_problem(settings);
    if (problem != NULL) return rt_physics_fail(physics, RT_ERROR_BAD_BODY, RT_NO_ENTITY, problem);
    const float meter = *settings->units_per_meter;
    const vec2 gravity = {*settings->gravity_x, *settings->gravity_y};
    const float seconds = (float)(*settings->time_scale / physics->fps);
    const float usual_sub_steps = clamped(ceilf(seconds * SUB_STEPS_PER_SECOND - 0.01F), 1, MAX_SUB_STEPS);
    physics->tuning = (tuning){
        .gravity = times(gravity, meter),
        .up = direction_of(negated(gravity), (vec2){0, 1}),
        .meter = meter,
        .slop = 0.005F * meter,
        /* A shorter step is a pause: the solver divides by it. */
        .seconds = seconds < 1e-6F ? 0 : seconds,
        .sub_steps = *settings->sub_steps > 0 ? *settings->sub_steps : (uint32_t)usual_sub_steps,
        .sleep = *settings->sleep != 0,
    };
    return RT_OK;
}

rt_error rt_physics_require_body(rt_physics *physics, int32_t entity) {
    if (rt_is_body(physics, entity)) return RT_OK;
    if (!rt_row_alive(physics->world, entity))
        return rt_physics_fail(physics, RT_ERROR_NO_SUCH_ENTITY, entity, NULL);
    return rt_physics_fail(physics, RT_ERROR_MISSING_COMPONENT, entity, "it has no RigidBody");
}

rt_error rt_physics_resize(rt_physics *physics, const record *table, uint32_t length) {
    if (length == *table->length) return RT_OK;
    const rt_error error = rt_table_resize(physics->world, table->number, (int32_t)length);
    return error == RT_OK ? RT_OK : rt_physics_fail(physics, error, RT_NO_ENTITY, NULL);
}
