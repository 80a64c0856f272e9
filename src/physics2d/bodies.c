/* What a game does to one body between steps. */
#include "world/masses.h"
#include "world/models.h"
#include "world/placement.h"
#include "world/sleep.h"

#include <retick/components.h>
#include <string.h>

static rt_error catch_up_for(rt_physics *physics, int32_t entity) {
    const rt_error error = rt_physics_require_body(physics, entity);
    return error == RT_OK ? rt_placement_catch_up(physics) : error;
}

static rt_error read_body(rt_physics *physics, int32_t entity, body *out) {
    const rt_error error = catch_up_for(physics, entity);
    return error == RT_OK ? rt_body_read(physics, (uint32_t)entity, out) : error;
}

static rt_error add_draft(rt_physics *physics) {
    const uint32_t *draft = physics->models.draft;
    rt_error error = rt_models_sweep(physics) ? rt_placement_reread_shapes(physics) : RT_OK;
    const uint32_t first = *physics->shapes.record.length;
    if (error == RT_OK) error = rt_physics_resize(physics, &physics->shapes.record, first + draft[1]);
    if (error != RT_OK) return error;
    memcpy(physics->shapes.word + first, draft, draft[1] * sizeof *draft);
    return rt_models_read(physics);
}

rt_error rt_physics_set_shapes(rt_physics *physics, int32_t entity, const rt_shape2d *shapes,
                               uint32_t count) {
    rt_error error = catch_up_for(physics, entity);
    if (error == RT_OK) error = rt_models_draft(physics, shapes, count);
    if (error == RT_OK && count > 0 && !rt_models_name_draft(&physics->models)) error = add_draft(physics);
    if (error != RT_OK) {
        physics->problem.entity = entity;
        return error;
    }
    const uint32_t id = count > 0 ? physics->models.draft[0] : 0;
    if (physics->body.shapes[entity] != id) EDIT(physics->body, shapes)[entity] = id;
    physics->placement.fresh = false;
    return RT_OK;
}

const rt_shape2d *rt_physics_shape(rt_physics *physics, int32_t entity, uint32_t index) {
    if (catch_up_for(physics, entity) != RT_OK) return NULL;
    const model *shapes = rt_model_of(&physics->models, physics->body.shapes[entity]);
    return shapes != NULL && index < shapes->part_count ? &shapes->parts[index].shape : NULL;
}

rt_error rt_physics_mass(rt_physics *physics, int32_t entity, rt_mass2d *out) {
    body read;
    const rt_error error = read_body(physics, entity, &read);
    if (error != RT_OK) return error;
    const float mass = rt_mass_of(physics, read.model);
    *out = (rt_mass2d){mass, mass * read.model->gyration,
                       add(read.origin, turned(read.model->centre, read.turn))};
    return RT_OK;
}

/* `load` has x, y and a torque, to which the point adds. */
static rt_error apply(rt_physics *physics, int32_t entity, rt_f32x4 load, const rt_vec2 *point,
                      bool at_once) {
    body read;
    const rt_error error = read_body(physics, entity, &read);
    if (error != RT_OK) return error;
    if (point != NULL) load[2] = cross(sub(sub(*point, read.origin), read.arm), (vec2){load[0], load[1]});
    if (rt_lane_bits(rt_lanes_abs(load) <= 1e24F) != 15)
        return rt_physics_fail(physics, RT_ERROR_BAD_BODY, entity,
                               "a force or an impulse, and its point, must be finite");
    if (read.type != RT_DYNAMIC_BODY || rt_lane_bits(load != 0) == 0) return RT_OK;
    if (at_once) {
        const rt_f32x4 change = rt_lanes_min(
            rt_lanes_max(load * rt_inverse_mass(physics, &read), rt_splat(-1e24F)), rt_splat(1e24F));
        EDIT(physics->body, velocity_x)[entity] += change[0];
        EDIT(physics->body, velocity_y)[entity] += change[1];
        EDIT(physics->body, angular_velocity)[entity] += change[2];
    } else {
        rt_component_add(physics->world, entity, RT_REFS_COMPONENT);
        EDIT(physics->refs, force_x)[entity] += load[0];
        EDIT(physics->refs, force_y)[entity] += load[1];
        EDIT(physics->refs, torque)[entity] += load[2];
    }
    rt_sleep_stir(physics, (uint32_t)entity);
    return RT_OK;
}

rt_error rt_physics_apply_force(rt_physics *physics, int32_t entity, float x, float y, const rt_vec2 *point) {
    return apply(physics, entity, (rt_f32x4){x, y, 0, 0}, point, false);
}

rt_error rt_physics_apply_impulse(rt_physics *physics, int32_t entity, float x, float y,
                                  const rt_vec2 *point) {
    return apply(physics, entity, (rt_f32x4){x, y, 0, 0}, point, true);
}

rt_error rt_physics_apply_torque(rt_physics *physics, int32_t entity, float torque) {
    return apply(physics, entity, (rt_f32x4){0, 0, torque, 0}, NULL, false);
}

rt_error rt_physics_apply_angular_impulse(rt_physics *physics, int32_t entity, float impulse) {
    return apply(physics, entity, (rt_f32x4){0, 0, impulse, 0}, NULL, true);
}

rt_error rt_physics_wake(rt_physics *physics, int32_t entity) {
    const rt_error error = rt_physics_require_body(physics, entity);
    if (error == RT_OK) rt_sleep_stir(physics, (uint32_t)entity);
    return error;
}

bool rt_physics_asleep(const rt_physics *physics, int32_t entity) {
    return rt_is_body(physics, entity) && rt_status_of(physics, (uint32_t)entity) == RT_RESTING &&
           !rt_body_disturbed(physics, (uint32_t)entity);
}
