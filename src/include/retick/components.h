#ifndef RETICK_COMPONENTS_H
#define RETICK_COMPONENTS_H

#include <retick/world.h>

/* Gives the entity the component with its defaults. One that it has already keeps its values. */
RT_EXPORT rt_error rt_component_add(rt_world *world, int32_t entity, uint32_t component);

/* Zeroes the fields and lets go of what they owned. False if the entity did not have the component. */
RT_EXPORT bool rt_component_remove(rt_world *world, int32_t entity, uint32_t component);

RT_EXPORT bool rt_component_has(const rt_world *world, int32_t entity, uint32_t component);

/* The same for many entities. If one is not alive, nothing is added. */
RT_EXPORT rt_error rt_component_add_all(rt_world *world, const rt_rows *rows, uint32_t component);
RT_EXPORT rt_error rt_component_remove_all(rt_world *world, const rt_rows *rows, uint32_t component);

/* Gives those of `rows` that lack the component a copy of the one that `source` has. */
RT_EXPORT rt_error rt_component_copy(rt_world *world, int32_t source, const rt_rows *rows,
                                     uint32_t component);

/* Bit `row % 32` of word `row / 32` says whether the row has the component. */
RT_EXPORT const uint32_t *rt_component_presence(const rt_world *world, uint32_t component);

/* The rows of a shard from its first to the last that has the component. Those above are zero. */
rt_run rt_component_extent(const rt_world *world, uint32_t component, uint32_t shard);

#endif
