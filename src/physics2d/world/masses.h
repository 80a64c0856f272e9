#ifndef RETICK_PHYSICS2D_WORLD_MASSES_H
#define RETICK_PHYSICS2D_WORLD_MASSES_H

#include "physics.h"

/* In kilograms. A body with no mass in its shapes has one. */
static inline float rt_mass_of(const rt_physics *physics, const model *shapes) {
    const float meter = physics->tuning.meter;
    return shapes->mass > 0 ? clamped(shapes->mass / (meter * meter), 1e-12F, 1e18F) : 1;
}

/* Of a dynamic body: for x, y and the angle. */
static inline rt_f32x4 rt_inverse_mass(const rt_physics *physics, const body *of) {
    const float linear = 1 / rt_mass_of(physics, of->model);
    const bool turns = !physics->body.fixed_rotation[of->row] && of->model->gyration > 1e-14F;
    return (rt_f32x4){linear, linear, turns ? linear / of->model->gyration : 0, 0};
}

static inline void rt_forget_force(rt_physics *physics, uint32_t row) {
    const refs_columns *refs = &physics->refs;
    if (refs->force_x[row] == 0 && refs->force_y[row] == 0 && refs->torque[row] == 0) return;
    EDIT(physics->refs, force_x)[row] = 0;
    EDIT(physics->refs, force_y)[row] = 0;
    EDIT(physics->refs, torque)[row] = 0;
}

#endif
