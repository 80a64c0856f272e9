#ifndef RETICK_PHYSICS2D_WORLD_MODELS_H
#define RETICK_PHYSICS2D_WORLD_MODELS_H

/*
 * The shapes table holds each distinct list of shapes once, under an id that is a hash of it. A thousand
 * crates then cost one list, spawning another changes no table, and removing an entity leaves nothing to
 * undo. A list is its id, its length in words, and for each shape an `rt_shape2d` up to `points`, and then
 * the points.
 */

#include "physics.h"

enum {
    RT_LIST_HEADER_WORDS = 2,
    RT_SHAPE_HEADER_WORDS = offsetof(rt_shape2d, up) / 4 + 2,
    RT_SMALLEST_SHAPE_WORDS = RT_SHAPE_HEADER_WORDS + 2,
};

/* Gives what is wrong with the shape, or NULL. A chain's points go to `path`. */
const char *rt_part_make(part *out, const rt_shape2d *shape, vec2 *path);

/* A link for each point of a loop, and one fewer for a chain. */
static inline uint32_t rt_part_proxy_count(const part *of) {
    return of->shape.form == RT_FORM_CONVEX ? 1 : of->path_length - (of->shape.form == RT_FORM_CHAIN);
}

/* Drops the models that the table no longer starts with. Gives whether there were any. */
bool rt_models_forget(rt_physics *physics);

/* Adds those that follow in the table. */
rt_error rt_models_read(rt_physics *physics);

/* NULL if there is none with the id. */
const model *rt_model_of(const model_cache *cache, uint32_t id);

/* Checks the shapes and writes their list, with no id yet, to `draft`. */
rt_error rt_models_draft(rt_physics *physics, const rt_shape2d *shapes, uint32_t count);

/* Gives the draft its id, and says whether the table has it already. */
bool rt_models_name_draft(model_cache *cache);

/* Removes the lists that no body has from the table, if it has grown by half, or has no room for the draft.
 * Gives whether it looked for any. */
bool rt_models_sweep(rt_physics *physics);

#endif
